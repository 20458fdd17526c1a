"""Opens profiles by URL: from Go's own server, and from a faulty one. All are on loopback."""

import base64
import os
import socket
import socketserver
import ssl
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

from support import PATIENCE, TESTDATA, Daemon, Json, RpcError, find_tool, run

PROFILE = (TESTDATA / "go-search/before.cpu.pb.gz").read_bytes()
CANCELLED = -32800


def reply(status: str, body: bytes = b"", *headers: str) -> bytes:
    lines = [f"HTTP/1.1 {status}", f"Content-Length: {len(body)}", *headers]
    return "\r\n".join([*lines, "", ""]).encode() + body


def chunked(body: bytes) -> bytes:
    pieces = [body[at : at + 1000] for at in range(0, len(body), 1000)]
    chunks = b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in pieces)
    return b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n" + chunks


GOOD = {
    "/whole": reply("200 OK", PROFILE),
    "/chunked": chunked(PROFILE) + b"0\r\n\r\n",
    "/until-close": b"HTTP/1.0 200 OK\r\n\r\n" + PROFILE,
    "/after-hints": b"HTTP/1.1 103 Early Hints\r\n\r\n" + reply("200 OK", PROFILE),
    "/a/moved": reply("302 Found", b"", "Location: ../whole"),
}
FAULTS = {
    "/refused": (reply("503 Busy", b"try\nlater\x1b[2J"), r"503 Busy: try later\\x1b\[2J"),
    "/cut": (reply("200 OK", PROFILE)[:-9], "in the middle of its reply"),
    "/cut-chunks": (chunked(PROFILE), "in the middle of its reply"),
    "/silent": (b"", "without a reply"),
    "/not-http": (b"SSH-2.0-OpenSSH\r\n\r\n", "not valid HTTP"),
    "/long-header": (reply("200 OK", b"", "X: " + "x" * 400_000), "not valid HTTP"),
    "/long-chunk-line": (chunked(b"") + b"1;" + b"x" * 300_000, "in the middle of its reply"),
    "/empty": (reply("200 OK"), "reply is empty"),
    "/huge": (b"HTTP/1.1 200 OK\r\nContent-Length: 99999999999\r\n\r\nx", "larger than 4GB"),
    "/loop": (reply("307 Again", b"", "Location: /loop"), "keeps redirecting"),
    "/to-file": (reply("301 Moved", b"", "Location: file:///profile"), "unusable address"),
}


class FaultyServer(socketserver.ThreadingTCPServer):
    """Sends the bytes in `replies` for a path, and on any other path waits for the client to go.

    It is a proxy too: it answers for any host itself, and after CONNECT speaks `tunnel`'s TLS.
    """

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, tls: ssl.SSLContext | None = None) -> None:
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self.tls = tls
        self.tunnel: ssl.SSLContext | None = None
        self.port = self.server_address[1]
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        self.replies = GOOD | {path: sent for path, (sent, _) in FAULTS.items()}
        self.requests: list[str] = []
        self.asked = threading.Event()
        self.left = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def finish_request(self, request: socket.socket, client_address: object) -> None:
        try:
            self.converse(request, self.tls)
        except OSError:
            pass  # The client refused the certificate, or gave up.

    def converse(self, client: socket.socket, tls: ssl.SSLContext | None) -> None:
        with tls.wrap_socket(client, server_side=True) if tls else client as stream:
            request = stream.recv(65536).decode("latin-1")
            self.requests.append(request)
            self.asked.set()
            if request.startswith("CONNECT "):
                stream.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
                return self.converse(stream, self.tunnel)
            if not request.startswith("GET "):
                return stream.sendall(reply("400 Bad Request"))
            path = request.split()[1].split("?")[0].removeprefix("http://profiles.test")
            if path in self.replies:
                return stream.sendall(self.replies[path])
            if path == "/stall":
                stream.sendall(chunked(PROFILE))
            stream.recv(1)
            self.left.set()


class UrlTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.daemon = self.start_daemon()

    def start_daemon(self, **variables: str) -> Daemon:
        inherited = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
        env = inherited | {"XDG_CACHE_HOME": str(self.folder)} | variables
        return self.enterContext(Daemon(self.folder, env=env))

    def fetch(self, url: str, **params: object) -> Json:
        return self.daemon.call("profile/open", sources=[url], **params)

    def assert_downloads(self, url: str, **params: object) -> None:
        self.assertEqual(Path(self.fetch(url, **params)["sources"][0]).read_bytes(), PROFILE)

    def downloads(self) -> list[Path]:
        return list((self.folder / "emberline/downloads").iterdir())


