"""Symbols and sources of a stripped program, from the real debuginfod and from servers with faults."""

import functools
import json
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import unittest
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import test_native
from support import BINARY, PATIENCE, Daemon, RpcError, find_tool, run
from test_native import CANCELLED, HOT_LINE, build, hottest, isolated

setUpModule = test_native.setUpModule
# debuginfod listens on every interface, so it runs in a network of its own. This waits until it has
# found the builds.
IS_READY = """
import sys, time, urllib.request
for address in sys.argv[1:]:
    while True:
        try:
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address)
            break
        except OSError:
            time.sleep(0.05)
"""


def build_id(binary):
    return re.search(r"Build ID: (\w+)", run(find_tool("readelf"), "-n", binary).stdout)[1]


@functools.cache
def shipped():
    """The folder of a build, and the profile of its stripped copy, which is gone."""
    built, ran = build(Path(tempfile.mkdtemp(dir=test_native.scratch))), test_native.folder("ran")
    for name in ("program", "libchurn.so"):
        run(find_tool("strip"), built / name, "-o", ran / name)
    perf = test_native.perf_record(ran, "--no-buildid-cache", "--buildid-all", "-g")
    profile = test_native.folder("alone") / "cpu.pb.gz"
    run(BINARY, "export", "--symbolize=none", "-o", profile, perf, env=isolated())
    shutil.rmtree(ran)
    return built, profile


class FetchTest(unittest.TestCase):
    launcher = ()

    def setUp(self):
        self.built, self.profile = shipped()
        self.cache, self.workspace = test_native.folder("cache"), test_native.folder("empty")
        self.env = isolated(DEBUGINFOD_CACHE_PATH=self.cache)

    def top(self, **env):
        done = run(
            *self.launcher,
            BINARY,
            "top",
            "--lines",
            "--json",
            self.profile,
            cwd=self.workspace,
            env=self.env | env,
        )
        return json.loads(done.stdout)

    def daemon(self):
        return self.enterContext(Daemon(self.workspace, launcher=self.launcher, env=self.env))


class RealServer(FetchTest):
    def setUp(self):
        super().setUp()
        serve = 'ip link set lo up && echo && exec "$0" -F -p 8002 -d :memory: -t 0 -g 0 -c 1 "$1"'
        command = [
            "unshare",
            "--map-root-user",
            "--net",
            "sh",
            "-c",
            serve,
            find_tool("debuginfod"),
            self.built,
        ]
        env = isolated(PATH=self.env["PATH"] + ":/usr/sbin")
        server = self.enterContext(
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=env)
        )
        self.addCleanup(server.kill)
        self.assertEqual(server.stdout.readline(), b"\n", "this system allows no network namespace")
        inside = ["nsenter", f"--target={server.pid}", "--user", "--net", "--preserve-credentials"]
        self.ids = [build_id(self.built / name) for name in ("program", "libchurn.so")]
        self.env["DEBUGINFOD_URLS"] = "http://127.0.0.1:8002"
        run(
            *inside,
            sys.executable,
            "-c",
            IS_READY,
            *[f"http://127.0.0.1:8002/buildid/{one}/debuginfo" for one in self.ids],
        )
        # In a mount namespace, the build's folder is empty for all but the server.
        hide = 'mount -t tmpfs none "$0" && exec "$@"'
        self.launcher = [*inside, "unshare", "--mount", "sh", "-c", hide, str(self.built)]

    def test_the_graph_comes_first_and_then_functions_lines_and_source(self):
        daemon = self.daemon()
        opened = daemon.call("profile/open", sources=[str(self.profile)])
        ask = functools.partial(daemon.call, profile=opened["profile"])
        self.assertEqual([Path(one).name for one in opened["missingBinaries"]], ["program"])
        self.assertEqual(list(self.cache.iterdir()), [])
        fetched = ask("symbols/fetch", workDoneToken="t")
        self.assertEqual((fetched["binaries"], fetched["warnings"]), (4, []))
        self.assertEqual(daemon.wait_for(method="profile/changed")["params"]["missingBinaries"], [])
        daemon.wait_for(method="source/changed")
        reports = [
            m["params"]["value"].get("message")
            for m in daemon.unread
            if m["method"] == "$/progress"
        ]
        self.assertIn("fetching the symbols of libchurn.so", reports)
        self.assertEqual(hottest(ask("view/top", view={"granularity": "lines"})), HOT_LINE)
        located = ask("source/locate", pivot=ask("view/top")["rows"][0]["key"])
        self.assertRegex(located["uri"], rf"/{self.ids[1]}/source-tree/.*/mix\.h$")
        self.assertEqual(located["line"], HOT_LINE[2])
        self.assertEqual(ask("symbols/fetch"), {"binaries": 0, "sources": 0, "warnings": []})

    def test_the_command_line_waits_and_shares_the_cache_with_the_usual_client(self):
        find = [*self.launcher, find_tool("debuginfod-find"), "debuginfo"]
        theirs = Path(run(*find, self.ids[0], env=self.env).stdout.strip())
        before = theirs.stat().st_ino
        listing = run(
            *self.launcher, BINARY, "list", "mix", self.profile, cwd=self.workspace, env=self.env
        ).stdout
        self.assertIn((self.built / "mix.h").read_text().splitlines()[HOT_LINE[2] - 1], listing)
        summary = run(*self.launcher, BINARY, self.profile, cwd=self.workspace, env=self.env).stdout
        self.assertIn("return x / divisor", summary)
        self.assertEqual(theirs.stat().st_ino, before)
        nobody = {"DEBUGINFOD_URLS": "http://127.0.0.1:1"}
        self.assertEqual(
            run(*find, self.ids[1], env=self.env | nobody).stdout.strip(),
            f"{self.cache}/{self.ids[1]}/debuginfo",
        )
        self.assertEqual(hottest(self.top(DEBUGINFOD_URLS="")), HOT_LINE)


