"""From a profile to source files and back, through the daemon."""

import gzip
import shutil
from pathlib import Path
from typing import Any

from source_support import STACKS, WALK, SourceCase
from support import TESTDATA, Daemon, RpcError

EVERYWHERE = {"start": {"line": 0, "character": 0}, "end": {"line": 999, "character": 0}}


def message(*fields: tuple[int, int | bytes]) -> bytes:
    """Protobuf, for numbers and lengths under 128."""
    return b"".join(
        bytes([tag << 3, value])
        if isinstance(value, int)
        else bytes([tag << 3 | 2, len(value)]) + value
        for tag, value in fields
    )


def pprof_of_walk(start: int, costs: dict[int, int]) -> bytes:
    """One function, which starts on a line of lib/walk.py and has these costs by line."""
    return message(
        (1, message((1, 1), (2, 2))),
        *[(2, message((1, line), (2, cost))) for line, cost in costs.items()],
        *[(4, message((1, line), (4, message((1, 1), (2, line))))) for line in costs],
        (5, message((1, 1), (2, 3), (4, 4), (5, start))),
        *[(6, text) for text in (b"", b"samples", b"count", b"walk", b"lib/walk.py")],
    )


class LinesTest(SourceCase):
    def test_a_context_keeps_only_its_samples(self) -> None:
        self.open()
        self.assertEqual(self.totals(), {2: 6, 3: 4, 6: 9, 9: 4})
        self.assertEqual(
            self.totals(context={"path": [self.key("main"), self.key("rest")]}), {3: 4, 6: 3, 9: 4}
        )
        self.ask("annotations/set", context={"pivot": self.key("walk")})
        self.assertEqual(self.cells(), {2: "60.0%", 3: "30.0%", 6: "90.0%", 9: "30.0%"})
        # A filter takes the pivot away.
        self.ask("annotations/set", view={"ignore": "walk$"}, context={"pivot": 1})
        self.assertEqual(self.cells(), {3: "10.0%", 9: "10.0%"})

    def test_costs_and_jumps_follow_edits(self) -> None:
        self.open()
        self.daemon.notify(
            "textDocument/didOpen", textDocument={"uri": self.uri, "version": 1, "text": WALK}
        )
        changes = [
            {"range": {"start": at, "end": at}, "text": text}
            for at, text in [
                ({"line": 0, "character": 0}, "# 😀\n"),
                ({"line": 6, "character": 9}, "2"),
            ]
        ]
        document = {"uri": self.uri, "version": 2}
        self.daemon.notify("textDocument/didChange", textDocument=document, contentChanges=changes)
        reply = self.ask("source/lineCosts", uri=self.uri)
        self.assertEqual(reply["version"], 2)
        self.assertEqual(
            [(x["line"], x["stale"]) for x in reply["lines"]], [(3, 0), (4, 0), (7, 1), (10, 0)]
        )
        self.assertEqual(self.ask("source/locate", pivot=self.key("walk"))["line"], 7)

        # Closed without saving, and then another branch.
        self.daemon.notify("textDocument/didClose", textDocument=document)
        self.source.write_text("\n\n" + WALK.replace("    rest()\n", ""))
        self.assertEqual(self.totals(), {4: 6, 7: 9, 10: 4})

    def test_a_file_that_spells_no_name_is_taken_as_it_is_unless_it_is_too_short(self) -> None:
        self.open("f (/app/lib/walk.py:4) 1\n")
        self.assertEqual((self.totals(), self.annotations()["warnings"]), ({4: 1}, []))
        self.open("f (/app/lib/walk.py:10) 1\n")
        self.assertIn("past the end", self.annotations()["warnings"][0])

    def test_a_function_that_moved_between_runs_is_not_a_loss_and_a_gain(self) -> None:
        self.source.write_text("\n" * 4 + "def walk():\n" + "    step()\n" * 6)
        base = self.write("before.pb", pprof_of_walk(1, {2: 40, 3: 10}))
        self.open(pprof_of_walk(5, {6: 30, 7: 10}), "after.pb", base=[str(base)])
        self.assertEqual(self.cells(), {6: "≈-20.0%"})
        self.assertIn("The baseline was recorded from another version", self.hover(6))
        recorded = self.ask("source/lineCosts", uri=self.uri)["lines"]
        self.assertEqual(
            {(x["line"], x["uncertain"]) for x in recorded}, {(n, True) for n in (2, 3, 6, 7)}
        )

        # Both runs fit the text, and yet all cost has jumped.
        grown = pprof_of_walk(5, {10: 30, 11: 10})
        self.open(grown, "grown.pb", base=[str(self.folder / "after.pb")])
        self.assertEqual(self.cells()[6], "≈-75.0%")
        self.assertIn("may be one line that moved", self.hover(6))

    def test_a_tie_is_settled_by_one_answer(self) -> None:
        for name in ("a/x.py", "a/y.py", "b/x.py", "b/y.py"):
            self.write(name, "pass\n")
        self.open("f (/app/x.py:1);g (/app/y.py:1) 1\n")
        tie = self.ask("source/locate", pivot=self.key("f"))
        self.assertEqual((tie.get("uri"), len(tie["candidates"])), (None, 2))
        self.assertEqual(len(self.ask("source/missingFiles")["files"]), 2)
        mapping = self.daemon.call(
            "source/inferMapping", recorded=tie["recorded"], uri=tie["candidates"][1]
        )
        self.configure(pathMappings=[mapping])
        self.assertEqual(
            self.ask("source/locate", pivot=self.key("g"))["uri"], (self.folder / "b/y.py").as_uri()
        )

    def test_a_file_that_comes_later_is_found_when_it_is_opened(self) -> None:
        self.open("f (/app/late.py:1) 1\n")
        self.assertEqual(self.ask("source/ownFiles")["files"], [])
        uri = self.write("late.py", "pass\n").as_uri()
        self.daemon.notify(
            "textDocument/didOpen", textDocument={"uri": uri, "version": 1, "text": "pass\n"}
        )
        self.assertEqual(self.totals(uri=uri), {1: 1})

    def test_a_profile_from_elsewhere_finds_the_sources_beside_it(self) -> None:
        self.profile = self.daemon.open(TESTDATA / "go-search/before.cpu.pb.gz")
        self.assertEqual(
            self.totals(uri=(TESTDATA / "go-search/src/main.go").as_uri())[53], 3_850_000_000
        )

    def test_only_my_code_knows_the_workspace(self) -> None:
        self.open("main (/app/lib/walk.py:2);choice (/usr/lib/python3.11/random.py:5) 4\n")
        rows = self.ask("view/top", view={"onlyMyCode": True})["rows"]
        self.assertEqual([(row["name"], row["self"]) for row in rows], [("main", 4)])

    def test_hot_lines_and_call_paths(self) -> None:
        self.open()
        hot = self.daemon.call("annotations/hotLines", limit=2)["lines"]
        self.assertEqual(
            [(line["line"], line["code"]) for line in hot], [(6, "step()"), (9, "walk()")]
        )
        path = self.daemon.call("annotations/callPath", uri=self.uri, line=6)["path"]
        self.assertEqual(path, [self.key("main"), self.key("walk")])


