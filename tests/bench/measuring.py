"""What the benchmarks that go through the protocol share."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
import support  # noqa: E402

SCREEN = {"width": 1600, "rowCount": 60}
support.PATIENCE = 1800


@dataclass
class Cost:
    seconds: float
    megabytes: float


def run_peer(*command: object) -> Cost:
    """Its wall time, and the peak memory of it or its largest child."""
    started = time.perf_counter()
    words = [str(word) for word in command]
    process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise RuntimeError(f"{words} exited with {process.returncode}")
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024)


def run_pprof(metric: str, *arguments: object) -> Cost:
    go = support.find_tool("go")
    # Go builds pprof on its first use, which must not count.
    pprof = support.run(go, "tool", "-n", "pprof").stdout.strip()
    return run_peer(pprof, "-top", "-symbolize=none", f"-sample_index={metric}", *arguments)


def peak_megabytes(daemon: support.Daemon, which: str = "VmHWM") -> float:
    """With `VmRSS`, it is the memory in use now."""
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return int(status.split(which + ":")[1].split()[0]) / 1024


class Session:
    """A new daemon with one profile open. Every request in it is a first one."""

    def __init__(self, file: Path, view: dict[str, Any], workspace: Path, **options: Any) -> None:
        started = time.perf_counter()
        self.daemon = support.Daemon(workspace)
        self.opened = self.daemon.call("profile/open", **{"sources": [str(file)], **options})
        self.view = view
        self.layout = self.ask("view/flame", **SCREEN)
        self.first_layout = Cost(time.perf_counter() - started, self.megabytes())
        self.first_layout_bytes = self.daemon.last_reply_bytes

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self.daemon.__exit__()

    def ask(self, method: str, view: dict[str, Any] | None = None, **params: Any) -> Any:
        whole = {**self.view, **(view or {})}
        return self.daemon.call(method, profile=self.opened["profile"], view=whole, **params)

    def megabytes(self, which: str = "VmHWM") -> float:
        return peak_megabytes(self.daemon, which)


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


class Table:
    """Prints rows in Markdown, and remembers whether a target was missed."""

    def __init__(self, *titles: str) -> None:
        self.missed = False
        print("\n| " + " | ".join(titles) + " |\n|" + "---|" * len(titles), flush=True)

    def add(self, *cells: str, met: bool = True) -> None:
        self.missed |= not met
        print("| " + " | ".join(cells) + (" |" if met else " **missed** |"), flush=True)

    def add_time(
        self, work: str, runs: list[float], peer: float, name: str, target: int | None
    ) -> None:
        seconds = statistics.median(runs)
        ratio = f"{name} / {peer / seconds:,.{1 if peer < 10 * seconds else 0}f}"
        met = not target or seconds <= peer / target
        aim = f"{name} / {target:,}" if target else ""
        self.add(work, f"{seconds * 1000:,.0f} ms", ratio, aim, met=met)