class FaultyServerTest(UrlTest):
    def setUp(self) -> None:
        super().setUp()
        self.server = self.enterContext(FaultyServer())

    def test_every_framing_gives_the_same_file(self) -> None:
        for path in GOOD:
            with self.subTest(path):
                self.assert_downloads(self.server.url + path)
        self.assertEqual(len(self.downloads()), len(GOOD))
        self.assertEqual(self.downloads()[0].parent.stat().st_mode & 0o777, 0o700)

    def test_a_fault_is_named_and_leaves_no_file(self) -> None:
        for path, (_, message) in FAULTS.items():
            with self.subTest(path), self.assertRaisesRegex(RpcError, f"{path}: .*{message}"):
                self.fetch(self.server.url + path)
        self.assertEqual(self.downloads(), [])

    def test_a_closed_port(self) -> None:
        with socket.socket() as unused:
            unused.bind(("127.0.0.1", 0))
            with self.assertRaisesRegex(RpcError, "cannot connect to 127.0.0.1"):
                self.fetch(f"127.0.0.1:{unused.getsockname()[1]}/heap")

    def test_seconds_replaces_the_one_in_the_url(self) -> None:
        self.assert_downloads(self.server.url + "/whole?seconds=9&gc=1", seconds=1.5)
        self.assertIn("GET /whole?gc=1&seconds=2 ", self.server.requests[0])

    def test_waiting_downloads_hold_up_nothing_else(self) -> None:
        waiting = [
            self.daemon.start("profile/open", sources=[self.server.url + "/wait"], timeout=1e6)
            for _ in range(40)
        ]
        (self.folder / "a.py").write_text("spin()\n")
        (self.folder / "local").write_text("f (a.py:1) 7\n")
        profile = self.daemon.open(self.folder / "local")
        uri = (self.folder / "a.py").as_uri()
        costs = self.daemon.call("source/lineCosts", profile=profile, uri=uri)
        self.assertEqual(costs["lines"][0]["total"], 7)
        self.assertEqual([reply for reply in self.daemon.unread if reply.get("id") in waiting], [])

    def test_the_open_command_takes_every_form_of_address(self) -> None:
        port = self.server.port
        for address in [self.server.url, f"127.0.0.1:{port}", f":{port}"]:
            opened = self.daemon.call(
                "workspace/executeCommand", command="emberline.open", arguments=[address + "/whole"]
            )
            self.assertEqual(Path(opened["sources"][0]).read_bytes(), PROFILE)

    def test_ending_the_daemon_during_a_download_leaves_no_file(self) -> None:
        self.daemon.start("profile/open", sources=[self.server.url + "/stall"], workDoneToken=1)
        while "downloaded" not in str(self.daemon.wait_for(method="$/progress")):
            pass
        self.assertEqual(len(self.downloads()), 1)
        self.daemon.process.terminate()
        self.daemon.process.wait(PATIENCE)
        self.assertEqual(self.downloads(), [])

    def test_timeout(self) -> None:
        with self.assertRaisesRegex(RpcError, "after 0.2 s; .* emberline.downloadTimeout"):
            self.fetch(self.server.url + "/wait", timeout=0.2)

    def test_cancelling_closes_the_connection(self) -> None:
        url = self.server.url + "/wait"
        request = self.daemon.start("profile/open", sources=[url], timeout=10 * PATIENCE)
        self.assertTrue(self.server.asked.wait(PATIENCE))
        self.daemon.notify("$/cancelRequest", id=request)
        with self.assertRaises(RpcError) as caught:
            self.daemon.result(request)
        self.assertEqual(caught.exception.code, CANCELLED)
        self.assertTrue(self.server.left.wait(PATIENCE))

    def test_the_part_that_a_killed_daemon_leaves_is_hidden_and_later_removed(self) -> None:
        self.daemon.start("profile/open", sources=[self.server.url + "/stall"], workDoneToken="t")
        while "downloaded" not in str(self.daemon.wait_for(method="$/progress")):
            pass
        self.daemon.process.kill()
        self.daemon.process.wait()
        (part,) = self.downloads()
        self.assertTrue(part.name.startswith("."))
        self.daemon = self.start_daemon()
        # Another daemon could still be writing a recent one.
        self.assert_downloads(self.server.url + "/whole")
        self.assertTrue(part.exists())
        os.utime(part, (0, 0))
        self.assert_downloads(self.server.url + "/whole")
        self.assertFalse(part.exists())

    def test_a_password_reaches_only_its_server_and_no_message(self) -> None:
        other = self.enterContext(FaultyServer())
        self.server.replies["/away"] = reply("302 Found", b"", f"Location: {other.url}/refused")
        with self.assertRaisesRegex(RpcError, "503") as caught:
            self.fetch(f"http://ann:s%40cret@127.0.0.1:{self.server.port}/away")
        self.assertIn(base64.b64encode(b"ann:s@cret").decode(), self.server.requests[0])
        self.assertNotIn("Authorization", other.requests[0])
        self.assertNotIn("cret", str(caught.exception))

    def test_a_proxy_is_asked_for_the_whole_url(self) -> None:
        self.daemon = self.start_daemon(http_proxy=f"http://u:p@127.0.0.1:{self.server.port}")
        self.assert_downloads("http://profiles.test/whole")
        self.assertIn("Proxy-Authorization: Basic dTpw\r\n", self.server.requests[0])


