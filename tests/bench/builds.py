"""Measures another build of the program, such as a packaged one, beside the one that was built here.

The two take turns. Exits with 1 if the other is over 10% slower at any kind of work.
"""

import argparse
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from beside_pprof import Subjects, analyses, interactions
from measuring import Session, Table, support, timed


def measure(file: Path, subjects: Subjects, workspace: Path) -> dict[str, float]:
    with Session(file, {"metric": subjects.metric}, workspace) as session:
        return {
            "Start, open, first layout (s)": session.first_layout.seconds,
            "All interactions (s)": sum(
                timed(work[-1]) for work in interactions(session, subjects)
            ),
            "Peak memory with those (MB)": session.megabytes(),
            "All reports and transforms (s)": sum(
                timed(work[-1]) for work in analyses(session, subjects)
            ),
        }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the other program")
    parser.add_argument("file", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    own, other, file = support.BINARY, options.other.resolve(), options.file.resolve()
    figures: dict[str, dict[Path, list[float]]] = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as folder:
        workspace = Path(folder).resolve()
        subjects = Subjects(file, None, workspace)
        for support.BINARY in [own, other] * options.runs:
            for work, figure in measure(file, subjects, workspace).items():
                figures[work][support.BINARY].append(figure)
    table = Table("Work", "Built here", "The other", "Ratio")
    for work, runs in figures.items():
        here, there = statistics.median(runs[own]), statistics.median(runs[other])
        ratio = there / here
        table.add(
            work, f"{here:.3g}", f"{there:.3g}", f"{ratio:.2f}", met=ratio <= 1.1 or "MB" in work
        )
    return 1 if table.missed else 0


if __name__ == "__main__":
    sys.exit(main())
