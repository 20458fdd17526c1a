"""Costs reach the right lines when the code is not what was recorded."""

import json
import os
import shutil

from history_support import FAR_AHEAD, PROGRAM, STACKS, TOTALS, HistoryCase, with_header
from support import RpcError, emberline

SCORE = PROGRAM[PROGRAM.index("def score") : PROGRAM.index("def lookup")]
HOT = "total += weight * lookup(item)"
FAST_PATH = """\
        if item in CACHE:
            total += CACHE[item]
            continue
        if not item:
            continue
"""
WITH_FAST_PATH = PROGRAM.replace("        weight =", FAST_PATH + "        weight =")


class Versions(HistoryCase):
    def test_the_recorded_version_is_found_and_named(self):
        self.commit(with_header(PROGRAM, 3))
        recorded = self.commit(PROGRAM, subject="Rank *items*")
        self.commit(
            with_header(PROGRAM, 7).replace("weight * lookup", "2 * weight * lookup"), FAR_AHEAD
        )
        self.open()
        totals = self.totals()
        self.assertEqual((totals.pop("total += 2 * weight * lookup(item)"), len(totals)), (70, 5))
        shown = self.annotations()
        self.assertEqual(shown["warnings"], [])
        self.assertEqual(shown["versions"][0]["commit"], recorded)
        # No sample ends on the edited line, so none of the file's cost is on it.
        self.assertEqual(shown["status"], f"from commit {recorded[:7]}")
        self.write(with_header(PROGRAM, 7).replace("% 97", "% 101"))
        self.assertEqual(self.annotations()["status"], f"from commit {recorded[:7]} (70% changed)")
        hover = self.daemon.call(
            "textDocument/hover",
            textDocument={"uri": self.file.as_uri()},
            position={"line": 11, "character": 0},
        )
        self.assertRegex(
            hover["contents"]["value"], r'"Rank \\\*items\\\*"\). Of this file.s cost, 70%'
        )

    def test_nothing_is_said_to_be_off_when_nothing_moved(self):
        self.commit(with_header(PROGRAM, 3))
        self.commit(PROGRAM, FAR_AHEAD)
        os.utime(self.file, (4e9, 4e9))
        self.open()
        shown = self.annotations()
        self.assertEqual((shown["warnings"], shown["status"], self.totals()), ([], "", TOTALS))

    def test_a_version_on_another_branch_or_in_a_stash(self):
        self.commit(with_header(PROGRAM, 3))
        self.write(PROGRAM)
        self.git("stash")
        self.open()
        self.assertEqual(self.totals(), TOTALS)

    def test_versions_that_fit_equally_well_are_told_apart_by_date_and_doubted(self):
        stacks = [(["return score(cleaned)", "total = 0"], 5)]
        self.commit(PROGRAM)
        self.commit(
            PROGRAM.replace("    total = 0", "    count = len(items)\n    total = 0"), FAR_AHEAD
        )
        os.utime(self.file, (4e9, 4e9))
        self.open(self.record(stacks=stacks))
        self.assertEqual(self.totals(), {"return score(cleaned)": 5, "≈total = 0": 5})
        self.assertIn("equally well", self.annotations()["warnings"][0])

    def test_a_file_that_shows_an_old_build_gives_the_date_for_the_others(self):
        helper = "def tidy(item):\n    item.strip()\n    return item\n"
        tidy = self.write(helper, "app/tidy.py")
        built = self.commit(PROGRAM)
        self.write(helper.replace("    item.s", "    check = 1\n    item.s"), "app/tidy.py")
        self.commit(with_header(PROGRAM, 3), "2021-03-01T12:00:00Z")
        profile = self.record()
        profile.write_text(profile.read_text() + "tidy (/build/app/tidy.py:2) 4\n")
        for _ in ["searched", "kept"]:
            self.open(profile)
            self.assertEqual(self.totals(tidy), {"item.strip()": 4})
            self.assertEqual(self.annotations(tidy)["versions"][0]["commit"], built)

    def test_the_commit_that_is_named_is_not_younger_than_the_recording(self):
        recorded = self.commit(PROGRAM)
        self.write("", "later.txt")
        self.commit(date=FAR_AHEAD)
        self.open()
        self.assertEqual(self.line_costs()["versions"][0]["commit"], recorded)

    def test_lines_added_within_a_function_show_by_its_later_calls(self):
        text = "def run():\n    one()\n    x = 1\n    two()\n    y = 2\n    three()\n    z = 3\n"
        self.write(text.replace("    x = 1", "    w = 0\n    x = 1"))
        profile = self.home / "cpu.folded"
        calls = {2: "one", 4: "two", 6: "three"}
        profile.write_text(
            "".join(f"run (app/rank.py:{n});{name} 1\n" for n, name in calls.items())
        )
        self.open(profile)
        self.assertNotIn("x = 1", str(self.totals()))
        self.assertIn("not in a Git repository", self.annotations()["warnings"][0])

    def test_without_a_history_lines_are_approximate_or_left_out(self):
        self.write(with_header(PROGRAM, 9))
        self.open()
        self.assertEqual(self.totals(), {"≈" + code: total for code, total in TOTALS.items()})
        self.assertEqual(self.annotations()["status"], "approximate lines")

        shutil.rmtree(self.home / "cache", ignore_errors=True)
        self.write(PROGRAM.replace(SCORE, "def score(items):\n    # Nothing.\n\n\n\n\n\n\n"))
        self.open()
        self.assertEqual([code for code in self.totals() if "weight" in code or code == ""], [])
        self.assertIn(
            "No line costs are shown for lookup and score.", self.annotations()["warnings"][0]
        )

    def test_a_function_without_line_costs_keeps_its_lens_and_its_jump(self):
        self.write(PROGRAM.replace(SCORE, "def score(items): return 0\n" + "\n" * 7))
        self.open()
        lenses = self.daemon.call("textDocument/codeLens", textDocument={"uri": self.file.as_uri()})
        titles = {lens["range"]["start"]["line"] + 1: lens["command"]["title"] for lens in lenses}
        self.assertEqual(titles[15], "score: 90 (90.0%) total · 20 (20.0%) self")
        located = self.locate("score")
        self.assertEqual(self.code_at(located), ("rank.py", "def score(items): return 0"))
        self.assertIn("the line is not known", located["reason"])

    def test_code_that_was_compiled_in_memory_gets_no_line_costs(self):
        file = self.write("interface A {\n  a: 1;\n}\n\nfunction hot() {\n  spin();\n}\n", "hot.ts")
        frame = {"functionName": "hot", "url": file.as_uri(), "lineNumber": 0, "columnNumber": 0}
        root = {"id": 1, "callFrame": {"functionName": "(root)"}, "children": [2]}
        hot = {"id": 2, "callFrame": frame, "positionTicks": [{"line": 2, "ticks": 2}]}
        times = {"startTime": 0, "endTime": 2, "samples": [2, 2], "timeDeltas": [0, 1]}
        (self.home / "cpu.cpuprofile").write_text(json.dumps({"nodes": [root, hot], **times}))
        self.open(self.home / "cpu.cpuprofile")
        self.assertEqual(self.totals(file), {})
        reply = self.daemon.call("profile/open", sources=[str(self.home / "cpu.cpuprofile")])
        self.assertIn("compiled in memory", reply["warnings"][0])


