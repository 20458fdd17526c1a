"""The daemon as a client sees it: framing, lifecycle, errors, progress and cancellation."""

import gzip
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import BINARY, IS_WINDOWS, PATIENCE, ROOT, TESTDATA, Daemon, RpcError, posix_only, run

SEARCH = TESTDATA / "go-search"
CPU = SEARCH / "before.cpu.pb.gz"
DISTANCE = "example.com/search/index.distance"


def error_of(daemon, method, **params):
    try:
        return daemon.call(method, **params)
    except RpcError as error:
        return error.code, error.field, str(error)


def framed_request(number, call):
    body = json.dumps({"jsonrpc": "2.0", "id": number, "method": call[0], "params": call[1]})
    return f"Content-Length: {len(body)}\r\n\r\n{body}".encode()


class Contract(unittest.TestCase):
    def test_the_fixed_methods(self):
        with Daemon(SEARCH) as daemon:
            opened = daemon.call("profile/open", sources=[CPU.as_uri()])
            self.assertEqual(
                [(m["name"], m["unit"], m["total"]) for m in opened["metrics"]],
                [("samples", "count", 542), ("cpu", "nanoseconds", 5_420_000_000)],
            )
            query = {"profile": opened["profile"], "view": {"metric": "samples"}}
            top = daemon.call("view/top", **query, limit=1)
            self.assertEqual((top["total"], top["rowCount"], len(top["rows"])), (542, 208, 1))
            row = top["rows"][0]
            self.assertEqual((row["name"], row["self"], row["total"]), (DISTANCE, 69, 381))
            boxes = daemon.call("view/flame", **query, width=1000)["boxes"]
            self.assertEqual((boxes["depth"][:2], boxes["width"][0]), ([0, 1], 542))
            uri = (SEARCH / "src/index/index.go").as_uri()
            lines = daemon.call("source/lineCosts", **query, uri=uri)["lines"]
            self.assertIn((58, 50, 74), [(n["line"], n["self"], n["total"]) for n in lines])
            self.assertIsNone(daemon.call("profile/close", profile=opened["profile"]))
            self.assertEqual(error_of(daemon, "view/top", **query)[:2], (1003, "profile"))

    def test_every_report_is_a_method(self):
        with Daemon(SEARCH) as daemon:
            profile = daemon.open(CPU)

            def ask(method, **params):
                return daemon.call(method, profile=profile, view={"metric": "samples"}, **params)

            peeked = ask("view/peek", pattern="distance$")["rows"][0]
            self.assertEqual([c["weight"] for c in peeked["callers"]], [381])
            self.assertEqual(ask("view/tree", nodeCount=1)["rows"][0]["name"], DISTANCE)
            self.assertEqual(len(ask("view/graph", nodeCount=7)["nodes"]), 7)
            self.assertEqual([t["key"] for t in ask("view/tags")["tags"]], ["phase", "tenant"])
            listed = ask("view/list", pattern="distance")["functions"][0]["lines"]
            self.assertIn("smallest(", next(n["text"] for n in listed if n["self"] == 50))
            traces = ask("view/traces", limit=10_000)["traces"]
            self.assertEqual(sum(trace["value"] for trace in traces), 542)
            self.assertEqual(len(ask("view/raw", limit=10_000)["samples"]), len(traces))
            self.assertEqual(daemon.call("profile/info", profile=profile)["period"], 10_000_000)

    @posix_only
    def test_generated_types_and_the_manual_are_current(self):
        types = run(BINARY.with_name("write_typescript")).stdout
        stale = "run: scripts/build protocol-ts"
        self.assertEqual(types, (ROOT / "vscode-extension/src/protocol.ts").read_text(), stale)
        manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
        methods = re.findall(r'^  "(.+/.+)":', types, re.MULTILINE)
        self.assertGreater(len(methods), 20)
        self.assertEqual([name for name in methods if f"`{name}`" not in manual], [])

    @posix_only
    def test_it_needs_no_shared_library_but_the_c_library(self):
        needed = re.findall(r"NEEDED.*\[([a-z]+)", run("readelf", "--dynamic", BINARY).stdout)
        self.assertLessEqual(set(needed), {"libc", "libm", "ld"})


