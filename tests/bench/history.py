"""Measures the search for a recorded text in a long Git history, beside `git log --follow -p`.

Exits with 1 unless each search takes under half of Git's time.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measuring import Table, run_peer, support, timed

COMMITS, VERSIONS, FUNCTIONS = 50_000, 500, 40
HOT = "src/part3/hot.py"
START, INTERVAL = 1_500_000_000, 600


def make_versions() -> list[list[str]]:
    """The file's versions, oldest first. Each adds one statement to one function."""
    dice = random.Random(1)
    bodies = [
        [f"    value_{f}_{n} = compute(state, {n})" for n in range(8)] for f in range(FUNCTIONS)
    ]
    versions = []
    for serial in range(VERSIONS):
        body = dice.choice(bodies)
        body.insert(dice.randrange(len(body)), f"    added_{serial} = adjust(state, {serial})")
        blocks = (
            [f"def step_{f}(state):", *body, f"    step_{f + 1}(state)", ""]
            for f, body in enumerate(bodies)
        )
        versions.append([line for block in blocks for line in block])
    return versions


def history(versions: list[list[str]]) -> Iterator[str]:
    """The input of `git fast-import`. The other commits each change one of a thousand files."""
    dice = random.Random(2)
    for number in range(COMMITS):
        version, is_other = divmod(number, COMMITS // VERSIONS)
        path = f"src/part{dice.randrange(20)}/file{dice.randrange(50)}.py" if is_other else HOT
        text = f"value = {number}\n" if is_other else "\n".join(versions[version])
        yield "commit refs/heads/main\n"
        yield f"committer Test <test@example.com> {START + number * INTERVAL} +0000\ndata 6\nChange\n"
        yield f"M 644 inline {path}\ndata {len(text)}\n{text}\n"


def call_lines(lines: list[str]) -> list[int]:
    return [number for number, line in enumerate(lines, 1) if line.startswith("    step_")]


def search(folder: Path, profile: Path, expected: list[int]) -> float:
    """Times the first line costs of a new daemon that has kept nothing."""
    with tempfile.TemporaryDirectory() as cache:
        with support.Daemon(folder, env=os.environ | {"XDG_CACHE_HOME": cache}) as daemon:
            asked = {"profile": daemon.open(profile), "uri": (folder / HOT).as_uri()}
            seconds = timed(lambda: daemon.call("source/lineCosts", **asked))
            costs = daemon.call("source/lineCosts", **asked)["lines"]
    if [cost["line"] for cost in costs if not cost["uncertain"]] != expected:
        raise RuntimeError("the recorded version was not found")
    return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=7)
    runs = parser.parse_args().runs
    versions = make_versions()
    with tempfile.TemporaryDirectory() as home:
        folder, profile = Path(home).resolve() / "repository", Path(home) / "cpu.folded"
        support.run("git", "init", "--quiet", "--initial-branch=main", folder)
        git = ["git", "-C", str(folder)]
        stream = "".join(history(versions)).encode()
        subprocess.run([*git, "fast-import", "--quiet"], input=stream, check=True)
        support.run(*git, "checkout", "--quiet", "main")
        table = Table("Recorded", "Median", "Beside its peer", "Target")
        for back in [5, 50, VERSIONS // 2, VERSIONS - 1]:
            lines = call_lines(versions[-1 - back])
            frames = (f"step_{f} (/build/{HOT}:{line})" for f, line in enumerate(lines))
            # The profile is written today, so its date is no help.
            profile.write_text(";".join(frames) + " 1\n")
            ours, peer = [], []
            for _ in range(runs):
                ours.append(search(folder, profile, call_lines(versions[-1])))
                peer.append(run_peer(*git, "log", "--follow", "-p", "--", HOT).seconds)
            work = f"{back} versions back (G is {statistics.median(peer) * 1000:,.0f} ms)"
            table.add_time(work, ours, statistics.median(peer), "G", 2)
    return 1 if table.missed else 0


if __name__ == "__main__":
    sys.exit(main())
