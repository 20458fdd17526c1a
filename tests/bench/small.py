"""Measures a small profile beside `go tool pprof -top`, start-up included on both sides.

Exits with 1 unless each way to open it takes under a fifth of pprof's time.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from measuring import Session, Table, run_peer, run_pprof, support


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--runs", type=int, default=11)
    options = parser.parse_args()
    file = options.file.resolve()
    pprof, layout, top = [], [], []
    with tempfile.TemporaryDirectory() as workspace:
        for _ in range(options.runs):
            with Session(file, {}, Path(workspace)) as session:
                layout.append(session.first_layout.seconds)
            top.append(run_peer(support.BINARY, "top", "-symbolize=none", file).seconds)
            pprof.append(run_pprof(session.opened["defaultMetric"], file).seconds)
    peer = statistics.median(pprof)
    print(f"P: go tool pprof -top takes {peer * 1000:,.0f} ms")
    table = Table("Work", "Median", "Beside its peer", "Target")
    table.add_time("Start, open, first layout", layout, peer, "P", 5)
    table.add_time("`emberline top`", top, peer, "P", 5)
    return 1 if table.missed else 0


if __name__ == "__main__":
    sys.exit(main())
