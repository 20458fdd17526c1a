"""Samples a tree of Python processes with the sampler of Python 3.15, and writes speedscope's JSON.

    emberline_sampler.py check
    emberline_sampler.py run COMMAND...
    emberline_sampler.py attach PID SECONDS

This drives the engine of `python -m profiling.sampling`. That command loses the program's exit
status, and none of its formats has running time, full paths and threads together.
"""

import _remote_debugging
import contextlib
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from emberline_ending import WORK, outlive_ctrl_c, report_ending

INTERVAL = 0.01
ROUNDS_BETWEEN_SEARCHES = 5
ALL_THREADS, ONLY_RUNNING_THREADS = 0, 1
MODE = ALL_THREADS if os.environ.get("EMBERLINE_WALL") else ONLY_RUNNING_THREADS
IS_MAIN_THREAD = 1 << 5
# What reading a process raises while it starts or ends, or if its stack changes meanwhile.
UNREADABLE = (OSError, RuntimeError, ValueError, MemoryError)


def unwinder_of(pid: int) -> _remote_debugging.RemoteUnwinder:
    return _remote_debugging.RemoteUnwinder(pid, all_threads=True, mode=MODE)


@dataclass
class Stretch:
    """Samples of one thread with no gap between them, since the format has only a start time."""

    thread: str
    start: float
    end: float
    samples: list[list[int]] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)


class Sampler:
    def __init__(self, root: int) -> None:
        self.root = root
        self.processes: dict[int, _remote_debugging.RemoteUnwinder | None] = {}
        self.frames: dict[tuple[str, str, int], int] = {}
        self.stretches: list[Stretch] = []
        self.latest: dict[str, Stretch] = {}

    def find_processes(self) -> None:
        with contextlib.suppress(*UNREADABLE):
            tree = [self.root, *_remote_debugging.get_child_pids(self.root, recursive=True)]
            self.processes = {pid: self.processes.get(pid) for pid in tree}
        for pid, unwinder in self.processes.items():
            with contextlib.suppress(*UNREADABLE):
                self.processes[pid] = unwinder or unwinder_of(pid)

    def sample(
        self, pid: int, unwinder: _remote_debugging.RemoteUnwinder, start: float, end: float
    ) -> None:
        for interpreter in unwinder.get_stack_trace():
            for thread in filter(lambda thread: thread.frame_info, interpreter.threads):
                stack = []
                for frame in reversed(thread.frame_info):
                    key = (frame.funcname, frame.filename, getattr(frame.location, "lineno", 0))
                    stack.append(self.frames.setdefault(key, len(self.frames)))
                name = "MainThread" if thread.status & IS_MAIN_THREAD else ""
                track = f'Process {pid} Thread {thread.thread_id} "{name}"'
                self.add(track, stack, start, end)

    def add(self, thread: str, stack: list[int], start: float, end: float) -> None:
        stretch = self.latest.get(thread)
        if not stretch or stretch.end != start:
            stretch = self.latest[thread] = Stretch(thread, start, end)
            self.stretches.append(stretch)
        stretch.end = end
        stretch.samples.append(stack)
        stretch.weights.append(end - start)

    def run_while(self, goes_on: Callable[[], object]) -> None:
        last, rounds = time.monotonic(), 0
        while goes_on():
            time.sleep(INTERVAL)
            if rounds % ROUNDS_BETWEEN_SEARCHES == 0 or not any(self.processes.values()):
                self.find_processes()
            now, rounds = time.monotonic(), rounds + 1
            for pid, unwinder in self.processes.items():
                try:
                    if unwinder:
                        self.sample(pid, unwinder, last, now)
                except UNREADABLE:
                    # The process may have replaced its program.
                    self.processes[pid] = None
            last = now

    def save(self) -> None:
        frames = [{"name": name, "file": file, "line": line} for name, file, line in self.frames]
        profiles = [
            {
                "type": "sampled",
                "name": stretch.thread,
                "unit": "seconds",
                "startValue": stretch.start,
                "endValue": stretch.end,
                "samples": stretch.samples,
                "weights": stretch.weights,
            }
            for stretch in self.stretches
        ]
        document = {"exporter": "Emberline", "shared": {"frames": frames}, "profiles": profiles}
        with open(os.path.join(WORK, "parts", "sampler.json"), "w") as file:
            json.dump(document, file)


def check() -> None:
    """Fails unless a child of ours can be read."""
    command = [sys.executable, "-S", "-c", "print(flush=True); input()"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        try:
            child.stdout.readline()
            unwinder_of(child.pid).get_stack_trace()
        finally:
            child.kill()


def run(*command: str) -> None:
    outlive_ctrl_c()
    started = time.monotonic()
    program = subprocess.Popen(command)
    sampler = Sampler(program.pid)
    sampler.run_while(lambda: program.poll() is None)
    report_ending(program, started)
    sampler.save()


def attach(pid: str, seconds: str) -> None:
    unwinder_of(int(pid))
    deadline = time.monotonic() + (float(seconds) or float("inf"))
    sampler = Sampler(int(pid))
    with contextlib.suppress(KeyboardInterrupt):
        is_running = _remote_debugging.is_python_process
        sampler.run_while(lambda: time.monotonic() < deadline and is_running(int(pid)))
    sampler.save()


if __name__ == "__main__":
    try:
        {"check": check, "run": run, "attach": attach}[sys.argv[1]](*sys.argv[2:])
    except (OSError, RuntimeError) as error:
        sys.exit(f"{type(error).__name__}: {error}")
