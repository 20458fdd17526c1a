"""Reads .NET traces: made-up ones of each version, and a real one with its PDB."""

import json
import shutil
import struct
import tempfile
import unittest
from pathlib import Path

from nettrace_file import NUMBERS, RUNNING, WAITING, Nettrace, event, il_map, method, module
from nettrace_file import sized, varint, wide
from support import TESTDATA, Daemon, emberline

LEDGER = TESTDATA / "dotnet-ledger"
NAMES = [
    event("method", method(1, 0x1000, "App", "Main")),
    event("method", method(2, 0x1100, "App", "Work")),
    event("module", module("/app/System.App.dll")),
]


class Traces(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def top(self, data, *options, warning=None):
        """The self cost of each row that has one."""
        (self.folder / "app.nettrace").write_bytes(data)
        done = emberline("top", "--json", *options, "app.nettrace", cwd=self.folder)
        self.assertRegex(done.stderr, warning or "^$")
        rows = json.loads(done.stdout)["rows"]
        return {row.get("line") or row["name"]: row["self"] for row in rows if row["self"]}


class MadeUp(Traces):
    def test_each_version_and_size_of_pointer(self):
        for version, pointer in [(4, "Q"), (4, "I"), (6, "Q")]:
            with self.subTest(version=version, pointer=pointer):
                trace = Nettrace(version, pointer)
                # The first address of Work is also where a call at the end of Main returns.
                trace.stacks([0x1100, 0x1010])
                rounds = [event("sample", RUNNING, 1, step=step) for step in (0, 3000, 5000)]
                trace.events(*rounds, event("sample", WAITING, 1, thread=2, step=9))
                trace.sequence_point()
                trace.stacks([0x1101])
                tick = struct.pack(f"<IIHQ{pointer}", 1, 0, 0, 2**33, 0) + wide("App.Box")
                trace.events(event("allocation", tick, 1), *NAMES)
                data = trace.end()
                self.assertEqual(self.top(data), {"App.Work": 9_000_000})
                wall = self.top(data, "--metric=wall", "--tag-focus=tid=^2$")
                self.assertEqual(wall, {"App.Main": 5_000_000})
                allocated = self.top(data, "--metric=alloc_space", "--tag-focus=class=App.Box")
                self.assertEqual(allocated, {"App.Work": 2**33})

    def test_a_sample_at_a_gc_poll_is_not_charged_to_its_stack(self):
        trace = Nettrace(4)
        trace.stacks([0x1200, 0x1110, 0x1010], [0x1110, 0x1010])
        trace.events(*[event("sample", RUNNING, stack, step=1000) for stack in (1, 1, 1, 2)])
        trace.events(
            event("method", method(3, 0x1200, "System.Threading.Thread", "PollGC")), *NAMES
        )
        top = self.top(
            trace.end(), "--metric=samples", "--focus=Work|unknown", "--cum", warning="in 75% of"
        )
        self.assertEqual(top, {"(unknown code before a GC poll)": 3, "App.Work": 1})

    def test_records_that_are_not_packed(self):
        for version, rest in [(4, bytes(32)), (6, bytes(4))]:
            trace = Nettrace(version)
            trace.stacks([0x1100])
            header = struct.pack("<IIIQQIIQ", 0, NUMBERS["sample"] | 2**31, 1, 1, 2, 0, 1, 50)
            record = header + rest + struct.pack("<I", 4) + RUNNING
            trace.records("EventBlock", record, is_packed=False)
            trace.events(*NAMES)
            self.assertEqual(self.top(trace.end(), "--metric=samples"), {"App.Work": 1})

    def test_a_trace_of_the_whole_machine(self):
        trace = Nettrace(6)
        trace.stacks([0x1100])
        for process, name in [(8, "mix"), (9, "bake")]:
            trace.thread(process, name[:3] + "ing", process, process + 100)
            trace.events(
                event("mapping", varint(1, 0x1000, 0x1FFF, 0) + sized(b"/bin/app"), thread=process),
                event(
                    "symbol", varint(5, 1, 0x1100, 0x1100) + sized(name.encode()), thread=process
                ),
                event("cpu", varint(process), 1, thread=process),
            )
        data = trace.end()
        self.assertEqual(self.top(data), {"mix": 8, "bake": 9})
        self.assertEqual(self.top(data, "--tag-focus=thread=baking"), {"bake": 9})

    def test_what_is_missing_is_said(self):
        def trace_of(*records):
            trace = Nettrace()
            trace.stacks([0x1100])
            trace.events(*records)
            return trace.end()

        sample, count = event("sample", RUNNING, 1), "--metric=samples"
        lossy = trace_of(sample, event("sample", RUNNING, 1, lost=40), *NAMES)
        self.assertEqual(self.top(lossy, count, warning="dropped 40 events"), {"App.Work": 2})
        self.top(trace_of(sample), warning="without the rundown")
        self.top(trace_of(sample)[:-1], warning="cut short.*only at a normal exit")
        self.top(trace_of(sample, event("sample", RUNNING, 2), *NAMES), warning="stack is missing")
        idle = trace_of(*[event("sample", WAITING, 1, step=1000)] * 30, sample, *NAMES)
        self.assertEqual(self.top(idle, warning="only 1 of its 31")["App.Main"], 30_000_000)

    def test_each_body_of_a_method_has_its_own_map(self):
        pdb = shutil.copy(LEDGER / "Ledger.pdb", self.folder)
        text = Path(pdb).read_bytes()
        (at,) = struct.unpack_from("<I", text, text.index(b"#Pdb") - 8)
        maps = [{-2: 0, 0: 4}, {1000: 4, 0: 200, -3: 8}]

        def lines(versions, maps):
            trace = Nettrace()
            trace.stacks([0x1010], [0x2010])
            samples = [event("sample", RUNNING, stack) for stack in (1, 2, 2)]
            bodies = [method(1, 0x1000 * n, "Book", "Interest", 3, n) for n in (1, 2)]
            trace.events(
                *samples,
                *[event("il_map", il_map(1, one, version)) for one, version in zip(maps, versions)],
                *[event("method", body) for body in bodies],
                event("module", module("/app/Ledger.dll", text[at : at + 16])),
            )
            return self.top(trace.end(), "--metric=samples", "--lines")

        by_version = lines([2, 1], maps[::-1])
        self.assertEqual([by_version[line] for line in sorted(by_version)], [1, 2])
        # Before .NET 7 every map claims version 0.
        self.assertEqual(lines([0, 0], maps), by_version)
        self.assertEqual(lines([0], maps), {"Book.Interest": 3})


class Real(Traces):
    def setUp(self):
        super().setUp()
        self.data = (LEDGER / "cpu.nettrace.gz").read_bytes()

    def hottest(self, *options, warning=None):
        costs = self.top(
            self.data, "--lines", "--metric=samples", "--show=Interest", *options, warning=warning
        )
        return max(costs, key=costs.get)

    def test_a_pdb_is_found_in_the_workspace_or_where_the_user_says(self):
        self.assertEqual(
            self.hottest(warning="no PDB was found for Ledger.dll;"), "Ledger.Book.Interest"
        )
        self.assertEqual(self.hottest(f"--binaries={LEDGER / 'Ledger.pdb'}"), 28)
        (self.folder / "bin").mkdir()
        shutil.copy(LEDGER / "Ledger.pdb", self.folder / "bin")
        self.assertEqual(self.hottest(), 28)

    def test_a_pdb_that_does_not_fit_gives_no_lines(self):
        text = (LEDGER / "Ledger.pdb").read_bytes()
        (at,) = struct.unpack_from("<I", text, text.index(b"#Pdb") - 8)
        for other, why in [
            (text[:at] + bytes(16) + text[at + 16 :], "of another build"),
            (b"Microsoft C/C++ MSF 7.00\r\n", "DebugType=portable"),
            (text[:200], "damaged"),
        ]:
            (self.folder / "Ledger.pdb").write_bytes(other)
            self.assertEqual(self.hottest(warning=why), "Ledger.Book.Interest")

    def test_the_hover_says_how_far_to_trust_a_line(self):
        with Daemon(LEDGER) as daemon:
            opened = daemon.call("profile/open", sources=[str(LEDGER / "cpu.nettrace.gz")])
            self.assertEqual(opened["warnings"], [])
            daemon.call("annotations/set", profile=opened["profile"], view={})
            document = {"uri": (LEDGER / "Book.cs").as_uri()}
            place = {"line": 27, "character": 0}
            hover = daemon.call("textDocument/hover", textDocument=document, position=place)
            self.assertIn("Release build", hover["contents"]["value"])
            self.assertNotIn("⚠", hover["contents"]["value"])