class NamedVersions(HistoryCase):
    """The profile fits both commits, which have other code on its one line."""

    def setUp(self):
        super().setUp()
        self.first = self.commit(PROGRAM)
        self.commit(PROGRAM.replace("    total = 0", "    count = len(items)\n    total = 0"))
        self.cpu = self.record(stacks=[(["total = 0"], 5)])

    def test_by_the_user(self):
        self.open(self.cpu, revision="HEAD~1")
        self.assertEqual(self.totals(), {"total = 0": 5})
        self.assertEqual(self.ask("source/setRevision", revision="")["revision"], "")
        self.assertEqual(self.totals(), {"count = len(items)": 5})
        self.assertEqual(self.ask("source/setRevision", revision="main^")["revision"], self.first)
        self.assertEqual(self.totals(), {"total = 0": 5})
        listed = emberline("list", "score", "--revision=HEAD~1", self.cpu, cwd=self.folder)
        self.assertRegex(listed.stdout, r"5 +5 +17:    total = 0")

    def test_a_mistyped_revision_is_an_error_and_never_an_option(self):
        self.open(self.cpu)
        for revision in ["nope", "--output=planted", "HEAD\nHEAD"]:
            with self.assertRaisesRegex(RpcError, "Git has no revision"):
                self.ask("source/setRevision", revision=revision)
        done = emberline("list", "score", "--revision=nope", self.cpu, cwd=self.folder, check=False)
        self.assertEqual((done.returncode, "--revision: Git has no" in done.stderr), (2, True))
        self.open(self.cpu, revision="nope")
        self.assertIn('The revision "nope" is not used', self.annotations()["warnings"][0])

    def test_by_a_comment_of_the_profile(self):
        named = self.home / "named.pb.gz"
        emberline("export", f"--add-comment=commit {self.first[:9]}", "-o", named, self.cpu)
        self.open(named)
        self.assertEqual(self.totals(), {"total = 0": 5})


