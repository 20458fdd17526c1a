"""The daemon under many requests at once. `scripts/test threads` runs this under ThreadSanitizer."""

import os
import random
import shutil
import tempfile
import time
import unittest
from collections import Counter
from pathlib import Path

from support import IS_SANITIZED, PATIENCE, TESTDATA, Daemon

CANCELLED, UNKNOWN_PROFILE = -32800, 1003
# In megabytes: what the libraries make on first use and keep, and what may vary after that.
FIRST_USE, SLACK = 0.25, 0.01
# Blocks that a thread keeps at hand would count as in use, so there must be none.
EXACT_HEAP = os.environ | {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}


def heap_megabytes(daemon):
    """What is allocated. Unlike the resident size, it does not depend on the number of threads."""
    return daemon.call("daemon/memory")["heapBytes"] / 2**20


def resident_megabytes(daemon):
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return int(status.split("RssAnon:")[1].split()[0]) / 1024


def settled(measure, daemon, most):
    """The measure once it is at most `most`. Work that was cancelled may still hold its profile."""
    deadline = time.monotonic() + PATIENCE / 4
    while measure(daemon) > most and time.monotonic() < deadline:
        time.sleep(0.05)
    return measure(daemon)


def random_stacks(dice, count, depth, names):
    return [[f"f{dice.randrange(names)}" for _ in range(depth)] for _ in range(count)]


class Storm:
    """Seeded requests of all kinds, sent without waiting for more than the oldest."""

    IN_FLIGHT = 24

    def __init__(self, daemon, folder):
        self.daemon, self.folder, self.dice = daemon, folder, random.Random(10)
        self.source = (folder / "src/index/index.go").as_uri()
        self.changing = folder / "changing.folded"
        self.versions = 0
        self.rewrite()
        self.files = [self.changing, self.changing, folder / "before.cpu.pb.gz"]
        self.open, self.closed, self.waiting = {}, [0], {}
        self.seen = Counter()
        self.faults = []

    def rewrite(self):
        """Each version's stacks all have its number as their weight, so that a mix would show."""
        self.versions += 1
        stacks = random_stacks(self.dice, 100, 6, 30)
        draft = self.folder / "draft"
        draft.write_text("".join(f"{';'.join(stack)} {self.versions}\n" for stack in stacks))
        draft.replace(self.changing)

    def request(self, method, about=None, **params):
        self.waiting[self.daemon.start(method, **params)] = method, about

    def query(self):
        dice = self.dice
        profile = dice.choice([*self.open] if self.open and dice.random() < 0.97 else self.closed)
        view = {
            dice.choice(["focus", "ignore", "hide", "collapse"]): f"[fd]{dice.randrange(8)}|ex",
            "granularity": dice.choice(["functions", "lines"]),
            "invert": dice.random() < 0.3,
            "onlyMyCode": dice.random() < 0.1,
        }
        method, params = dice.choice(
            [
                ("view/top", {"limit": 3}),
                ("view/flame", {"width": dice.choice([20, 200]), "rowCount": 4}),
                ("view/search", {"search": {"text": "f1"}, "limit": 3}),
                ("view/children", {"limit": 3}),
                ("view/graph", {"nodeCount": 3}),
                ("source/lineCosts", {"uri": self.source}),
                ("annotations/set", {}),
                ("annotations/file", {"uri": self.source}),
            ]
        )
        self.request(method, self.open.get(profile), profile=profile, view=view, **params)

    def step(self):
        roll = self.dice.random()
        if roll < 0.08:
            file = self.dice.choice(self.files)
            sources = [str(file)] * self.dice.choice([1, 1, 2])
            self.request("profile/open", (file, len(sources)), sources=sources)
        elif roll < 0.16 and len(self.open) > 5:
            self.close(self.dice.choice([*self.open][1:]))
        elif roll < 0.28 and self.waiting:
            self.daemon.notify("$/cancelRequest", id=self.dice.choice([*self.waiting][-4:]))
        elif roll < 0.29:
            document = {"uri": self.source, "version": 1, "text": "\n" * self.dice.randrange(99)}
            change = self.dice.choice(["didOpen", "didClose"])
            self.daemon.notify(f"textDocument/{change}", textDocument=document)
        else:
            self.query()
        # A file is reloaded only once it has been left alone for a moment.
        if self.seen["rewrites"] <= self.seen["profile/changed"] and roll < 0.01:
            self.rewrite()
            self.seen["rewrites"] = self.seen["profile/changed"] + 1
        while len(self.waiting) > self.IN_FLIGHT:
            self.receive()

    def close(self, profile):
        del self.open[profile]
        self.closed.append(profile)
        self.request("profile/close", profile=profile)

    def receive(self):
        message = self.daemon.receive()
        if "method" in message:
            self.seen[message["method"]] += 1
            return
        if message["id"] not in self.waiting:
            return self.faults.append(f"a second reply: {message}")
        method, about = self.waiting.pop(message["id"])
        code = message.get("error", {}).get("code")
        self.seen[code or method] += 1
        if code not in (None, CANCELLED, UNKNOWN_PROFILE):
            self.faults.append(f"{method}: {message}")
        elif code is None and method == "profile/open":
            self.open[message["result"]["profile"]] = about
        elif code is None and method == "view/top" and not self.is_right(message["result"], *about):
            self.faults.append(f"wrong numbers for {about}: {message}")

    def is_right(self, top, file, copies):
        if file != self.changing:
            return top["total"] == 5_420_000_000 * copies
        # Two copies may have been read on either side of a rewrite.
        weight, rest = divmod(top["total"], 100)
        return rest == 0 and (copies > 1 or all(r["total"] % weight == 0 for r in top["rows"]))

    def run(self, steps):
        self.request("profile/open", (self.changing, 1), sources=[str(self.changing)])
        while not self.open:
            self.receive()
        self.seen["rewrites"] = 0
        for _ in range(steps):
            self.step()
        while self.waiting or self.seen["profile/changed"] < self.seen["rewrites"]:
            self.receive()
        for profile in [*self.open]:
            self.close(profile)
        while self.waiting:
            self.receive()


