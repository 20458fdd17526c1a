"""The edges of `emberline mcp`'s protocol, which the official client does not reach.

vscode-extension/test/agents drives the tools with that client.
"""

import json
import subprocess
import unittest

from support import BINARY, PATIENCE, TESTDATA

VERSION, CAPABILITIES = (
    "io.modelcontextprotocol/protocolVersion",
    "io.modelcontextprotocol/clientCapabilities",
)
MODERN = {"_meta": {VERSION: "2026-07-28", CAPABILITIES: {}}}
SUMMARY = {"name": "summary", "arguments": {"profile": "before.cpu.pb.gz"}}


def request(method, params=None, number=0):
    return {
        "jsonrpc": "2.0",
        "id": number,
        "method": method,
        **({"params": params} if params else {}),
    }


class Protocol(unittest.TestCase):
    def setUp(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        server = subprocess.Popen([BINARY, "mcp"], cwd=TESTDATA / "go-search", **pipes)
        self.server = self.enterContext(server)

    def send(self, *pieces):
        for piece in pieces:
            is_raw = isinstance(piece, bytes)
            self.server.stdin.write(piece if is_raw else json.dumps(piece).encode() + b"\n")
            self.server.stdin.flush()

    def ask(self, *pieces):
        self.send(*pieces)
        return json.loads(self.server.stdout.readline())

    def test_either_era_may_come_first_and_they_may_be_mixed(self):
        modern = self.ask(request("tools/list", MODERN))["result"]
        self.assertEqual((modern["resultType"], modern["cacheScope"]), ("complete", "public"))
        for asked, given in [
            ("2024-11-05",) * 2,
            ("2025-06-18",) * 2,
            ("2099-01-01", "2025-11-25"),
        ]:
            result = self.ask(request("initialize", {"protocolVersion": asked}))["result"]
            self.assertEqual(result["protocolVersion"], given)
        self.assertEqual(self.ask(request("tools/list"))["result"], {"tools": modern["tools"]})
        self.assertEqual(
            self.ask(request("ping", number="x")), {"jsonrpc": "2.0", "id": "x", "result": {}}
        )
        called = self.ask(request("tools/call", {**SUMMARY, **MODERN}))["result"]
        self.assertIn("src/index/index.go:55", called["content"][0]["text"])

    def test_errors_have_the_protocols_codes(self):
        future = {"_meta": {VERSION: "2099-01-01", CAPABILITIES: {}}}
        for message, code in [
            (b"{oops\n", -32700),
            ([], -32600),
            (request("shutdown"), -32601),
            (request("profile/open", {"sources": ["x"]}), -32601),
            (request("tools/call"), -32602),
            (request("tools/call", {"name": "record"}), -32602),
            (request("tools/call", {"name": "summary", "arguments": 1}), -32602),
            (request("tools/list", {"_meta": {VERSION: "2026-07-28"}}), -32602),
            (request("server/discover"), -32602),
            (request("tools/list", future), -32022),
        ]:
            with self.subTest(message):
                error = self.ask(message)["error"]
                self.assertEqual(error["code"], code)
        self.assertEqual(error["data"], {"supported": ["2026-07-28"], "requested": "2099-01-01"})

    def test_a_line_may_come_in_pieces_and_notifications_get_no_answer(self):
        line = json.dumps(request("ping", number=7)).encode()
        unknown = {
            "jsonrpc": "2.0",
            "method": "notifications/cancelled",
            "params": {"requestId": 9},
        }
        self.send({"jsonrpc": "2.0", "method": "exit"}, unknown, b"\r\n")
        self.assertEqual(self.ask(line[:30], line[30:], b"\r\n")["id"], 7)

    def test_a_batch_is_answered_as_one(self):
        note = {"jsonrpc": "2.0", "method": "notifications/initialized"}
        self.send([note])
        replies = self.ask([request("tools/call", SUMMARY, 1), note, request("ping", number=2), 5])
        self.assertEqual({reply["id"] for reply in replies}, {1, 2, None})

    def test_the_end_of_the_input_ends_it(self):
        self.server.stdin.close()
        self.assertEqual(self.server.wait(PATIENCE), 0)