class Edits(HistoryCase):
    """There is no repository, so only a kept text can tell."""

    def setUp(self):
        super().setUp()
        self.cpu = self.record()
        self.open(self.cpu)
        self.assertEqual(self.totals(), TOTALS)

    def test_an_edit_is_followed_after_a_restart_a_touch_and_a_renamed_folder(self):
        self.write(
            PROGRAM.replace("        total +=", "        a = 1\n        b = 2\n        total +=")
        )
        os.utime(self.cpu, (4e9, 4e9))
        self.daemon.wait_for(method="profile/changed")
        self.assertEqual(self.totals(), TOTALS)
        self.open(self.cpu)
        self.assertEqual(self.totals(), TOTALS)
        self.folder = self.folder.rename(self.home / "renamed")
        self.open(self.cpu)
        self.assertEqual(self.totals(self.folder / "app/rank.py"), TOTALS)

    def test_the_store_may_be_deleted_while_the_profile_is_open(self):
        shutil.rmtree(self.home / "cache")
        self.write(with_header(PROGRAM, 2))
        os.utime(self.cpu, (4e9, 4e9))
        self.daemon.wait_for(method="profile/changed")
        self.assertEqual(self.totals(), TOTALS)

    def test_a_renamed_file(self):
        renamed = self.file.rename(self.folder / "app/order.py")
        for _ in ["with the profile open", "after a restart"]:
            self.assertEqual(self.code_at(self.locate("lookup"))[0], "order.py")
            self.assertEqual(self.totals(renamed), TOTALS)
            self.assertEqual(self.ask("source/missingFiles")["files"], [])
            rows = self.ask("view/top", view={"onlyMyCode": True})["rows"]
            self.assertEqual(rows[0]["name"], "lookup")
            self.open(self.cpu)

    def test_a_document_whose_file_is_gone_does_not_take_the_costs(self):
        document = {"uri": (self.folder / "app/was.py").as_uri(), "version": 1, "text": PROGRAM}
        self.daemon.notify("textDocument/didOpen", textDocument=document)
        self.file.rename(self.folder / "app/order.py")
        self.assertEqual(self.code_at(self.locate("lookup"))[0], "order.py")

    def test_a_line_is_found_in_the_recorded_text(self):
        self.write(with_header(WITH_FAST_PATH, 2))
        asked = {"uri": self.annotations()["versions"][0]["uri"], "currentUri": self.file.as_uri()}
        lines = [
            self.daemon.call("source/recordedText", **asked, currentLine=n)["line"] for n in (6, 21)
        ]
        self.assertEqual(lines, [4, 18])

    def test_a_listing_says_where_its_function_has_moved_and_nothing_of_others(self):
        lookup = PROGRAM[PROGRAM.index("def lookup") :]
        self.write(PROGRAM.replace(lookup, ""))
        moved = self.write(lookup, "app/table.py")
        notes = {
            function["name"]: function["notes"][1:]
            for function in self.ask("view/list", pattern="lookup|clean")["functions"]
        }
        self.assertEqual(
            notes, {"clean": [], "lookup": [f"This code has moved to {moved}, whose lines follow."]}
        )

    def test_a_deleted_file_is_missing_and_has_its_recorded_text(self):
        self.file.unlink()
        self.assertEqual(len(self.ask("source/missingFiles")["files"]), 1)
        located = self.locate("lookup")
        self.assertEqual((located.get("uri"), located["recordedLine"]), (None, 24))
        uri = located["recordedUri"]
        self.assertEqual(self.daemon.call("source/recordedText", uri=uri)["text"], PROGRAM)
        cells = self.daemon.call("annotations/file", uri=uri)["cells"]
        self.assertEqual((cells[-1]["line"], cells[-1]["text"]), (24, "70.0%"))

    def test_a_function_that_is_moved_to_another_file(self):
        self.write(PROGRAM.replace(SCORE, ""))
        removed = self.line_costs()["removed"]
        self.assertEqual([(cost["line"], cost["total"]) for cost in removed], [(15, 90)])
        self.assertIn("recordedUri", self.locate("score"))

        other = self.write("import math\n\n\n" + SCORE, "app/scoring.py")
        self.assertEqual(self.code_at(self.locate("score")), ("scoring.py", HOT))
        self.assertEqual(self.totals() | self.totals(other), TOTALS)
        self.assertEqual((len(self.totals(other)), self.line_costs()["removed"]), (2, []))
        self.assertIn("moved to scoring.py", self.annotations()["notes"][-1])
        hot = self.daemon.call("annotations/hotLines")["lines"]
        self.assertEqual((hot[1]["uri"], hot[1]["self"]), (other.as_uri(), 20))
        self.open(self.cpu)
        self.assertEqual(len(self.totals(other)), 2)

    def test_a_twin_that_was_always_there_does_not_take_a_deleted_function(self):
        twin = self.write("import math\n\n\n" + SCORE, "app/twin.py")
        self.commit()
        self.write(PROGRAM.replace(SCORE, ""))
        self.assertEqual((self.totals(twin), len(self.line_costs()["removed"])), ({}, 1))


