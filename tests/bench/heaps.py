"""Measures opening heaptrack's files, beside heaptrack_print, at one size and at ten times that.

The files are real recordings of a small program. Each figure is the median over new daemons. Only the
larger file has targets for time. Exits with 1 if a target is missed.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from measuring import SCREEN, Cost, Session, Table, run_peer, support, timed

# Blocks of many sizes come from 4,096 stacks. Most are freed at once, a quarter live for a random
# time, and one in a thousand leaks.
PROGRAM = """
#include <stdlib.h>
static void* volatile slots[1 << 16];
static void* left(unsigned path, int depth, size_t size);
static void* right(unsigned path, int depth, size_t size);
#define BODY { return depth == 0 ? malloc(size) : (path & 1 ? left : right)(path / 2, depth - 1, size); }
static void* left(unsigned path, int depth, size_t size) BODY
static void* right(unsigned path, int depth, size_t size) BODY
int main(int count, char** words) {
  for (long i = atol(words[count - 1]); i > 0; --i) {
    const unsigned path = random() % 4096 * (random() % 4096) / 4096;
    void* block = left(path, 12, 16 << random() % 6);
    if (i % 1000 == 0) continue;
    if (i % 4 == 0) {
      const long slot = random() % (1 << 16);
      void* old = slots[slot];
      slots[slot] = block;
      block = old;
    }
    free(block);
  }
}
"""


def record(folder: Path, allocations: int) -> Path:
    (folder / "churn.c").write_text(PROGRAM)
    support.run("cc", "-O0", "-g", "churn.c", "-o", "churn", cwd=folder)
    support.run(
        "heaptrack",
        "-o",
        folder / str(allocations),
        "./churn",
        allocations,
        cwd=folder,
        timeout=3600,
    )
    return next(folder.glob(f"{allocations}.*"))


def measure(file: Path, runs: int, table: Table, target: int | None) -> Cost:
    title = f"{int(file.stem):,} allocations"
    peer = statistics.median(run_peer("heaptrack_print", file).seconds for _ in range(runs))
    loads, moments = [], []
    for _ in range(runs):
        with Session(file, {}, file.parent) as session:
            loads.append(session.first_layout)
            middle = {"heldAt": session.opened["timelineNanos"] // 2, "metric": "inuse_space"}
            moments.append(timed(lambda: session.ask("view/flame", middle, **SCREEN)))
    table.add(f"{title}: H, heaptrack_print", f"{peer * 1000:,.0f} ms", "", "")
    table.add_time(
        f"{title}: open to first layout", [load.seconds for load in loads], peer, "H", target
    )
    table.add_time(f"{title}: another moment", moments, peer, "H", target and target * 10)
    return Cost(
        statistics.median(load.seconds for load in loads),
        statistics.median(load.megabytes for load in loads),
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--allocations", type=int, default=10_000_000)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    table = Table("Work", "Median", "Ratio", "Target")
    with tempfile.TemporaryDirectory() as folder:
        small, large = (
            measure(record(Path(folder), count), options.runs, table, target)
            for count, target in [(options.allocations // 10, None), (options.allocations, 2)]
        )
    for what, unit, before, after in [
        ("time", "s", small.seconds, large.seconds),
        ("memory", "MB", small.megabytes, large.megabytes),
    ]:
        cells = [f"{before:.3g} to {after:.3g} {unit}", f"{after / before:.1f} ×", "12 ×"]
        table.add(f"Ten times the input: {what}", *cells, met=after <= 12 * before)
    return 1 if table.missed else 0


if __name__ == "__main__":
    sys.exit(main())
