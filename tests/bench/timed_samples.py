"""Measures time ranges and the flame chart on five million timed samples, beside the file's load.

Each figure is the median over new daemons. Exits with 1 if a target is missed.
"""

import argparse
import random
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from measuring import SCREEN, Session, Table, timed
from readers import STACKS, Program

PERIOD_MICROS = 250


def write_perf_script(path: Path, samples: int, threads: int) -> None:
    """Each thread stays in a stack for a while, as real programs do. Stacks are cut to 8 frames."""
    program, dice = Program(), random.Random(8)
    stacks = [
        "".join(f"\t{f:x} {program.names[f]} (app)\n" for f in reversed(stack[:8]))
        for stack in program.stacks
    ]
    current = [0] * threads
    with path.open("w") as out:
        for number in range(samples):
            tick, thread = divmod(number, threads)
            if dice.random() < 0.2:
                current[thread] = int(STACKS * dice.random() ** 3)
            header = (
                f"pool {thread + 1} {tick * PERIOD_MICROS / 1e6:.6f}: {PERIOD_MICROS}000 cpu-clock:"
            )
            out.write(f"{header}\n{stacks[current[thread]]}\n")


def measure(file: Path, runs: int, table: Table, title: str) -> None:
    times: dict[str, list[float]] = defaultdict(list)
    for _ in range(runs):
        with Session(file, {}, file.parent) as session:
            end = session.opened["timelineNanos"]

            def time(work: str, method: str, view: dict[str, object], **params: object) -> None:
                times[work].append(timed(lambda: session.ask(method, view, **params)))

            times["load"].append(session.first_layout.seconds)
            time("first timeline", "view/timeline", {}, width=800)
            time("first chart", "view/chart", {}, **SCREEN)
            middle = {"start": end // 4, "end": end // 4 * 3}
            time("a new range", "view/flame", {"timeRange": middle}, **SCREEN)
            for zoom in (2, 1000):
                sight = {"start": end // 3, "width": end // zoom}
                time(f"chart zoom {zoom:,} ×", "view/chart", {}, range=sight, **SCREEN)
    load = statistics.median(times.pop("load"))
    table.add(f"{title}: L, the load", f"{load * 1000:,.0f} ms", "", "")
    for work, seconds in times.items():
        table.add_time(f"{title}: {work}", seconds, load, "L", 1 if "first" in work else 20)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=5_000_000)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    table = Table("Work", "Median", "Beside the load", "Target")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "perf.txt"
        for threads in (1, 2000):
            write_perf_script(file, options.samples, threads)
            measure(
                file, options.runs, table, "1 thread" if threads == 1 else f"{threads:,} threads"
            )
    return 1 if table.missed else 0


if __name__ == "__main__":
    sys.exit(main())