class TlsTest(UrlTest):
    def certify(self, names: str) -> tuple[ssl.SSLContext, str]:
        certificate, key = self.folder / "certificate.pem", self.folder / "key.pem"
        request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test".split()
        files = ["-out", certificate, "-keyout", key]
        run(find_tool("openssl"), *request, "-addext", f"subjectAltName={names}", *files)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, key)
        return context, str(certificate)

    def test_an_unknown_certificate_needs_insecure(self) -> None:
        server = self.enterContext(FaultyServer(self.certify("IP:127.0.0.1")[0]))
        with self.assertRaisesRegex(RpcError, "certificate is not trusted"):
            self.fetch(server.url + "/whole")
        self.assertEqual(server.requests, [])
        self.assert_downloads(f"https+insecure://127.0.0.1:{server.port}/whole")

    def test_a_trusted_certificate_must_be_for_the_host(self) -> None:
        for names, good, bad in [
            ("DNS:localhost", "localhost", "127.0.0.1"),
            ("IP:127.0.0.1", "127.0.0.1", "localhost"),
        ]:
            context, certificate = self.certify(names)
            server = self.enterContext(FaultyServer(context))
            self.daemon = self.start_daemon(SSL_CERT_FILE=certificate)
            self.assert_downloads(f"https://{good}:{server.port}/chunked")
            with self.assertRaisesRegex(RpcError, "certificate is not trusted .*(match|name)"):
                self.fetch(f"https://{bad}:{server.port}/whole")

    def test_tls_is_not_given_up(self) -> None:
        plain = self.enterContext(FaultyServer())
        server = self.enterContext(FaultyServer(self.certify("IP:127.0.0.1")[0]))
        server.replies["/down"] = reply("302 Found", b"", f"Location: {plain.url}/whole")
        with self.assertRaisesRegex(RpcError, "not encrypted"):
            self.fetch(f"https+insecure://127.0.0.1:{server.port}/down")
        with self.assertRaisesRegex(RpcError, "handshake failed"):
            self.fetch(f"https://127.0.0.1:{plain.port}/whole")

    def test_a_proxy_tunnels(self) -> None:
        proxy = self.enterContext(FaultyServer())
        proxy.tunnel, certificate = self.certify("DNS:profiles.test")
        self.daemon = self.start_daemon(https_proxy=proxy.url, SSL_CERT_FILE=certificate)
        self.assert_downloads("https://profiles.test/whole")
        self.assertIn("CONNECT profiles.test:443 ", proxy.requests[0])


class GoServerTest(UrlTest):
    @classmethod
    def setUpClass(cls) -> None:
        program = Path(cls.enterClassContext(tempfile.TemporaryDirectory())) / "server"
        source = Path(__file__).with_name("pprof_server.go")
        env = os.environ | {"CGO_ENABLED": "0"}
        run(find_tool("go"), "build", "-o", program, source, env=env, timeout=5 * PATIENCE)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        server = cls.enterClassContext(subprocess.Popen([program], **pipes))
        cls.host = server.stdout.readline().strip()
        cls.base = f"http://{cls.host}/debug/pprof/"

    def totals(self, opened: Json, **view: object) -> dict[str, int]:
        rows = self.daemon.call("view/top", profile=opened["profile"], view=view)["rows"]
        return {row["name"]: row["total"] for row in rows}

    def test_a_bare_host_gives_a_cpu_profile_with_progress(self) -> None:
        opened = self.fetch(self.host, seconds=1, timeout=PATIENCE, workDoneToken="t")
        self.assertIn("main.spin", self.totals(opened))
        progress = [m["params"]["value"] for m in self.daemon.unread if m["method"] == "$/progress"]
        self.assertTrue(any("of 1 s" in step.get("message", "") for step in progress), progress)
        self.assertEqual(self.totals(self.fetch(opened["sources"][0])), self.totals(opened))

    def test_text_and_protobuf_agree(self) -> None:
        for query in ["", "?debug=1"]:
            with self.subTest(query):
                heap = self.totals(self.fetch(self.base + "heap" + query))
                self.assertEqual(heap["main.allocate"] >> 20, 8)
                goroutines = self.fetch(self.base + "goroutine" + query)
                self.assertEqual(self.totals(goroutines, tagFocus="user=ann")["main.nap"], 1)
                self.assertNotIn("main.nap", self.totals(goroutines, noInlines=True))

    def test_the_servers_own_words_are_shown(self) -> None:
        for path, message in [
            ("nothing", "404 Not Found: Unknown profile"),
            ("heap?seconds=x", '400 Bad Request: invalid value for "seconds"'),
            ("", "it is a web page"),
            ("goroutine?debug=2", "Go traceback"),
        ]:
            with self.subTest(path), self.assertRaisesRegex(RpcError, message):
                self.fetch(self.base + path)