class EditorTest(SourceCase):
    def hints(self) -> dict[int, str]:
        hints = self.daemon.call(
            "textDocument/inlayHint", textDocument={"uri": self.uri}, range=EVERYWHERE
        )
        return {hint["position"]["line"] + 1: hint["label"] for hint in hints}

    def command(self, name: str, *arguments: Any) -> Any:
        return self.daemon.call(
            "workspace/executeCommand", command=f"emberline.{name}", arguments=arguments
        )

    def test_options_open_a_profile_and_the_client_is_told(self) -> None:
        self.write("cpu.folded", STACKS)
        self.daemon = self.enterContext(Daemon(None))
        refresh = {"refreshSupport": True}
        self.daemon.call(
            "initialize",
            rootUri=self.folder.as_uri(),
            capabilities={"workspace": {"inlayHint": refresh, "codeLens": refresh}},
            initializationOptions={
                "profiles": ["cpu.folded"],
                "annotations": {"format": "value", "cost": "self"},
            },
        )
        self.daemon.notify("initialized")
        self.daemon.wait_for(method="workspace/inlayHint/refresh")
        self.daemon.wait_for(method="workspace/codeLens/refresh")
        self.assertEqual(self.hints(), {6: "9", 9: "1"})

    def test_commands_and_settings(self) -> None:
        self.assertEqual(self.hints(), {})
        self.command("open", self.write("cpu.folded", STACKS).name)
        self.configure(annotations={"threshold": 50})
        self.assertEqual(self.hints(), {2: "60.0%", 6: "90.0%"})
        with self.assertRaisesRegex(RpcError, "is not a regular expression"):
            self.command("setView", {"focus": "("})
        self.configure()
        self.command("setView", {"focus": "rest"})
        self.assertEqual(self.hints(), {3: "40.0%", 6: "30.0%", 9: "40.0%"})
        for name, count in [("toggleAnnotations", 0), ("toggleAnnotations", 3), ("close", 0)]:
            self.command(name)
            self.assertEqual(len(self.hints()), count)

    def test_a_lens_is_on_each_declaration(self) -> None:
        self.open()
        lenses = self.daemon.call("textDocument/codeLens", textDocument={"uri": self.uri})
        self.assertEqual(
            {lens["range"]["start"]["line"] + 1: lens["command"]["title"] for lens in lenses},
            {
                1: "main: 10 (100%) total · 0 self",
                5: "walk: 9 (90.0%) total · 9 (90.0%) self",
                8: "rest: 4 (40.0%) total · 1 (10.0%) self",
            },
        )

    def test_a_hover_links_to_callers_and_callees(self) -> None:
        self.open()
        self.assertIn(f"[main]({self.uri}#L3) | &emsp;4 (40.0%) |", self.hover(9))
        self.assertIn(f"[walk]({self.uri}#L5) | &emsp;3 (30.0%) |", self.hover(9))
        self.assertIsNone(self.hover(4))

    def test_markdown_from_a_profile_stays_text(self) -> None:
        self.open(
            "main (lib/walk.py:2);[x](command:q)|<b>`http://a.b (nowhere.py:1) 1\n",
            "*[y](z)*.folded",
        )
        self.assertIn(r"\[x\]\(command:q)\|\<b\>\`http\://a.b", self.hover(2))
        self.assertIn(r"\*\[y\]\(z)\*.folded", self.hover(2))


