"""Small programs with made-up profiles and Git histories, for the tests of changed code."""

import os
import tempfile
import unittest
from pathlib import Path

from support import Daemon, run

LONG_AGO, FAR_AHEAD = "2020-03-01T12:00:00Z", "2037-03-01T12:00:00Z"
GIT_ENV = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}

PROGRAM = """\
import math


def main(items):
    cleaned = clean(items)
    return score(cleaned)


def clean(items):
    kept = [item for item in items if item]
    kept.sort(key=len)
    return kept


def score(items):
    total = 0
    for item in items:
        weight = math.sqrt(len(item))
        total += weight * lookup(item)
    return total


def lookup(item):
    return hash(item) % 97
"""
# Each stack is the code of its lines, from the root, and its cost.
STACKS = [
    (["cleaned = clean(items)", "kept.sort(key=len)"], 10),
    (["return score(cleaned)", "weight = math.sqrt(len(item))"], 20),
    (["return score(cleaned)", "total += weight * lookup(item)", "return hash(item) % 97"], 70),
]
TOTALS = {
    "cleaned = clean(items)": 10,
    "return score(cleaned)": 90,
    "kept.sort(key=len)": 10,
    "weight = math.sqrt(len(item))": 20,
    "total += weight * lookup(item)": 70,
    "return hash(item) % 97": 70,
}


def folded(text, stacks=STACKS, path="/build/app/rank.py"):
    """The profile that a run of `text` would give."""
    lines = [line.strip() for line in text.splitlines()]

    def frame(code):
        number = lines.index(code) + 1
        header = next(line for line in reversed(lines[:number]) if line.startswith("def "))
        return f"{header[4:header.index('(')]} ({path}:{number})"

    return "".join(f"{';'.join(map(frame, stack))} {cost}\n" for stack, cost in stacks)


def with_header(text, count):
    return "".join(f"# Note {number}.\n" for number in range(count)) + text


class HistoryCase(unittest.TestCase):
    """A workspace with `app/rank.py`. Profiles and the cache lie outside it."""

    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.folder = self.home / "workspace"
        self.file = self.write(PROGRAM)
        self.env = os.environ | GIT_ENV | {"XDG_CACHE_HOME": str(self.home / "cache")}

    def write(self, text, name="app/rank.py"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def git(self, *words, date=LONG_AGO, cwd=None):
        env = self.env | {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        return run("git", *identity, *words, cwd=cwd or self.folder, env=env).stdout.strip()

    def commit(self, text=None, date=LONG_AGO, subject="Change"):
        if text is not None:
            self.write(text)
        self.git("init", "--quiet", "--initial-branch=main")
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", subject, date=date)
        return self.git("rev-parse", "HEAD")

    def record(self, text=PROGRAM, stacks=STACKS, name="cpu.folded", **options):
        path = self.home / name
        path.write_text(folded(text, stacks, **options))
        return path

    def open(self, profile=None, folder=None, **params):
        """Starts another daemon, as after a restart."""
        self.daemon = self.enterContext(Daemon(folder or self.folder, env=self.env))
        self.profile = self.daemon.open(profile or self.record(), **params)

    def ask(self, method, **params):
        return self.daemon.call(method, profile=self.profile, **params)

    def line_costs(self, file=None, **params):
        return self.ask("source/lineCosts", uri=(file or self.file).as_uri(), **params)

    def totals(self, file=None, **params):
        """Each line's total by its code. An uncertain line's code starts with `≈`."""
        lines = (file or self.file).read_text().splitlines()
        return {
            ("≈" if cost["uncertain"] else "") + lines[cost["line"] - 1].strip(): cost["total"]
            for cost in self.line_costs(file, **params)["lines"]
        }

    def annotations(self, file=None):
        return self.daemon.call("annotations/file", uri=(file or self.file).as_uri())

    def locate(self, name):
        key = next(row["key"] for row in self.ask("view/top")["rows"] if row["name"] == name)
        return self.ask("source/locate", pivot=key)

    def code_at(self, located):
        path = Path(located["uri"].removeprefix("file://"))
        return path.name, path.read_text().splitlines()[located["line"] - 1].strip()