class FaultyServers(FetchTest):
    def serve(self, reply):
        """`reply(path)` gives the status, the headers and the body. Returns the URL and the requests."""
        heard = []

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                heard.append((self.path, self.headers["X-Key"]))
                status, headers, body = reply(self.path)
                self.send_response(status)
                for name, value in {"Content-Length": len(body), **headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        server = self.enterContext(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        server.handle_error = lambda *_: None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        self.addCleanup(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}", heard

    def library(self, path):
        is_wanted = f"/{build_id(self.built / 'libchurn.so')}/" in path and "/source/" not in path
        return (200, {}, (self.built / "libchurn.so").read_bytes()) if is_wanted else (404, {}, b"")

    def cached(self):
        return [path for path in self.cache.rglob("*") if path.is_file() and path.stat().st_size]

    def test_a_miss_stands_for_a_while_and_nobody_is_asked_without_the_variable(self):
        url, heard = self.serve(lambda _: (404, {}, b""))
        self.top()
        self.assertEqual(list(self.cache.iterdir()), [])
        self.top(DEBUGINFOD_URLS=url)
        asked = len(heard)
        self.assertTrue(asked and all(path.startswith("/buildid/") for path, _ in heard))
        self.assertNotIn("debuginfod", str(self.top(DEBUGINFOD_URLS=url)["warnings"]))
        self.assertEqual(len(heard), asked)
        (self.cache / "cache_miss_s").write_text("0\n")
        self.top(DEBUGINFOD_URLS=url)
        self.assertEqual(len(heard), 2 * asked)

    def test_a_failing_server_is_named_once_and_headers_stay_with_the_listed_ones(self):
        store, at_store = self.serve(self.library)
        front, at_front = self.serve(lambda path: (302, {"Location": store + path}, b""))
        broken, at_broken = self.serve(lambda _: (503, {}, b"busy"))
        headers = self.workspace / "headers"
        headers.write_text("X-Key: k\r\n")
        top = self.top(
            DEBUGINFOD_URLS=f"{broken}  ima:ignore {front}/", DEBUGINFOD_HEADERS_FILE=str(headers)
        )
        self.assertEqual(hottest(top), HOT_LINE)
        self.assertIn(
            f"debuginfod at {broken}/: the server replied 503 Service Unavailable: busy",
            top["warnings"],
        )
        self.assertEqual(
            (len(at_broken), {key for _, key in at_front}, {key for _, key in at_store}),
            (1, {"k"}, {None}),
        )

    def test_a_wrong_or_cut_or_oversized_file_is_not_kept(self):
        other = Path(sys.executable).read_bytes()
        for reply, env, warning in [
            (lambda _: (200, {}, other), {}, "is not of the build that was asked for"),
            (lambda _: (200, {"Content-Length": 99}, b"x"), {}, "in the middle of its reply"),
            (self.library, {"DEBUGINFOD_MAXSIZE": "1000"}, "is larger than 1000B"),
        ]:
            with self.subTest(warning):
                self.assertIn(
                    warning, str(self.top(DEBUGINFOD_URLS=self.serve(reply)[0], **env)["warnings"])
                )
                self.assertEqual(self.cached(), [])

    def test_a_silent_server_holds_nothing_up_and_can_be_cancelled(self):
        silent = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        silent.settimeout(PATIENCE)
        self.env["DEBUGINFOD_URLS"] = f"http://127.0.0.1:{silent.getsockname()[1]}"
        daemon = self.daemon()
        profile = daemon.open(self.profile)
        request = daemon.start("symbols/fetch", profile=profile)
        with silent.accept()[0] as connection:
            self.assertTrue(daemon.call("view/top", profile=profile)["rows"])
            daemon.notify("$/cancelRequest", id=request)
            with self.assertRaises(RpcError) as refused:
                daemon.result(request)
            self.assertEqual(refused.exception.code, CANCELLED)
            while connection.recv(4096):
                pass
        self.assertEqual(list(self.cache.iterdir()), [])
        self.assertIn("sent nothing for 1 s", str(self.top(DEBUGINFOD_TIMEOUT="1")["warnings"]))
