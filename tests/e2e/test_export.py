"""Has other programs read each export. speedscope's turn is in the extension's browser tests."""

import json
import os
import random
import re
import shutil
import tempfile
import unittest
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

from pprof_file import EXACT, RandomProgram, top_rows
from support import TESTDATA, Daemon, Json, RpcError, emberline, find_tool, pprof, run

BEFORE = TESTDATA / "go-search/before.cpu.pb.gz"
AFTER = TESTDATA / "go-search/after.cpu.pb.gz"
HEAP = TESTDATA / "go-search/before.heap.pb.gz"
ALWAYS_WRITTEN = ["pprof", "topproto", "folded", "speedscope", "callgrind", "dot", "svg"]
ODD_NAMES = [
    "</script><img src=x onerror=a(1)>",
    'say "hi" \\N &lt; \\',
    "(1) a;b 2",
    "<module>",
    "]]>日本語",
    "two\nlines\x00\x1b",
]
SVG = "{http://www.w3.org/2000/svg}"


def printable(name: str) -> str:
    return re.sub("[\x00-\x1f]", lambda found: f"\\x{ord(found[0]):02x}", name)


class Page(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.tags: set[str] = set()
        self.text = ""
        self.feed(path.read_text())

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.tags.add(tag)

    def handle_data(self, data: str) -> None:
        self.text += data


class ExportTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.daemon = self.enterContext(Daemon(TESTDATA / "go-search"))

    def export(self, profile: int, format: str, name: object = "", **params: object) -> Path:
        output = self.folder / str(name or format)
        self.daemon.call(
            "view/export", profile=profile, format=format, output=str(output), **params
        )
        return output

    def table(self, profile: int, **view: object) -> dict[str, tuple[int, int]]:
        rows = self.daemon.call(
            "view/top", profile=profile, view=view | {"granularity": "functions"}
        )
        return {row["name"]: (row["self"], row["total"]) for row in rows["rows"]}

    def random_profile(self, name: str = "random.pb", **program: object) -> Path:
        code = RandomProgram(random.Random(1), **program)
        code.drop_frames = ""
        return code.record(self.folder / name)


class PprofTest(ExportTest):
    def test_pprof_gives_the_same_top(self) -> None:
        generated = self.random_profile()
        cases: list[tuple[list[str], Path, Json, Json]] = [
            ([], BEFORE, {}, {}),
            (["-sample_index=alloc_space"], HEAP, {}, {"metric": "alloc_space"}),
            ([f"-diff_base={BEFORE}"], AFTER, {"base": [str(BEFORE)]}, {}),
            ([f"-base={BEFORE}"], AFTER, {"base": [str(BEFORE)], "baseMode": "subtract"}, {}),
            (
                ["-hide=^[ab]$", "-tagfocus=1kb:"],
                generated,
                {},
                {"hide": "^[ab]$", "tagFocus": "1kb:"},
            ),
            (
                ["-tagroot=user", "-noinlines"],
                generated,
                {},
                {"tagRoot": ["user"], "noInlines": True},
            ),
        ]
        for flags, source, opening, view in cases:
            with self.subTest(flags):
                exported = self.export(self.daemon.open(source, **opening), "pprof", view=view)
                expected = pprof(
                    "-top", "-addresses", "-relative_percentages", *EXACT, *flags, source
                )
                found = pprof("-top", "-addresses", *EXACT, exported)
                self.assertGreater(len(top_rows(expected.stdout)), 10)
                self.assertEqual(
                    found.stdout.split("Showing")[1], expected.stdout.split("Showing")[1]
                )

    def test_labels_mappings_and_metadata_are_kept(self) -> None:
        source = self.random_profile()
        exported = self.export(self.daemon.open(source), "pprof")
        for report in [["-tags"], ["-comments"], ["-top", "-sample_index=samples"]]:
            self.assertEqual(
                pprof(*report, *EXACT, exported).stdout, pprof(*report, *EXACT, source).stdout
            )
        raw = [pprof("-raw", *EXACT, path).stdout for path in (source, exported)]
        self.assertEqual(*[text.split("Samples:")[0] + text.split("Mappings")[1] for text in raw])

    def test_a_diff_stays_a_diff(self) -> None:
        diff = self.daemon.open(AFTER, base=[str(BEFORE)])
        for format in ["pprof", "folded"]:
            again = self.daemon.open(self.export(diff, format))
            self.assertTrue(self.daemon.call("profile/info", profile=again)["comparison"])
            self.assertEqual(*[sorted(self.table(side).values()) for side in (again, diff)])

    def test_pprof_does_not_erase_a_name_in_brackets(self) -> None:
        exported = self.export(self.daemon.open(self.random_profile(names=ODD_NAMES)), "pprof")
        self.assertIn("  <module>", pprof("-top", exported).stdout)

    def test_topproto_has_the_rows_of_pprofs(self) -> None:
        theirs = self.folder / "theirs"
        pprof("-topproto", "-symbolize=none", "-unit=ns", f"-output={theirs}", BEFORE)
        ours = self.export(self.daemon.open(BEFORE), "topproto", view={"granularity": "functions"})
        for metric in ["-sample_index=flat", "-sample_index=cum"]:
            rows = [top_rows(pprof("-top", metric, *EXACT, path).stdout) for path in (ours, theirs)]
            self.assertGreater(len(rows[1]), 10)
            self.assertEqual(*rows)


class OtherReadersTest(ExportTest):
    def test_our_own_readers_give_the_same_table(self) -> None:
        profile = self.daemon.open(BEFORE)
        for format in ["folded", "speedscope"]:
            with self.subTest(format):
                self.assertEqual(
                    self.table(self.daemon.open(self.export(profile, format))), self.table(profile)
                )

    def test_callgrind_annotate(self) -> None:
        profile = self.daemon.open(BEFORE)
        exported = self.export(profile, "callgrind")

        def costs(*flags: str) -> dict[str, int]:
            done = run(
                find_tool("callgrind_annotate"), "--threshold=100", "--auto=no", *flags, exported
            )
            self.assertEqual(done.stderr, "")
            rows = re.findall(r"^ *([\d,]+) \(.*?%\)  \S+?:(.*) \[.*\]$", done.stdout, re.MULTILINE)
            return {name: int(cost.replace(",", "")) for cost, name in rows}

        table = self.table(profile)
        self.assertEqual(costs(), {name: own for name, (own, _) in table.items() if own})
        inclusive = costs("--inclusive=yes")
        for name in ["main.main", "main.rank", "example.com/search/index.(*Index).Add"]:
            self.assertEqual(inclusive[name], table[name][1])

    def test_dot_draws_the_graph(self) -> None:
        profile = self.daemon.open(BEFORE)
        for options in [{"nodeCount": 15}, {"nodeCount": 15, "callTree": True}]:
            graph = self.daemon.call("view/graph", profile=profile, **options)
            drawn = run(find_tool("dot"), "-Tjson0", self.export(profile, "dot", **options))
            self.assertEqual(drawn.stderr, "")
            layout = json.loads(drawn.stdout)
            self.assertEqual(len(layout["edges"]), len(graph["edges"]))
            tooltips = [node["tooltip"] for node in layout["objects"]]
            self.assertEqual(
                tooltips, [f"{node['name']} {node['file']}" for node in graph["nodes"]]
            )

    def test_svg_boxes_are_as_wide_as_their_cost(self) -> None:
        source = self.folder / "a.folded"
        source.write_text("m;a 3\nm;b 1\n")
        picture = ElementTree.parse(self.export(self.daemon.open(source), "svg", width=420))
        boxes = {box[0].text: box[1].attrib for box in picture.iter(SVG + "g")}
        self.assertEqual(boxes["a\ntotal 3 (75.00%)\nself 3 (75.00%)"]["width"], "299.00")
        self.assertEqual(boxes["b\ntotal 1 (25.00%)\nself 1 (25.00%)"]["x"], "310.00")

    def test_names_stay_text(self) -> None:
        source = self.random_profile("<b>&.pb", names=ODD_NAMES, folder="<i>\n")
        profile = self.daemon.open(source)
        flame = ElementTree.parse(self.export(profile, "svg"))
        graph = ElementTree.fromstring(
            run(find_tool("dot"), "-Tsvg", self.export(profile, "dot")).stdout
        )
        listing = Page(self.export(profile, "weblist"))
        frames = json.loads(self.export(profile, "speedscope").read_text())["shared"]["frames"]
        annotated = run(
            find_tool("callgrind_annotate"), "--threshold=100", self.export(profile, "callgrind")
        )
        for name in ODD_NAMES:
            with self.subTest(name):
                self.assertIn(
                    printable(name), [t.text.split("\n")[0] for t in flame.iter(SVG + "title")]
                )
                self.assertIn(printable(name), [text.text for text in graph.iter(SVG + "text")])
                self.assertIn(printable(name), listing.text)
                self.assertIn(name, [frame["name"] for frame in frames])
                self.assertIn(":" + printable(name), annotated.stdout)
        self.assertFalse(listing.tags & {"script", "img", "i", "b", "module"})
        folded = self.table(self.daemon.open(self.export(profile, "folded")))
        del folded["(no stack)"]
        self.assertEqual(sorted(folded.values()), sorted(self.table(profile).values()))

    def test_an_empty_view_is_still_a_file(self) -> None:
        profile = self.daemon.open(BEFORE)
        for format in ALWAYS_WRITTEN:
            with self.subTest(format):
                exported = self.export(profile, format, view={"focus": "nothing is called this"})
                self.assertNotIn(b"main.main", exported.read_bytes())
                self.assertNotIn(b"nan", exported.read_bytes().replace(b"nanos", b""))


class ListingTest(ExportTest):
    def test_lines_have_their_source_and_costs(self) -> None:
        page = Page(self.export(self.daemon.open(BEFORE), "weblist", pattern="index.merge"))
        source = (TESTDATA / "go-search/src/index/sort.go").read_text().splitlines()
        self.assertIn(source[16], page.text)
        self.assertNotIn("main.rank", page.text)

    def test_no_file_outside_the_workspace_or_source_path_is_embedded(self) -> None:
        workspace, outside = self.folder / "workspace", self.folder / "outside"
        workspace.mkdir()
        outside.mkdir()
        (outside / "private.c").write_text("a private line\n")
        (workspace / "link.c").symlink_to(outside / "private.c")
        source = workspace / "a.folded"
        source.write_text(f"f ({outside}/private.c:1);g (../outside/private.c:1);h (link.c:1) 1\n")
        listing = ["export", "-format=weblist", source]
        self.assertNotIn("a private line", emberline(*listing, cwd=workspace).stdout)
        self.assertIn(
            "a private line", emberline(*listing, f"-source_path={outside}", cwd=workspace).stdout
        )


class OutputTest(ExportTest):
    def test_no_input_is_overwritten_by_any_name(self) -> None:
        source, base, other = (Path(shutil.copy(BEFORE, self.folder / name)) for name in "abc")
        (self.folder / "link").symlink_to(source)
        (self.folder / "here").symlink_to(self.folder)
        os.link(source, self.folder / "hard")
        self.daemon.open(other)
        profile = self.daemon.open(source, base=[str(base)])
        for name in ["a", "b", "c", "link", "hard", "here/a", f"../{self.folder.name}/a"]:
            with self.subTest(name), self.assertRaisesRegex(RpcError, "overwrite the input"):
                self.export(profile, "folded", name)
        with source.open("rb") as stdin:
            done = emberline(
                "export", "-format=folded", f"-output={source}", "-", stdin=stdin, check=False
            )
        self.assertIn("overwrite the input", done.stderr)
        self.assertEqual(
            {path.read_bytes() for path in (source, base, other)}, {BEFORE.read_bytes()}
        )

    def test_a_failure_leaves_the_old_file_and_no_other(self) -> None:
        profile = self.daemon.open(BEFORE)
        (self.folder / "svg").write_text("old")
        with self.assertRaisesRegex(RpcError, "width"):
            self.export(profile, "svg", width=1)
        with self.assertRaisesRegex(RpcError, "cannot write .*missing/a"):
            self.export(profile, "svg", "missing/a")
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["old"])

    def test_replacing_keeps_a_link_and_permissions(self) -> None:
        target = self.folder / "target"
        target.touch(mode=0o600)
        (self.folder / "link").symlink_to(target)
        self.assertTrue(self.export(self.daemon.open(BEFORE), "folded", "link").is_symlink())
        self.assertEqual(target.stat().st_mode & 0o777, 0o600)
        self.assertEqual(target.read_text(), emberline("export", "-format=folded", BEFORE).stdout)

    def test_the_daemon_writes_only_regular_files(self) -> None:
        profile = self.daemon.open(BEFORE)
        os.mkfifo(self.folder / "pipe")
        for output in ["", "-", self.folder / "pipe", self.folder]:
            with self.subTest(output), self.assertRaises(RpcError) as caught:
                self.daemon.call("view/export", profile=profile, format="svg", output=str(output))
            self.assertEqual(caught.exception.field, "output")
