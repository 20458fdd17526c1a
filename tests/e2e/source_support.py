"""A workspace with one small Python file, for the tests of costs in the source."""

import tempfile
import unittest
from pathlib import Path
from typing import Any

from support import Daemon, Json

WALK = "def main():\n    walk()\n    rest()\n\ndef walk():\n    step()\n\ndef rest():\n    walk()\n"
STACKS = """\
main (/app/lib/walk.py:2);walk (/app/lib/walk.py:6) 6
main (/app/lib/walk.py:3);rest (/app/lib/walk.py:9);walk (/app/lib/walk.py:6) 3
main (/app/lib/walk.py:3);rest (/app/lib/walk.py:9) 1
"""


class SourceCase(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.source = self.write("lib/walk.py", WALK)
        self.uri = self.source.as_uri()
        self.daemon = self.enterContext(Daemon(self.folder))

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def open(self, stacks: str | bytes = STACKS, name: str = "cpu.folded", **params: Any) -> None:
        self.profile = self.daemon.open(self.write(name, stacks), **params)

    def ask(self, method: str, **params: Any) -> Any:
        return self.daemon.call(method, profile=self.profile, **params)

    def totals(self, **params: Any) -> dict[int, int]:
        lines = self.ask("source/lineCosts", **{"uri": self.uri} | params)["lines"]
        return {line["line"]: line["total"] for line in lines}

    def key(self, name: str) -> int:
        return next(row["key"] for row in self.ask("view/top")["rows"] if row["name"] == name)

    def annotations(self) -> Json:
        return self.daemon.call("annotations/file", uri=self.uri)

    def cells(self) -> dict[int, str]:
        return {cell["line"]: cell["text"] for cell in self.annotations()["cells"]}

    def hover(self, line: int) -> str | None:
        position = {"line": line - 1, "character": 0}
        hover = self.daemon.call(
            "textDocument/hover", textDocument={"uri": self.uri}, position=position
        )
        return hover and hover["contents"]["value"]

    def configure(self, **settings: Any) -> None:
        self.daemon.notify("workspace/didChangeConfiguration", settings={"emberline": settings})
