"""What the tests that drive the built program share."""

import json
import os
import queue
import shutil
import subprocess
import tempfile
import threading
import unittest
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

ROOT = Path(__file__).resolve().parents[2]
TESTDATA = ROOT / "testdata"
BINARY = Path(os.environ.get("EMBERLINE", ROOT / "build/bin/emberline")).resolve()
TOOLS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "emberline"
# Tests must not read or fill the user's own cache. Go keeps its own, which is slow to make again.
os.environ.setdefault("GOCACHE", str(TOOLS.parent / "go-build"))
CACHE = tempfile.TemporaryDirectory()
os.environ["XDG_CACHE_HOME"] = CACHE.name
# Nor must they ask the user's servers.
for variable in [
    n for n in os.environ if n.startswith(("DEBUGINFOD_", "PYROSCOPE_", "PROFILECLI_"))
]:
    del os.environ[variable]
# Such a daemon reports on its standard error, and its memory is mostly the sanitizer's.
IS_SANITIZED = "EMBERLINE_SANITIZED" in os.environ
# Then `BINARY` is a script that starts the Windows build under Wine.
IS_WINDOWS = "EMBERLINE_WINDOWS" in os.environ
posix_only = unittest.skipIf(IS_WINDOWS, "it needs signals, links or tools that Windows lacks")
PATIENCE = 120  # seconds; only a hang takes so long

Json = dict[str, Any]


def find_tool(name: str) -> str:
    """A program that scripts/setup installs. Without it a test is skipped, or in CI fails."""
    found = shutil.which(name, path=str(TOOLS / name / "bin")) or shutil.which(name)
    if found:
        return found
    problem = f"{name} is not installed; run scripts/setup test"
    raise RuntimeError(problem) if os.environ.get("CI") else unittest.SkipTest(problem)


def run(*command: object, check: bool = True, **options: Any) -> subprocess.CompletedProcess[str]:
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    options.setdefault("timeout", PATIENCE)
    done = subprocess.run(
        [str(word) for word in command], capture_output=True, text=True, **options
    )
    if check and done.returncode != 0:
        raise AssertionError(f"{command} exited with {done.returncode}: {done.stderr}")
    return done


def emberline(*arguments: object, **options: Any) -> subprocess.CompletedProcess[str]:
    return run(BINARY, *arguments, **options)


def pprof(*arguments: object, **options: Any) -> subprocess.CompletedProcess[str]:
    return run(find_tool("go"), "tool", "pprof", *arguments, **options)


class RpcError(Exception):
    def __init__(self, error: Json) -> None:
        super().__init__(error["message"])
        self.code: int = error["code"]
        self.field: str | None = error.get("data", {}).get("field")


class Daemon:
    """A client of `emberline serve`. With a workspace it initializes at once."""

    def __init__(
        self,
        workspace: Path | None = TESTDATA,
        *flags: str,
        launcher: Sequence[str] = (),
        **options: Any,
    ) -> None:
        self.process = subprocess.Popen(
            [*launcher, str(BINARY), "serve", *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if IS_SANITIZED else subprocess.DEVNULL,
            **options,
        )
        assert self.process.stdin and self.process.stdout
        self.input: IO[bytes] = self.process.stdin
        self.output: IO[bytes] = self.process.stdout
        self.last_id = 0
        self.last_reply_bytes = 0
        # Notifications, and replies that nobody has waited for yet.
        self.unread: list[Json] = []
        self._bodies: queue.Queue[bytes | None] = queue.Queue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        if workspace:
            folder = {"uri": workspace.resolve().as_uri(), "name": workspace.name}
            self.call("initialize", capabilities={}, workspaceFolders=[folder])
            self.notify("initialized")

    def __enter__(self) -> "Daemon":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        self._reader.join()
        self.input.close()
        self.output.close()

    def _read(self) -> None:
        while header := self.output.readline():
            self.output.readline()
            self._bodies.put(self.output.read(int(header.split(b":")[1])))
        self._bodies.put(None)

    def write(self, data: bytes) -> None:
        self.input.write(data)
        self.input.flush()

    def send(self, body: bytes | Json) -> None:
        data = body if isinstance(body, bytes) else json.dumps({"jsonrpc": "2.0", **body}).encode()
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(data), data))

    def receive(self) -> Json:
        body = self._bodies.get(timeout=PATIENCE)
        if body is None:
            raise EOFError("the daemon has exited")
        self.last_reply_bytes = len(body)
        return json.loads(body)

    def notify(self, method: str, **params: Any) -> None:
        self.send({"method": method, "params": params})

    def start(self, method: str, **params: Any) -> int:
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": params})
        return self.last_id

    def wait_for(self, **fields: Any) -> Json:
        """The first message that has these fields, such as `method="$/progress"`."""
        for message in self.unread:
            if all(message.get(key) == value for key, value in fields.items()):
                self.unread.remove(message)
                return message
        while True:
            message = self.receive()
            if all(message.get(key) == value for key, value in fields.items()):
                return message
            self.unread.append(message)

    def result(self, request: int) -> Any:
        reply = self.wait_for(id=request, method=None)
        if "error" in reply:
            raise RpcError(reply["error"])
        return reply["result"]

    def call(self, method: str, **params: Any) -> Any:
        return self.result(self.start(method, **params))

    def open(self, *sources: object, **params: Any) -> int:
        return self.call("profile/open", sources=[str(s) for s in sources], **params)["profile"]
