"""Compares the reports with `go tool pprof`'s, over seeded random profiles and options.

For a wide run: EMBERLINE_SEEDS=0:500 python3 -m unittest test_pprof_parity
"""

import os
import random
import re
import tempfile
import unittest
from collections.abc import Callable
from itertools import groupby
from pathlib import Path

from pprof_file import RandomProgram, top_rows
from support import emberline, find_tool, run

SEEDS = range(*map(int, os.environ.get("EMBERLINE_SEEDS", "0:25").split(":")))

PATTERNS = ["^a$", "^[bc]$", "lib", "f1\\.c", "libq", "main|walk", "^g$", "alloc"]
LABELS = ["ann", "user=bob", "user=ann,bob", "bytes=1kb:", ":1kb", "wait=10ms:4s", "16b", "user,an"]
CHOICES = {
    **dict.fromkeys(["focus", "ignore", "hide", "show", "show_from", "prune_from"], PATTERNS),
    "tagfocus": LABELS,
    "tagignore": LABELS,
    **dict.fromkeys(["tagshow", "taghide"], ["user", "bytes|wait", "pprof"]),
    **dict.fromkeys(["tagroot", "tagleaf"], ["user", "wait", "user,bytes"]),
    **dict.fromkeys(
        ["noinlines", "relative_percentages", "mean", "drop_negative", "cum"], ["true"]
    ),
    # `files` is left out: pprof splits a file into several rows, and Emberline does not.
    **dict.fromkeys(["lines", "filefunctions", "addresses"], ["true"]),
    "sample_index": ["samples", "1"],
    "divide_by": ["3"],
    "nodecount": ["3", "8"],
    "nodefraction": ["0", "0.1"],
    "edgefraction": ["0", "0.05"],
}
# Under `mean`, pprof lists sums beside a mean total.
PPROF_MISLEADS = {"-list=.": "-mean=true"}
GRANULARITIES = {"lines", "filefunctions", "addresses"}


def words(text: str) -> list[str]:
    """Each line's words. pprof drops the sign of a percentage, and Emberline keeps it."""
    unsigned = re.sub(r"[-+]([\d.e-]+%)", r"\1", text)
    return [" ".join(line.split()) for line in unsigned.splitlines() if line.strip()]


def without_verdict(text: str) -> str:
    """A comparison starts with two lines that pprof lacks."""
    return re.sub(r"\A.*\n.*[Aa] change counts if.*\n\n", "", text)


def read_top(text: str) -> object:
    if "flat before" in text:
        more = 4 if "flat is" in text else 2
        text = re.sub(rf"^(.*%)(?: +\S+){{{more}}}  ", r"\1  ", text, flags=re.MULTILINE)
    return top_rows(text), re.findall(r"accounting for (\S+), .* of (\S+) total", text)


def read_calls(text: str) -> object:
    """pprof puts calls of +4 and -4 in no fixed order."""
    lines = [line for line in text.splitlines() if "| " in line and "=" not in line]
    return [
        sorted(words("\n".join(part))) for _, part in groupby(lines, lambda line: "|   " in line)
    ]


def read_tags(text: str) -> object:
    """Without percentages, which pprof leaves out when the total is negative."""
    blocks = [words(re.sub(r" \(.*%\)", "", block)) for block in text.split("\n\n")]
    return [(block[0], sorted(block[1:])) for block in blocks if block]


def read_traces(text: str) -> object:
    traces = [words(trace) for trace in re.split(r"-{11}\+-+", text)[1:]]
    labels_in_order = [sorted(trace, key=lambda line: line * (": " in line)) for trace in traces]
    return sorted(filter(None, labels_in_order))


def read_list(text: str) -> object:
    """Only the lines with a cost: pprof adds them up for a function's total, which overcounts."""
    return re.findall(r"^ *(\S+) +(\S+) +(\d+):", re.sub(r" +\. +\. +\d+:", "", text), re.MULTILINE)


REPORTS: dict[str, Callable[[str], object]] = {
    "-top": read_top,
    "-tree": read_calls,
    "-peek=.": read_calls,
    "-tags": read_tags,
    "-traces": read_traces,
    "-list=.": read_list,
}


def random_arguments(rng: random.Random, folder: Path) -> list[str]:
    program = RandomProgram(rng)
    negative = rng.random() < 0.25
    for name in "abc":
        program.record(folder / name, rng.choice([3, 12, 40]), negative)
    inputs = rng.choice([["a"], ["a"], ["a", "b"], ["-diff_base=b", "a", "c"], ["-base=b", "a"]])
    if inputs[0].startswith("-") and rng.random() < 0.3:
        inputs.insert(0, "-normalize")
    names = rng.sample(sorted(CHOICES), rng.randint(0, 5))
    for extra in [name for name in names if name in GRANULARITIES][1:]:
        names.remove(extra)
    return [f"-{name}={rng.choice(CHOICES[name])}" for name in names] + ["-symbolize=none", *inputs]


class ParityTest(unittest.TestCase):
    maxDiff = None

    def test_reports_agree(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "src").mkdir()
        for index in range(3):
            (folder / f"src/f{index}.c").write_text("code\n" * 120)
        # Asking Go for the program each time would take longer than running it.
        pprof = run(find_tool("go"), "tool", "-n", "pprof", timeout=600).stdout.strip()
        filled = set()
        for seed in SEEDS:
            arguments = random_arguments(random.Random(seed), folder)
            for report, read in REPORTS.items():
                if PPROF_MISLEADS.get(report) in arguments:
                    continue
                with self.subTest(seed=seed, command=" ".join([report, *arguments])):
                    theirs = run(pprof, report, *arguments, cwd=folder, check=False)
                    ours = emberline(report, *arguments, cwd=folder, check=False)
                    self.assertEqual(
                        ours.returncode == 0, theirs.returncode == 0, ours.stderr + theirs.stderr
                    )
                    self.assertEqual(read(without_verdict(ours.stdout)), read(theirs.stdout))
                    if read(theirs.stdout) != read(""):
                        filled.add(report)
        self.assertEqual(filled, set(REPORTS))
