"""Reports how a program ended, for a profiler that does not pass its exit status on."""

import json
import os
import signal
import subprocess
import time

WORK = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
ENDING = os.path.join(WORK, "endings", "python.json")


def outlive_ctrl_c() -> None:
    """A handler, unlike ignoring the signal, is not inherited by the program."""
    signal.signal(signal.SIGINT, lambda *_: None)


def report_ending(program: subprocess.Popen, started: float) -> None:
    """Waits for the program. `started` is a time of `time.monotonic`."""
    status = program.wait()
    ending = {"status": status, "wallNanos": int((time.monotonic() - started) * 1e9)}
    if status < 0:
        ending.update(status=128 - status, signal=signal.Signals(-status).name)
    unfinished = os.path.join(WORK, "ending")
    with open(unfinished, "w") as file:
        json.dump(ending, file)
    os.replace(unfinished, ENDING)
