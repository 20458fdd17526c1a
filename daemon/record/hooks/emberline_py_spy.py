"""Runs a command under py-spy: emberline_py_spy.py PY_SPY waits|starts_late COMMAND...

Left to start the program itself, py-spy loses its exit status, fails if Python is slow to start, and
may only read its own descendants. So there are four processes, each the parent of the next:

    this one -> py-spy -> a supervisor, which py-spy attaches to -> the program

They signal to one another with files. `ready` says that py-spy can attach, and `go` that it has.
With `waits`, the program is Python and waits for that in sitecustomize.py; otherwise it is started
only then. If py-spy fails first, there is no `go`, and none of the program's code has run.
"""

import os
import subprocess
import sys
import time
from typing import Callable, List

from emberline_ending import ENDING, WORK, outlive_ctrl_c, report_ending

LOG, READY, GO, FAILED = (os.path.join(WORK, name) for name in ["log", "ready", "go", "failed"])


def wait_until(holds: Callable[[], object]) -> None:
    while not holds():
        time.sleep(0.005)


def create(file: str) -> None:
    open(file, "w").close()


def has_attached() -> bool:
    with open(LOG, "rb") as log:
        return b"Sampling process" in log.read()


def supervise(waits: bool, command: List[str]) -> None:
    program = None
    if waits:
        program = subprocess.Popen(command, env={**os.environ, "EMBERLINE_WAIT": "1"})
        # `python --version` ends without loading the hook.
        wait_until(lambda: os.path.exists(READY) or program.poll() is not None)
    create(READY)
    wait_until(lambda: has_attached() or os.path.exists(FAILED))
    if not has_attached():
        return program.kill() if program else None
    create(GO)
    report_ending(program or subprocess.Popen(command), time.monotonic())


def prepare_py_spy(py_spy: str, words: List[str]) -> List[str]:
    """Starts the supervisor, and returns the command that attaches py-spy to it."""
    supervisor = subprocess.Popen([sys.executable, "-S", __file__, "--supervise", *words])
    wait_until(lambda: os.path.exists(READY) or supervisor.poll() is not None)
    output = os.path.join(WORK, "parts", "py-spy.json")
    options = ["--format=speedscope", "--full-filenames", "--subprocesses", "--output", output]
    if os.environ.get("EMBERLINE_WALL"):
        options.append("--idle")
    return [py_spy, "record", *options, "--pid", str(supervisor.pid)]


def main(py_spy: str, words: List[str]) -> None:
    with open(LOG, "wb") as log:
        if not hasattr(os, "fork"):
            subprocess.call(prepare_py_spy(py_spy, words), stdout=log, stderr=log)
        elif os.fork() != 0:
            os.wait()
        else:
            command = prepare_py_spy(py_spy, words)
            os.dup2(log.fileno(), 1)
            os.dup2(log.fileno(), 2)
            os.execv(py_spy, command)
    if has_attached():
        # After Ctrl+C, py-spy ends at once, while the program may still be cleaning up.
        wait_until(lambda: os.path.exists(ENDING))
    else:
        create(FAILED)


if __name__ == "__main__":
    outlive_ctrl_c()
    if sys.argv[1] == "--supervise":
        supervise(sys.argv[2] == "waits", sys.argv[3:])
    else:
        main(sys.argv[1], sys.argv[2:])