class Lifecycle(unittest.TestCase):
    def test_requests_out_of_turn(self):
        with Daemon(None) as daemon:
            self.assertEqual(error_of(daemon, "profile/open", sources=[])[0], -32002)
            self.assertEqual(daemon.call("initialize")["serverInfo"]["name"], "emberline")
            self.assertEqual(error_of(daemon, "initialize")[0], -32600)
            self.assertIsNone(daemon.call("shutdown"))
            self.assertEqual(error_of(daemon, "profile/open", sources=[])[0], -32600)
            daemon.notify("exit")
            self.assertEqual(daemon.process.wait(PATIENCE), 0)

    def test_exit_without_shutdown_fails(self):
        with Daemon(SEARCH, "--stdio") as daemon:
            daemon.notify("exit")
            self.assertEqual(daemon.process.wait(PATIENCE), 1)

    def test_it_exits_when_its_input_closes(self):
        with Daemon() as daemon:
            daemon.open(CPU)
            daemon.input.close()
            self.assertEqual(daemon.process.wait(PATIENCE), 0)

    @posix_only
    def test_it_ends_even_when_the_client_has_stopped_reading(self):
        requests = [("initialize", {}), ("profile/open", {"sources": [str(CPU)]})]
        endings = {0: lambda daemon: daemon.stdin.close(), 143: subprocess.Popen.terminate}
        for status, end in endings.items():
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            daemon = self.enterContext(
                subprocess.Popen([BINARY, "serve", "--log-level=off"], **pipes)
            )
            self.addCleanup(daemon.kill)
            for request in enumerate(requests):
                daemon.stdin.write(framed_request(*request))
                daemon.stdin.flush()
                length = int(daemon.stdout.readline().split()[1])
                daemon.stdout.read(len("\r\n") + length)
            for number in range(2, 20):
                daemon.stdin.write(framed_request(number, ("view/traces", {"profile": 1})))
            daemon.stdin.flush()
            # One reply is more than a pipe holds, so from its first byte on the write is blocked.
            self.assertGreater(int(daemon.stdout.readline().split()[1]), 1 << 16)
            end(daemon)
            self.assertEqual(daemon.wait(PATIENCE), status)


class Errors(unittest.TestCase):
    def test_bad_frames_and_messages_are_named_and_survived(self):
        def framed(body):
            return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)

        cases = [
            (b"Content-Type: text\r\n\r\n{}", -32700, "no Content-Length"),
            (b"Content-Length: ten\r\n\r\n{}", -32700, '"ten"'),
            (b"Content-Length: 99999999999999\r\n\r\n{}", -32700, "64 MiB"),
            (b'{"jsonrpc":"2.0"}', -32700, "expected a Content-Length header"),
            (framed(b'{"jsonrpc":'), -32700, "not JSON"),
            (framed(b'"\xff"'), -32700, "not JSON"),
            (framed(b"[" * 1_000_000), 1002, "nest"),
            (framed(b"[]"), -32600, "one JSON object"),
            (framed(b'{"jsonrpc":"1.0","id":"a","method":"x"}'), -32600, "jsonrpc"),
            (framed(b'{"jsonrpc":"2.0","id":{},"method":"x"}'), -32600, "id must"),
            (framed(b'{"jsonrpc":"2.0","id":"a","method":"no/such"}'), -32601, '"no/such"'),
            (framed(b'{"jsonrpc":"2.0","id":0,"method":"view/top","params":[]}'), -32602, "params"),
        ]
        with Daemon() as daemon:
            profile = daemon.open(CPU)
            for sent, code, cause in cases:
                with self.subTest(sent=sent[:60]):
                    daemon.write(sent)
                    self.assertEqual(daemon.call("view/top", profile=profile)["rowCount"], 208)
                    (error,) = [m["error"] for m in daemon.unread if "error" in m]
                    daemon.unread.clear()
                    self.assertEqual(error["code"], code)
                    self.assertIn(cause, error["message"])

    def test_wrong_params_name_their_field(self):
        with Daemon() as daemon:
            profile = daemon.open(CPU)
            for method, params, field in [
                ("profile/open", {}, "sources"),
                ("profile/open", {"sources": []}, "sources"),
                ("profile/open", {"sources": ["a"], "baseMode": "minus"}, "baseMode"),
                ("view/top", {"profile": "1"}, "profile"),
                ("view/top", {"limit": -1}, "limit"),
                ("view/top", {"view": {"focus": "("}}, "view.focus"),
                ("view/top", {"view": {"metric": "heap"}}, "view.metric"),
                ("view/top", {"search": {"text": "(", "regex": True}}, "search.text"),
                ("view/flame", {"width": -1}, "width"),
                ("view/flame", {"range": {"start": 0}}, "range.width"),
                ("view/graph", {"nodeFraction": -1}, "nodeFraction"),
                ("view/timeline", {}, "profile"),
            ]:
                with self.subTest(method=method, params=params):
                    error = error_of(daemon, method, **{"profile": profile, **params})
                    self.assertEqual(error[:2], (-32602, field))

    def test_unusable_files_are_named_with_their_cause(self):
        with tempfile.TemporaryDirectory() as name, Daemon() as daemon:
            folder = Path(name)
            (folder / "empty").touch()
            (folder / "cut").write_bytes(CPU.read_bytes()[:5000])
            (folder / "noise").write_bytes(bytes(range(200, 256)) * 9)
            causes = {"empty": "empty", "cut": "cut short", "noise": "format"}
            if not IS_WINDOWS:
                os.mkfifo(folder / "pipe")
                causes["pipe"] = "pipe"
            for file, cause in {**causes, "absent": "no such file", ".": "folder"}.items():
                with self.subTest(file=file):
                    path = str(folder / file)
                    code, _, message = error_of(daemon, "profile/open", sources=[path])
                    self.assertEqual(code, 1001)
                    message = message.replace("\\", "/") if IS_WINDOWS else message
                    self.assertIn(cause, message.removeprefix(path + ": "))
                    self.assertTrue(message.startswith(path))