class Stress(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def test_ten_thousand_mixed_steps_get_one_reply_each_and_leave_nothing_behind(self):
        shutil.copytree(TESTDATA / "go-search", self.folder, dirs_exist_ok=True)
        with Daemon(self.folder, "--log-level=error", env=EXACT_HEAP) as daemon:
            storm = Storm(daemon, self.folder)
            storm.run(1000)
            most = None if IS_SANITIZED else heap_megabytes(daemon) + SLACK
            storm.run(10_000)
            self.assertEqual(storm.faults, [])
            for kind in ["profile/close", "view/top", CANCELLED, UNKNOWN_PROFILE]:
                self.assertGreater(storm.seen[kind], 100, kind)
            self.assertGreater(storm.seen["profile/changed"], 0)
            if not IS_SANITIZED:
                self.assertLessEqual(settled(heap_megabytes, daemon, most), most)
            daemon.call("shutdown")
            self.assertEqual([message for message in daemon.unread if "method" not in message], [])

    def write_large(self):
        """Enough frames for a query to be shared between two threads."""
        stacks = random_stacks(random.Random(3), 3000, 100, 200)
        file = self.folder / "large.folded"
        file.write_text("".join(";".join(stack) + " 1\n" for stack in stacks))
        return file, stacks

    def test_queries_that_share_a_large_profile_give_exact_numbers(self):
        file, stacks = self.write_large()
        with Daemon(self.folder, "--log-level=error") as daemon:
            profile = daemon.open(file, file)
            asked = {
                daemon.start("view/top", profile=profile, view=view, limit=200): hidden
                for hidden in ["f0", "f1"]
                for view in ({"hide": f"^{hidden}$", "invert": invert} for invert in [False, True])
            }
            for request, hidden in asked.items():
                left = [[name for name in stack if name != hidden] for stack in stacks] * 2
                rows = daemon.result(request)["rows"]
                selves = Counter(stack[-1] for stack in left)
                totals = Counter(name for stack in left for name in set(stack))
                self.assertEqual(
                    {row["name"]: (row["self"], row["total"]) for row in rows},
                    {name: (selves[name], total) for name, total in totals.items()},
                )

    @unittest.skipIf(IS_SANITIZED, "it measures memory")
    def test_ever_new_filters_stay_within_the_cache_and_closing_gives_all_back(self):
        file, _ = self.write_large()
        with Daemon(self.folder, "--cache-size=16MB", env=EXACT_HEAP) as daemon:
            most = heap_megabytes(daemon) + FIRST_USE
            profile = daemon.open(file)
            opened = heap_megabytes(daemon)
            for n in range(200):
                view = {["hide", "focus"][n % 2]: f"^f{n}$"}
                daemon.call("view/flame", profile=profile, view=view, width=100)
            # Kept, the hundred trees would take 400 MB.
            self.assertLess(heap_megabytes(daemon), opened + 16 + FIRST_USE)
            half = resident_megabytes(daemon) / 2
            daemon.call("profile/close", profile=profile)
            self.assertLessEqual(settled(heap_megabytes, daemon, most), most)
            # The pages go back to the system too.
            self.assertLessEqual(settled(resident_megabytes, daemon, half), half)
