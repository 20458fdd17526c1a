"""Where a click on a function leads, and where its lens stands."""

import shutil
import tempfile
from pathlib import Path

from support import TESTDATA, Daemon, RpcError, emberline
from source_support import WALK, SourceCase

MAIN = """\
#include "vec.h"

static double shadow(Vec p) {
  return std::min(1.0, length(p));
}

double trace(Vec p) {
  p = p + p;
  return shadow(p);
}

int histogram(Row row) {
  return ++bins[row];
}

namespace other {
int histogram(Row row) { return 0; }
}
"""
VEC = "struct Vec {\n  Vec operator+(Vec o) { return {x + o.x}; }\n  void sort() {}\n};\n"


def perf_script(samples):
    """Each sample is a count and its frames, leaf first, as `NAME FILE:LINE`."""
    text = ""
    for count, frames in samples:
        text += count * (
            "app 1 1.0: 1 cycles:\n"
            + "".join("\t 1a {}+0x1 (/b/app)\n  {}\n".format(*frame.split(" ")) for frame in frames)
            + "\n"
        )
    return text


class JumpCase(SourceCase):
    def jump(self, name):
        place = self.ask("source/locate", pivot=self.key(name))
        return f"{place.get('uri', '').rpartition('/')[2]}:{place['line']}"

    def lenses(self, file):
        lenses = self.daemon.call("textDocument/codeLens", textDocument={"uri": file.as_uri()})
        return {lens["range"]["start"]["line"] + 1: lens["command"]["title"] for lens in lenses}


class HottestLine(JumpCase):
    def test_the_largest_total_wins_over_self_cost(self):
        self.open("main (lib/walk.py:2);walk (lib/walk.py:6) 6\nmain (lib/walk.py:3) 5\n")
        self.assertEqual(self.jump("main"), "walk.py:2")

    def test_only_the_clicked_path_counts(self):
        self.write("lib/walk.py", WALK.replace("    step()\n\n", "    step()\n    turn()\n"))
        self.open(
            "main (lib/walk.py:2);walk (lib/walk.py:6) 6\n"
            "main (lib/walk.py:3);rest (lib/walk.py:9);walk (lib/walk.py:7) 1\n"
        )
        path = [self.key(name) for name in ("main", "rest", "walk")]
        self.assertEqual(self.ask("source/locate", path=path)["line"], 7)
        self.assertEqual(self.jump("walk"), "walk.py:6")

    def test_in_a_comparison_the_largest_change_wins(self):
        base = self.write("base.folded", "main (lib/walk.py:2) 50\nmain (lib/walk.py:3) 9\n")
        self.open("main (lib/walk.py:2) 51\nmain (lib/walk.py:3) 1\n", base=[str(base)])
        self.assertEqual(self.jump("main"), "walk.py:3")

    def test_one_stray_line_far_away_leaves_its_function_in_place(self):
        lines = [(2, 5), (3, 2), (837, 1)]
        self.open("".join(f"main (lib/walk.py:{line}) {count}\n" for line, count in lines))
        self.assertEqual((self.jump("main"), self.cells()), ("walk.py:2", {2: "62.5%", 3: "25.0%"}))

    def test_a_labels_frame_has_no_file_to_locate(self):
        self.profile = self.daemon.open(TESTDATA / "go-search/before.cpu.pb.gz")
        view = {"tagRoot": ["phase"]}
        rows = self.ask("view/top", view=view, limit=1000)["rows"]
        key = next(row["key"] for row in rows if row["name"] == "query")
        place = self.ask("source/locate", view=view, pivot=key)
        self.assertEqual((place.get("recorded"), "a label" in place["reason"]), (None, True))

    def test_a_lambda_whose_start_is_unknown_gets_no_lens(self):
        self.open("main (lib/walk.py:2);<lambda> (lib/walk.py:2) 1\n")
        self.assertEqual(list(self.lenses(self.source).values()), ["main: 1 (100%) total · 0 self"])

    def test_a_functions_last_line_reveals_it(self):
        main = self.write("main.cc", MAIN)
        self.open("trace (main.cc:8) 1\n")
        paths = [
            self.daemon.call("annotations/callPath", uri=main.as_uri(), line=line)["path"]
            for line in (6, 7, 10, 11)
        ]
        self.assertEqual(paths, [[], [self.key("trace")], [self.key("trace")], []])