class LongLoads(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        # Gzip members follow one another, so a small file can stand for 16 GB of samples.
        cls.folder = tempfile.TemporaryDirectory()
        cls.endless = Path(cls.folder.name) / "endless.pb.gz"
        sample = b"\x12\xe9\x07\x0a\xe2\x07" + b"\x01" * 994 + b"\x10\x01\x10\x01"
        cls.endless.write_bytes(CPU.read_bytes() + gzip.compress(sample * 4000) * 4000)

    @classmethod
    def tearDownClass(cls):
        cls.folder.cleanup()

    def test_a_load_shows_progress_holds_up_no_query_and_can_be_cancelled(self):
        with Daemon() as daemon:
            small = daemon.open(CPU)
            load = daemon.start("profile/open", sources=[str(self.endless)], workDoneToken="t")

            def progress():
                return daemon.wait_for(method="$/progress")["params"]["value"]

            self.assertEqual(progress()["kind"], "begin")
            while progress()["percentage"] < 1:
                pass
            self.assertEqual(daemon.call("view/top", profile=small)["rowCount"], 208)
            daemon.notify("$/cancelRequest", id=load)
            with self.assertRaises(RpcError) as raised:
                daemon.result(load)
            self.assertEqual(raised.exception.code, -32800)
            while (last := progress())["kind"] != "end":
                self.assertLess(last["percentage"], 100)
            self.assertEqual(daemon.open(CPU), small + 1)
            self.assertEqual([m for m in daemon.unread if m.get("id") == load], [])

    def test_the_memory_limit_refuses_one_load_and_spares_the_rest(self):
        with Daemon(SEARCH, "--memory-limit=1MB") as daemon:
            small = daemon.open(CPU)
            code, _, message = error_of(daemon, "profile/open", sources=[str(self.endless)])
            self.assertEqual((code, "memory limit of 1MB" in message), (1002, True), message)
            self.assertEqual(daemon.call("view/top", profile=small)["rowCount"], 208)

    def test_each_of_many_requests_gets_exactly_one_reply(self):
        with Daemon() as daemon:
            profile = daemon.open(CPU)
            sent = []
            for i in range(600):
                view = {"hide": f"^runtime|{i % 7}", "invert": i % 2 == 0}
                method = ("view/flame", "view/top", "view/graph")[i % 3]
                sent.append(daemon.start(method, profile=profile, view=view))
                if i % 4 == 0:
                    daemon.notify("$/cancelRequest", id=sent[i // 2 + i // 3])
            daemon.call("profile/close", profile=profile)
            replies = [daemon.wait_for(id=request, method=None) for request in sent]
            daemon.call("shutdown")
            self.assertEqual([m for m in daemon.unread if "method" not in m], [])
            errors = {json.dumps(reply["error"]) for reply in replies if "error" in reply}
            self.assertLessEqual(errors, {'{"code": -32800, "message": "cancelled"}'})
