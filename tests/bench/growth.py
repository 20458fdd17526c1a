"""Runs every reader and every method, and some awkward inputs, at one and ten times their size.

It counts the daemon's CPU time, so other work on the machine matters little. Exits with 1 if ten
times the input takes over fifteen times the time or the memory, or if a format or a method has no
entry here.
"""

import argparse
import re
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from growth_formats import WRITERS, stacks_of
from growth_scenes import NOT_MEASURED, SCENES, Scene, Work, long_texts, write
from measuring import Cost, Table, peak_megabytes, support

MOST_GROWTH = 15
# Shorter times are mostly noise, and count as this long.
SHORTEST_SECONDS = 0.005


def reading(name: str) -> Scene:
    def scene(daemon: support.Daemon, folder: Path, scale: int) -> Work:
        file = write(folder / "profile", WRITERS[name](stacks_of(4000 * scale)))
        yield f"Reading {name}", partial(daemon.open, file)

    scene.__name__ = name
    return scene


def cost_of(daemon: support.Daemon, work: Callable[[], object]) -> Cost:
    # This is how Linux numbers the clock of another process's CPU time.
    clock = ~daemon.process.pid << 3 | 2
    started = time.clock_gettime(clock)
    work()
    return Cost(time.clock_gettime(clock) - started, peak_megabytes(daemon))


def play(scene: Scene, scale: int) -> dict[str, Cost]:
    flags = ["--memory-limit=32MB"] if scene is long_texts else []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve() / "workspace"
        folder.mkdir()
        with support.Daemon(folder, *flags) as daemon:
            return {name: cost_of(daemon, work) for name, work in scene(daemon, folder, scale)}


def medians(scene: Scene, runs: int) -> list[dict[str, Cost]]:
    """The costs at both sizes. They take turns, since the machine's speed changes."""
    turns = [(play(scene, 1), play(scene, 10)) for _ in range(runs)]
    return [
        {
            name: sorted((one[name] for one in plays), key=lambda cost: cost.seconds)[runs // 2]
            for name in plays[0]
        }
        for plays in zip(*turns)
    ]


def left_out(measured: set[str]) -> set[str]:
    formats = re.findall(
        r'Format\{"([^"]+)"', (support.ROOT / "core/readers/formats.cc").read_text()
    )
    protocol = (support.ROOT / "vscode-extension/src/protocol.ts").read_text()
    methods = re.findall(r'"([\w/]+)": \{ params', protocol)
    known = {name.removeprefix("Reading ").split(",")[0] for name in measured}
    return {*formats, *methods} - known - NOT_MEASURED - {"profile/open"}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--only", default="", help="a pattern for the names of formats and scenes")
    options = parser.parse_args()
    table = Table("Work", "At 1 ×", "At 10 ×", "Growth: time, memory")
    measured: set[str] = set()
    for scene in [*map(reading, WRITERS), *SCENES]:
        if not re.search(options.only, scene.__name__):
            continue
        small, large = medians(scene, options.runs)
        for name, one in small.items():
            ten = large[name]
            growth = ten.seconds / max(one.seconds, SHORTEST_SECONDS), ten.megabytes / one.megabytes
            costs = [f"{c.seconds * 1000:,.0f} ms, {c.megabytes:,.0f} MB" for c in (one, ten)]
            factors = ", ".join(f"{factor:.1f} ×" for factor in growth)
            table.add(name, *costs, factors, met=max(growth) <= MOST_GROWTH)
        measured |= small.keys()
    for name in [] if options.only else sorted(left_out(measured)):
        table.add(name, "", "", "has no entry", met=False)
    return 1 if table.missed else 0


if __name__ == "__main__":
    sys.exit(main())