class InlinedByPerf(JumpCase):
    """perf prints the innermost inlined line under the name of the outer function."""

    def setUp(self):
        super().setUp()
        self.main, self.vec = self.write("main.cc", MAIN), self.write("vec.h", VEC)
        library = "/usr/include/c++/12/bits/stl.h"
        samples = [
            (5, [f"shadow {library}:236", "trace /b/main.cc:9"]),
            (1, ["shadow /b/main.cc:4", "trace /b/main.cc:9"]),
            (20, ["trace /b/vec.h:2"]),
            (3, [f"histogram {library}:80"]),
            (1, [f"std::sort {library}:90"]),
        ]
        self.open(perf_script(samples), "perf.txt")

    def test_a_function_opens_its_own_file(self):
        self.assertEqual([self.jump("shadow"), self.jump("trace")], ["main.cc:4", "main.cc:9"])

    def test_a_function_with_no_line_of_its_own_opens_its_declaration(self):
        self.assertEqual(self.jump("histogram"), "main.cc:12")
        reason = self.ask("source/locate", pivot=self.key("histogram"))["reason"]
        self.assertIn("inlined from other files", reason)

    def test_a_librarys_function_is_not_taken_for_a_namesake(self):
        self.assertEqual(self.jump("std::sort"), ":90")

    def test_lenses_are_on_declarations_only(self):
        names = {line: title.partition(":")[0] for line, title in self.lenses(self.main).items()}
        self.assertEqual(names, {3: "shadow", 7: "trace", 12: "histogram"})
        self.assertEqual(self.lenses(self.vec), {})


class InlinedByV8(JumpCase):
    def test_a_lens_tells_of_the_cost_that_went_to_callers(self):
        folder = TESTDATA / "node-ts"
        self.daemon = self.enterContext(Daemon(folder))
        self.daemon.open(folder / "main.cpuprofile")
        self.assertIn(
            "sumRange: 12.4 ms (0.97%) total · 12.4 ms (0.97%) self"
            " · 992 ms (77.7%) more where it was inlined",
            self.lenses(folder / "src/formula.ts").values(),
        )


class ScriptsFarFromTheProfile(JumpCase):
    """The profile is alone in its folder, and the scripts are not where it says."""

    def setUp(self):
        super().setUp()
        self.elsewhere = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.recording = shutil.copy(TESTDATA / "node-ts/main-noinline.cpuprofile", self.elsewhere)

    def copy_project(self, to):
        return shutil.copytree(TESTDATA / "node-ts", to, ignore=shutil.ignore_patterns("*profile"))

    def test_a_script_in_the_workspace_leads_to_its_sources(self):
        self.copy_project(self.folder / "apps/sheets")
        self.profile = self.daemon.open(Path(self.recording))
        self.assertEqual(self.jump("sumRange"), "formula.ts:15")
        listing = emberline("list", "sumRange", self.recording, cwd=self.folder).stdout
        self.assertIn("src/formula.ts", listing)

    def test_a_script_that_the_user_locates_leads_to_its_sources(self):
        project = self.copy_project(self.elsewhere / "checkouts/sheets")
        self.profile = self.daemon.open(Path(self.recording))
        recorded = self.ask("source/locate", pivot=self.key("sumRange"))["recorded"]
        self.assertEqual(recorded, "/home/dev/sheetcalc/dist/formula.js")

        script = (project / "dist/formula.js").as_uri()
        mapping = self.daemon.call("source/inferMapping", recorded=recorded, uri=script)
        self.configure(pathMappings=[mapping])
        self.daemon.wait_for(method="profile/changed")
        self.assertEqual(self.jump("sumRange"), "formula.ts:15")

        self.configure(pathMappings=[])
        self.daemon.wait_for(method="profile/changed")
        self.assertEqual(
            self.ask("source/locate", pivot=self.key("sumRange"))["recorded"], recorded
        )


class Naming(JumpCase):
    def test_a_hover_tells_profiles_of_one_name_apart(self):
        self.open(name="old/cpu.folded")
        self.assertIn("**Line 2** in cpu.folded\n", self.hover(2))
        self.open(name="new/cpu.folded")
        self.assertIn("**Line 2** in new/cpu.folded\n", self.hover(2))

    def test_a_listing_does_not_ask_for_code_that_is_in_no_file(self):
        profile = self.write("cpu.folded", "load (<frozen importlib._bootstrap>:3) 1\n")
        self.assertIn("This code is not in a file", emberline("list", "load", profile).stdout)


class Locating(JumpCase):
    def test_the_file_that_a_script_was_compiled_from_is_refused(self):
        source = self.write("src/main.ts", "")
        with self.assertRaisesRegex(RpcError, "Choose the compiled main.js"):
            self.daemon.call("source/inferMapping", recorded="/b/main.js", uri=source.as_uri())

    def test_missing_files_say_which_are_libraries(self):
        self.open("f (/b/app/own.c:1);g (/usr/include/c++/12/gone.h:1) 1\n")
        files = self.ask("source/missingFiles")["files"]
        self.assertEqual([file["library"] for file in files], [False, True])

    def test_another_programs_profile_does_not_take_files_of_the_same_name(self):
        other = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        (other / "lib").mkdir()
        (other / "lib/walk.py").write_text(
            "def main():\n  hop()\ndef hop():\n  1\ndef skip():\n  2"
        )
        for functions, folder in [("hop skip", other), ("walk rest", self.folder)]:
            stacks = [
                f"main (lib/walk.py:2);{name} (lib/walk.py:4) 1" for name in functions.split()
            ]
            (other / "cpu.folded").write_text("\n".join(stacks) + "\n")
            self.profile = self.daemon.open(other / "cpu.folded")
            uri = self.ask("source/locate", pivot=self.key("main"))["uri"]
            self.assertEqual(uri, (folder / "lib/walk.py").as_uri())