class Comparisons(HistoryCase):
    def setUp(self):
        super().setUp()
        self.commit(PROGRAM)
        self.before = self.record(name="before.folded")
        self.text = WITH_FAST_PATH.replace("        weight = math.sqrt(len(item))\n", "")
        self.write(self.text)
        stacks = [
            STACKS[0],
            (STACKS[2][0], 40),
            (["return score(cleaned)", "total += CACHE[item]"], 5),
        ]
        self.after = self.record(self.text, stacks, "after.folded")
        self.open(self.after, base=[str(self.before)])

    def test_each_run_is_followed_from_its_own_text(self):
        self.assertEqual(
            self.totals(),
            {
                "return score(cleaned)": -45,
                "total += CACHE[item]": 5,
                HOT: -30,
                "return hash(item) % 97": -30,
            },
        )
        costs = self.line_costs()
        self.assertEqual([cost["line"] for cost in costs["lines"] if cost["added"]], [19])
        self.assertEqual([(cost["line"], cost["self"]) for cost in costs["removed"]], [(18, -20)])
        self.assertEqual(self.annotations()["warnings"], [])

    def test_hints_lenses_and_jumps(self):
        whole = {"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}}
        document = {"uri": self.file.as_uri()}
        hints = self.daemon.call("textDocument/inlayHint", textDocument=document, range=whole)
        labels = {hint["position"]["line"] + 1: hint["label"] for hint in hints}
        self.assertEqual(
            [labels[18], labels[19], labels[23]],
            ["-20.0% in lines removed above", "+5.0% (added) · too few samples", "-30.0%"],
        )
        lenses = self.daemon.call("textDocument/codeLens", textDocument=document)
        self.assertIn("-45 (-45.0%) total · -15", lenses[2]["command"]["title"])
        self.assertEqual(self.code_at(self.locate("lookup")), ("rank.py", "return hash(item) % 97"))

    def test_the_command_line(self):
        def report(*words):
            return emberline(
                *words, f"--diff-base={self.before}", self.after, cwd=self.folder, env=self.env
            )

        listed = report("list", "score").stdout
        self.assertRegex(listed, r"-20 +-20 +gone:- +weight = .*\n.* 18: +if item in CACHE")
        self.assertRegex(listed, r"5 +5 +19:\+ +total \+= CACHE")
        self.assertRegex(listed, r"\. +-30 +23: +total \+= weight")
        self.assertRegex(report("export", "--format=weblist").stdout, r"removed<td><del> +weight")
        self.assertIn(
            "lines of rank.py have moved between the two runs", report("top", "--lines").stderr
        )
        self.assertEqual(report("top").stderr, "")

    def test_a_file_that_was_renamed_between_the_runs(self):
        self.file.unlink()
        renamed = self.write(self.text, "app/order.py")
        self.commit()
        shutil.rmtree(self.home / "cache", ignore_errors=True)
        after = self.record(
            self.text, [(STACKS[2][0], 40)], "renamed.folded", path="/ci/app/order.py"
        )
        self.open(after, base=[str(self.before)])
        self.assertEqual(self.totals(renamed)[HOT], -30)

    def test_the_baselines_recorded_text_shows_its_deleted_lines(self):
        (uri,) = [
            version["uri"] for version in self.annotations()["versions"] if version["baseline"]
        ]
        self.assertEqual(self.daemon.call("source/recordedText", uri=uri)["text"], PROGRAM)
        shown = self.daemon.call("annotations/file", uri=uri)
        self.assertEqual({cell["line"]: cell["text"] for cell in shown["cells"]}[18], "-20.0%")
        self.assertEqual(shown["removed"][0]["text"], "+5.0% in lines added above")
        self.assertRegex(shown["status"], "^showing commit [0-9a-f]{7}$")
