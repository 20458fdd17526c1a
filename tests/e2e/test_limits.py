"""Each limit gives a clear refusal from a daemon whose memory and CPU time are capped."""

import gzip
import json
import os
import random
import resource
import struct
import tempfile
import unittest
import zlib
from collections.abc import Iterator
from pathlib import Path

from pprof_file import message
from support import IS_SANITIZED, TESTDATA, Daemon, Json, RpcError, emberline
from test_urls import FaultyServer

MB = 1 << 20
BAD_INPUT = 1001
OVER_LIMIT = 1002
CPU = TESTDATA / "go-search/before.cpu.pb.gz"
# Tables reserve eight times what they use, so only the resident peak can be held to a tight bound.
ADDRESS_SPACE = 4096 * MB
RESIDENT = 450 * MB
CPU_SECONDS = 1200 if IS_SANITIZED else 60

PPROF = message((1, message((1, 1), (2, 1))), (6, b""), (6, b"n"))
JULIA = "Overhead ╎ Count\n".encode()
JLPROF = b"JLPROF\1\0\4\3\2\1"
PSTATS_KEY = b")\3z\1ai\1\0\0\0z\1f"


def words(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}Q", *numbers)


def bomb(head: bytes, unit: bytes, size: int, tail: bytes = b"") -> bytes:
    """Gzip of `unit` repeated to about `size` bytes. Members follow one another, so it is cheap."""
    block = unit * max(MB // len(unit), 1)
    return gzip.compress(head) + gzip.compress(block) * (size // len(block)) + gzip.compress(tail)


def zip_bomb(unit: bytes, size: int, claimed: int = 0) -> bytes:
    packer = zlib.compressobj(wbits=-15)
    block = packer.compress(unit * (MB // len(unit))) + packer.flush(zlib.Z_FULL_FLUSH)
    zip64 = struct.pack("<HHQQ", 1, 16, claimed, 0)
    header = struct.pack("<4sHHH16xHH", b"PK\3\4", 45, 0, 8, 1, len(zip64))
    return header + b"a" + zip64 + block * (size // MB)


# Each would go on to take gigabytes: the start of a file, and what is then repeated.
ENDLESS = {
    "pprof's samples": (PPROF, message((2, message((2, 1))))),
    "pprof's strings": (PPROF, message((6, b"x" * 100))),
    "gperftools": (words(0, 3, 0, 1, 0), words(1, 1, 7)),
    "heap text": (b"heap profile: 1: 1 [1: 1] @ heapprofile\n", b"1: 1 [1: 1] @ 0x1\n"),
    "a memory map": (b"x profile: total 0\nMAPPED_LIBRARIES:\n", b"1-2: a\n"),
    "folded": (b"", b"a;b 1\n"),
    "folded prose": (b"a;b 1\n" * 100, b"it is line 1\n"),
    "perf": (b"", b"a 7 1.0: c:\n\t1 f (/a)\n\n"),
    "callgrind's comments": (b"# callgrind format\n", b"cmd:\n"),
    "callgrind's lines": (b"events: Ir\nfn=f\n", b"+1 1\n"),
    "pstats' objects": (b"{" + PSTATS_KEY, b")\1"),
    "pstats' references": (b"\xfb" + PSTATS_KEY, b"r\0\0\0\0"),
    "a JFR chunk": (b"FLR\0\0\2\0\1\x7f", b"\0"),
    "Julia's samples": (JLPROF + b"\1" + words(1 << 60), words(7, 0)),
    "Julia's text": (JULIA, "╎1 a.jl:1  f\n".encode()),
    "PerfView's XML": (b"<StackSource>", b"<Stack/>"),
    "PerfView's JSON": (b'{"StackSource":{"Samples":[', b"{},"),
    "speedscope's frames": (b'{"shared":{"frames":[', b"{},"),
    "speedscope's samples": (b'{"profiles":[{"samples":[', b"[],"),
    "Firefox's threads": (
        b'{"threads":[',
        b'{"samples":{"data":[[1,1,1,1]],"schema":{"time":0}}},',
    ),
    "Firefox's strings": (b'{"shared":{"stringArray":[', b'"",'),
    "a trace's spans": (b"[", b'{"ph":"B","ts":1},'),
    "a trace's profiles": (b"[", b'{"ph":"I","name":"CpuProfile"},'),
    "V8's nodes": (b'{"nodes":[', b"{},"),
    "V8's samples": (b'{"samples":[', b"1,"),
}

# The start of a file, what is repeated to 100 MB, and its end.
LONG = {
    "a first line": (b"", b"abcdefg;", b" 1\n"),
    "a later line": (b"a;b 1\n" * 100, b"x", b" 1\n"),
    "a JSON string": (b'{"nodes":[{"url":"', b"x", b'"}]}'),
    "a JSON number": (b'{"startTime":0.', b"1", b"}"),
    "XML text": (b"<StackSource><Sample>", b"x", b"</Sample>"),
    "an XML attribute": (b'<StackSource><Sample Time="', b"xxxxxxx>", b'"/>'),
}

# The start of a file, one frame, and its end.
DEEP = {
    "pprof": None,
    "count text": (b"x profile: total 1\n1 @", b" 0x1", b"\n"),
    "thread text": (b"--- Thread 1 (name: a) stack: ---\n", b"0x1\n", b""),
    "folded": (b"", b"a;", b"a 1\n"),
    "perf": (b"a 7 1.0: c:\n", b"\t1 f (/a)\n", b"\n"),
    "Julia's samples": (JLPROF + b"\1" + words(1 << 60), words(7), words(0)),
    "PerfView's XML": (b"<StackSource><Sample>", b"a\n", b"</Sample></StackSource>"),
    "PerfView's JSON": (b'{"StackSource":{"Samples":[{"Stack":[', b'"a",', b"]}]}}"),
    "speedscope": (b'{"profiles":[{"samples":[[', b"0,", b"]]}]}"),
}


def shrink_stacks() -> None:
    """A thread that asks for no size of stack then gets as little as on macOS."""
    resource.setrlimit(resource.RLIMIT_STACK, (MB // 2, MB // 2))


class CappedTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def start(self, *flags: str) -> None:
        env = os.environ | {
            "XDG_CACHE_HOME": str(self.folder),
            "GLIBC_TUNABLES": "glibc.malloc.arena_max=4",
        }
        shrink = None if IS_SANITIZED else shrink_stacks
        self.daemon = self.enterContext(Daemon(self.folder, *flags, env=env, preexec_fn=shrink))
        self.cap(resource.RLIMIT_CPU, CPU_SECONDS)
        if not IS_SANITIZED:
            self.cap(resource.RLIMIT_AS, ADDRESS_SPACE)
        self.bystander = self.daemon.open(CPU)

    def cap(self, kind: int, most: int) -> None:
        resource.prlimit(self.daemon.process.pid, kind, (most, most))

    def write(self, data: bytes, name: str = "input") -> Path:
        (self.folder / name).write_bytes(data)
        return self.folder / name

    def assert_unharmed(self) -> None:
        self.assertEqual(self.daemon.call("view/top", profile=self.bystander)["rowCount"], 208)
        process = Path(f"/proc/{self.daemon.process.pid}")
        peak = int((process / "status").read_text().split("VmHWM:")[1].split()[0]) << 10
        (process / "clear_refs").write_text("5")  # The peak starts anew.
        self.assertTrue(IS_SANITIZED or peak < RESIDENT, f"the daemon took {peak // MB} MB")

    def assert_refused(self, source: object, cause: str, code: int = OVER_LIMIT) -> None:
        with self.assertRaisesRegex(RpcError, cause) as caught:
            self.daemon.open(source)
        self.assertEqual(caught.exception.code, code)
        self.assertIn(str(source), str(caught.exception))
        self.assert_unharmed()

    def open(self, source: Path, **params: object) -> Json:
        return self.daemon.call("profile/open", sources=[str(source)], **params)

    def names(self, source: Path, **params: object) -> list[str]:
        top = self.daemon.call("view/top", profile=self.open(source, **params)["profile"])
        return [row["name"] for row in top["rows"]]


class Files(CappedTest):
    def test_no_reader_outgrows_the_memory_limit(self) -> None:
        self.start("--memory-limit=8MB")
        for why, (head, unit) in ENDLESS.items():
            with self.subTest(why):
                self.assert_refused(self.write(bomb(head, unit, 1024 * MB)), "memory limit of 8MB")

    def test_views_obey_the_memory_limit_too(self) -> None:
        dice = random.Random(1)
        stacks = (";".join(f"f{dice.randrange(50)}" for _ in range(100)) for _ in range(1000))
        file = self.write("".join(f"{stack} 1\n" for stack in stacks).encode())
        deep = {"view": {"invert": True}, "width": 9000, "rowCount": 200}
        self.start()
        self.daemon.call("view/flame", profile=self.daemon.open(file), **deep)
        self.start("--memory-limit=8MB")
        profile = self.daemon.open(file)
        with self.assertRaisesRegex(RpcError, "raise the memory limit"):
            self.daemon.call("view/flame", profile=profile, **deep)

    def test_long_names_count_as_they_come(self) -> None:
        self.start("--memory-limit=8MB")
        name = gzip.compress(b"x" * MB) * 4
        for why, head, line in [
            ("callgrind", b"# callgrind format\n", b"\nfl=%d"),
            ("Go's comments", b"x profile: total 1\n1 @ 0x1", b"\n# 0x1 f+0x1 %d"),
        ]:
            lines = b"".join(gzip.compress(line % number) + name for number in range(200))
            with self.subTest(why):
                self.assert_refused(self.write(gzip.compress(head) + lines), "memory limit")

    def test_one_long_name_cannot_be_repeated_without_end(self) -> None:
        self.start("--memory-limit=32MB")
        tables = PPROF + message((6, b"x" * 100_000), (5, message((1, 1), (2, 2))))
        self.assert_refused(self.write(tables + message((13, 2)) * 3000), "memory limit")
        location = message((4, message((1, 1), (4, message((1, 1))))))
        profile = self.daemon.open(
            self.write(tables + location + message((2, message((1, b"\1" * 3000), (2, 1)))))
        )
        for method, params in {
            "view/traces": {},
            "view/hotPath": {},
            "view/box": {"at": {"depth": 3000, "offset": 0}},
        }.items():
            with self.subTest(method), self.assertRaisesRegex(
                RpcError, "too much memory"
            ) as caught:
                self.daemon.call(method, profile=profile, **params)
            self.assertEqual(caught.exception.code, OVER_LIMIT)
        self.assert_unharmed()

    def test_a_string_of_70_mb_and_a_graph_too_wide(self) -> None:
        self.start()
        self.assert_refused(
            self.write(gzip.compress(PPROF + message((6, bytes(70 * MB))), 1)), "more than 64 MiB"
        )
        with self.assertRaises(RpcError) as caught:
            self.daemon.call("view/flame", profile=self.bystander, width=100_001)
        self.assertEqual((caught.exception.code, caught.exception.field), (OVER_LIMIT, "width"))

    def test_a_source_file_that_is_too_large_is_said_to_be(self) -> None:
        self.start()
        source = self.write(b"\n" * (33 * MB), "big.py")
        self.daemon.open(self.write(b"f (big.py:1) 1\n"))
        shown = self.daemon.call("annotations/file", uri=source.as_uri())
        self.assertRegex(shown["warnings"][0], "has samples, but it is over 32 MiB")

    def test_archive_bombs(self) -> None:
        self.start("--inflate-limit=20MB")
        comment = b"# " + b"x" * 1021 + b"\n"
        self.assert_refused(self.write(bomb(b"a;b 1\n", comment, 1024 * MB)), "limit of 20MB")
        self.assert_refused(self.write(zip_bomb(b"a;b 1\n" + comment, 1024 * MB)), "limit of 20MB")

    def test_archive_bombs_with_no_flag(self) -> None:
        self.start()
        self.assert_refused(self.write(zip_bomb(b"a;b 1\n", MB, 33 << 30)), "limit of 32GB")
        self.assert_refused(self.write(zip_bomb(b"\0", 1024 * MB)), "not a profile", BAD_INPUT)
        blanks = gzip.compress(b" " * MB) * 1024
        nested = gzip.compress(gzip.compress(b'{"nodes":')) + gzip.compress(blanks) * 64
        self.assert_refused(self.write(nested), "out of all proportion")

    def test_a_line_or_value_of_100_mb(self) -> None:
        self.start()
        for why, (head, unit, tail) in LONG.items():
            with self.subTest(why):
                self.assert_refused(self.write(bomb(head, unit, 100 * MB, tail)), "than 64 MiB")

    def test_nesting(self) -> None:
        self.start()
        for why, head, unit in [
            ("arrays", b'{"x":', b"["),
            ("objects", b'{"head":', b'{"children":['),
            ("elements", b"<StackSource>", b"<a>"),
        ]:
            with self.subTest(why):
                self.assert_refused(self.write(head + unit * 1_000_000), "10,000 levels")
        node = b'{"functionName":"f","selfSize":1,"children":['
        deepest = self.write(b'{"head":' + node * 4999 + b"]}" * 4999 + b"}")
        merged = self.daemon.call("profile/open", sources=[str(deepest)] * 4)
        self.assertEqual(merged["metrics"][0]["total"], 4 * 4999)

    def test_xml_entities_are_neither_expanded_nor_fetched(self) -> None:
        self.start()
        secret = self.write(b"hidden", "secret")
        laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
        entities = f'<!ENTITY e0 "ha">{laughs}<!ENTITY file SYSTEM "{secret.as_uri()}">'
        for entity in ["e12", "file"]:
            text = f"<!DOCTYPE x [{entities}]>\n<StackSource><Sample>&{entity};</Sample>"
            self.assert_refused(self.write(text.encode()), "undefined entity", BAD_INPUT)

    def test_a_stack_deeper_than_the_limit(self) -> None:
        self.start()
        for why, parts in DEEP.items():
            with self.subTest(why):
                if parts:
                    data = bomb(parts[0], parts[1], 48 * MB, parts[2])
                else:
                    data = PPROF + message((2, message((1, b"\1" * 48 * MB), (2, 1))))
                self.assert_refused(self.write(data), "more than 1,000,000 frames")
        self.assertEqual(self.names(self.write(b"a;" * 999_999 + b"b 1\n")), ["b", "a"])

    def test_a_name_that_expands_without_end_stays_mangled(self) -> None:
        self.start()
        doubling = "".join(
            f"S0_IS{digit}_S{digit}_E" for digit in "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
        )
        names = ["_Z1f1A1BIS_S_E" + doubling, "_Z" + "Z" * 16_000, "_RNvB_1a", "_Z1gv"]
        folded = self.write((";".join(names) + " 1\n").encode())
        self.assertCountEqual(self.names(folded, demangle="full"), names[:3] + ["g()"])
        self.assert_unharmed()

    def test_what_could_take_quadratic_time_does_not(self) -> None:
        self.start()
        for why, head, unit, tail in [
            ("owners", b"", b"process 1;", b"a 1\n"),
            ("control characters", b"<StackSource><Sample>a", b"&#1;", b"</Sample></StackSource>"),
            (
                "derived events",
                b"event: S = "
                + b"E+" * 400
                + b"E\nevents: "
                + b" ".join(b"E%d" % n for n in range(60))
                + b"\nfn=f\n",
                b"1 1" + b" " * 12 + b"\n",
                b"",
            ),
        ]:
            with self.subTest(why):
                self.assertEqual(len(self.names(self.write(bomb(head, unit, 16 * MB, tail)))), 1)


class Messages(CappedTest):
    def test_a_message_past_a_limit(self) -> None:
        self.start()
        for sent, cause in [
            (b"Content-Length: 99999999999999\r\n\r\n", "up to 64 MiB"),
            (b"Content-Length: " + b"9" * 40 + b"\r\n\r\n", "up to 64 MiB"),
            (b"Content-Length: -1\r\n\r\n", "up to 64 MiB"),
            (b"Content-Length: %d\r\n\r\n" % (65 * MB) + b"x" * 65 * MB, "up to 64 MiB"),
            (b"X: " + b"x" * 8 * MB, "expected a Content-Length header"),
            (b"Content-Length: 1000000\r\n\r\n" + b"[" * 1_000_000, "512 levels deep"),
            (
                b"Content-Length: %d\r\n\r\n[" % (60 * MB + 2) + b"0," * 30 * MB + b"]",
                "1,000,000 values",
            ),
        ]:
            with self.subTest(sent[:40]):
                self.daemon.write(sent)
                self.assertIn(cause, self.daemon.wait_for(id=None, method=None)["error"]["message"])
                self.assert_unharmed()

    def test_many_edits_in_one_change_do_not_take_quadratic_time(self) -> None:
        self.start()
        lines = 60_000
        text = "".join(f"value_{line} = compute({line})\n" for line in range(lines))
        uri = self.write(text.encode(), "big.py").as_uri()
        profile = self.daemon.open(self.write(b"f (big.py:%d) 1\n" % lines))
        self.daemon.notify("textDocument/didOpen", textDocument={"uri": uri, "text": text})
        starts = [{"line": line, "character": 0} for line in reversed(range(0, lines, 2))]
        edits = [{"range": {"start": at, "end": at}, "text": "\n"} for at in starts]
        self.daemon.notify(
            "textDocument/didChange", textDocument={"uri": uri}, contentChanges=edits
        )
        costs = self.daemon.call("source/lineCosts", profile=profile, uri=uri)
        self.assertEqual([cost["line"] for cost in costs["lines"]], [lines + len(edits)])

    def test_half_a_surrogate_pair_is_answered(self) -> None:
        self.start()
        top = self.daemon.call("view/top", profile=self.bystander, search={"text": "\ud83d"})
        self.assertEqual(top["rowCount"], 0)


class Downloads(CappedTest):
    def setUp(self) -> None:
        super().setUp()
        self.server = self.enterContext(FaultyServer())
        self.kept = self.folder / "emberline/downloads"
        self.start()

    def test_an_absurd_length_is_refused_before_any_body(self) -> None:
        for length, cause, code in [
            (b"99999999999999", "larger than 4GB", OVER_LIMIT),
            (b"9" * 40, "not valid HTTP", BAD_INPUT),
            (b"-1", "not valid HTTP", BAD_INPUT),
        ]:
            self.server.replies["/a"] = b"HTTP/1.1 200 OK\r\nContent-Length: %s\r\n\r\n" % length
            self.assert_refused(self.server.url + "/a", cause, code)
        self.assertEqual(list(self.kept.iterdir()), [])

    def test_old_ones_are_pruned(self) -> None:
        self.server.replies["/a"] = b"HTTP/1.0 200 OK\r\n\r\na;b 1\n"
        self.daemon.open(self.server.url + "/a")
        (saved,) = self.kept.iterdir()
        saved = saved.rename(self.kept / "before.prof")
        for _ in range(21):
            self.daemon.open(*[self.server.url + "/a"] * 5)
        self.daemon.open(self.server.url + "/whole")
        self.assertEqual(len(list(self.kept.iterdir())), 102)
        self.assertTrue(saved.exists())


class NotFiles(CappedTest):
    def each_as(self, name: str) -> Iterator[Path]:
        """Makes `name` a folder, a FIFO that nobody writes to, and a device without end."""
        self.start()
        path = self.folder / name
        for make in [Path.mkdir, os.mkfifo, lambda at: at.symlink_to("/dev/zero")]:
            make(path)
            yield path
            path.rmdir() if path.is_dir() else path.unlink()
            self.assert_unharmed()

    def test_as_a_profile_or_a_base(self) -> None:
        for path in self.each_as("profile"):
            self.assert_refused(path, "a folder|a pipe or a device", BAD_INPUT)
            with self.assertRaisesRegex(RpcError, "a folder|a pipe or a device"):
                self.open(CPU, base=[str(path)])

    def test_as_a_binary(self) -> None:
        for path in self.each_as("app"):
            text = b"x profile: total 1\n1 @ 0x11\nMAPPED_LIBRARIES:\n10-20: " + bytes(path)
            opened = self.open(self.write(text), binaries=[str(path)])
            self.assertEqual(opened["missingBinaries"], [str(path)])

    def open_script(self) -> Json:
        node = {"id": 1, "functionName": "f", "url": str(self.folder / "a.js"), "lineNumber": 1}
        profile = {"nodes": [node], "startTime": 0, "samples": [1, 1], "timeDeltas": [1, 1]}
        return self.open(self.write(json.dumps(profile).encode()))

    def test_as_a_source_map(self) -> None:
        self.write(b"//# sourceMappingURL=a.js.map", "a.js")
        for _ in self.each_as("a.js.map"):
            self.assertIn('there is no "a.js.map"', self.open_script()["warnings"][0])

    def test_as_a_source_file(self) -> None:
        for path in self.each_as("a.js"):
            query = {"profile": self.open_script()["profile"]}
            costs = self.daemon.call("source/lineCosts", **query, uri=path.as_uri())
            self.assertEqual(costs["lines"], [])
            (function,) = self.daemon.call("view/list", **query, pattern="f")["functions"]
            self.assertNotIn("localFile", function)

    def test_as_samplys_symbols(self) -> None:
        profile = self.write((TESTDATA / "rust-perf/profile.json.gz").read_bytes(), "profile.json")
        for _ in self.each_as("profile.syms.json"):
            self.assertIn("[lifegrid]", self.names(profile))


class FullDisk(CappedTest):
    """A cap on the size of files fails a write part of the way, as a full disk does."""

    def test_an_export_leaves_the_old_file_and_no_other(self) -> None:
        self.start()
        self.cap(resource.RLIMIT_FSIZE, 1000)
        old = self.write(b"old")
        for kind in "pprof topproto folded speedscope callgrind dot svg weblist".split():
            with self.subTest(kind), self.assertRaisesRegex(RpcError, "cannot write .*too large"):
                self.daemon.call(
                    "view/export", profile=self.bystander, format=kind, output=str(old)
                )
            files = [path for path in self.folder.iterdir() if path.is_file()]
            self.assertEqual([path.read_bytes() for path in files], [b"old"])
        self.assert_unharmed()

    def test_so_does_the_command_line(self) -> None:
        def cap() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        done = emberline("top", "-o", self.write(b"old"), CPU, check=False, preexec_fn=cap)
        self.assertEqual(done.returncode, 1)
        self.assertIn("cannot write", done.stderr)
        self.assertEqual([path.read_bytes() for path in self.folder.iterdir()], [b"old"])

    def test_a_download_leaves_nothing(self) -> None:
        self.start()
        self.cap(resource.RLIMIT_FSIZE, 1000)
        with FaultyServer() as server:
            self.assert_refused(server.url + "/whole", "cannot write", BAD_INPUT)
        self.assertEqual(list((self.folder / "emberline/downloads").iterdir()), [])