class ReloadTest(SourceCase):
    def test_a_new_revision_takes_new_baselines(self) -> None:
        self.open()
        self.assertEqual(self.totals()[2], 6)
        self.source.write_text("\n" + WALK)
        self.write("next", "main (/app/lib/walk.py:3) 7\n").replace(self.folder / "cpu.folded")
        self.assertEqual(self.daemon.wait_for(method="profile/changed")["params"]["revision"], 2)
        self.assertEqual(self.totals(), {3: 7})

    def test_a_file_that_is_cut_short_leaves_the_last_profile(self) -> None:
        whole = (TESTDATA / "go-search/after.cpu.pb.gz").read_bytes()
        path = Path(shutil.copy(TESTDATA / "go-search/before.cpu.pb.gz", self.folder))
        self.profile = self.daemon.open(path)
        for part in (b"", whole[: len(whole) // 2], whole[:-9], gzip.decompress(whole)[:-3]):
            path.write_bytes(part)
            self.daemon.wait_for(method="profile/reloadFailed")
        self.assertEqual(self.ask("profile/info")["revision"], 1)
        path.write_bytes(whole)
        self.assertEqual(self.daemon.wait_for(method="profile/changed")["params"]["revision"], 2)

    def test_a_file_is_not_read_while_it_is_being_written(self) -> None:
        self.open()
        other = self.daemon.open(self.write("other.folded", "f 1\n"))
        with open(self.folder / "cpu.folded", "w") as writer:
            print("main (/app/lib/walk.py:2) 1", file=writer, flush=True)
            # By the time that a later change has been noticed, this one would have been.
            self.write("other.folded", "f 22\n")
            self.assertEqual(
                self.daemon.wait_for(method="profile/changed")["params"]["profile"], other
            )
            print("main (/app/lib/walk.py:3) 2", file=writer)
        self.assertEqual(self.daemon.wait_for(method="profile/changed")["params"]["revision"], 2)
        self.assertEqual(self.totals(), {2: 1, 3: 2})
