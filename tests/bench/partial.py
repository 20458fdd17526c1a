"""Measures how soon a load of much `perf script` text has something to draw.

Exits with 1 unless that takes under a third of the load, and slows it by under a fifth.
"""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

from measuring import SCREEN, Table, support, timed
from readers import write_perf


def with_previews(file: Path) -> tuple[float, float]:
    """The seconds until the first partial layout, and until the whole profile is open."""
    with support.Daemon(file.parent) as daemon:
        started = time.perf_counter()
        request = daemon.start("profile/open", sources=[str(file)], partialResultToken="p")
        partial = daemon.wait_for(method="profile/partial")["params"]["opened"]["profile"]
        daemon.call("view/flame", profile=partial, **SCREEN)
        first = time.perf_counter() - started
        daemon.result(request)
        return first, time.perf_counter() - started


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=2000)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    plain, previewed = [], []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "perf.txt"
        with file.open("w") as out:
            write_perf(out, options.megabytes * 10**6)
        for _ in range(options.runs):
            with support.Daemon(file.parent) as daemon:
                plain.append(timed(lambda: daemon.open(file)))
            previewed.append(with_previews(file))
    load = statistics.median(plain)
    table = Table("Work", "Median", "Beside the load", "Target")
    table.add_time("L, the load without previews", plain, load, "L", None)
    table.add_time("The first partial layout", [first for first, _ in previewed], load, "L", 3)
    whole = statistics.median(last for _, last in previewed)
    table.add(
        "The load with previews",
        f"{whole * 1000:,.0f} ms",
        f"{whole / load:.2f} × L",
        "1.2 ×",
        met=whole < 1.2 * load,
    )
    return 1 if table.missed else 0


if __name__ == "__main__":
    sys.exit(main())
