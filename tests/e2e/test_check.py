"""`emberline check` and `emberline summary`, as a CI job and a person at a terminal use them."""

import gzip
import json
import os
import re
import tempfile
import unittest
from pathlib import Path

from support import ROOT, TESTDATA, emberline, find_tool, run

APP = "def main():\n    parse()\n    render()\n\ndef parse():\n    scan()\n\ndef render():\n    draw()\n"
PARSE = "main (app.py:2);parse (app.py:6)"
RENDER = "main (app.py:3);render (app.py:9)"


class Project(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.write("app.py", APP)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)
        return name

    def profile(self, name, parse, render=9000, more=""):
        return self.write(name, f"{PARSE} {parse}\n{RENDER} {render}\n{more}")

    def here(self, *words, status=0, **options):
        done = emberline(*words, cwd=options.pop("cwd", self.folder), check=False, **options)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done


class Check(Project):
    def setUp(self):
        super().setUp()
        self.old = ["check", "--baseline", self.profile("old.folded", 1000)]
        self.same, self.slow = self.profile("same.folded", 1040), self.profile("slow.folded", 1600)

    def test_a_regression_names_its_line_in_todays_code(self):
        self.assertIn("No regression was found.", self.here(*self.old, self.same).stdout)
        self.write("app.py", "import os\n\n" + APP)
        text = self.here(*self.old, self.slow, status=3).stdout
        self.assertRegex(text, r"^Samples went from 10,000 to 10,600 \(\+6.0%\)")
        self.assertRegex(text, r"\+600 +\+60.0% +1,000 +1,600 .* parse +app.py:8 +scan\(\)")
        result = json.loads(self.here(*self.old, self.slow, "--json", status=3).stdout)
        self.assertEqual(next(iter(result)), "whole")
        self.assertEqual((result["regressed"], result["grew"][0]["spot"]["line"]), (True, 8))

    def test_a_faster_program_and_a_wider_threshold_pass(self):
        self.here("check", "--baseline", self.slow, "old.folded")
        self.here(*self.old, self.slow, "--threshold=70%")

    def test_runs_are_averaged_where_diff_base_sums(self):
        def before(*words):
            result = json.loads(self.here("top", "--json", *words, self.slow).stdout)
            return result["whole"]["before"] / result["scale"]

        self.assertEqual(before("--baseline=old.folded", "--baseline=same.folded"), 10_020)
        self.assertEqual(before("-diff_base=old.folded", "-diff_base=same.folded"), 20_040)
        for name in ["runs/a", "runs/b", "runs/c"]:
            self.profile(name, 1000 + (name == "runs/c"))
        self.write("runs/.DS_Store", "not a run")
        self.assertAlmostEqual(before("--baseline=runs"), 10_000 + 1 / 3)
        folded = self.here("export", "--format=folded", "--as-runs", "runs").stdout
        self.assertIn("main;parse 1000.333333333\n", folded)

    def test_a_glob_after_baseline_is_refused(self):
        for names in ["old/a old/b new/a new/b", "old-1 old-2 new-1 new-2"]:
            files = [self.profile(name, 1000) for name in names.split()]
            refusal = self.here("check", "--baseline", *files, status=2).stderr
            self.assertIn(f'"{files[1]}" looks like a run of the baseline', refusal)
        self.assertIn("Samples: 10,000 in all", self.here("old").stdout)

    def test_a_hot_line_that_is_gone_is_named_with_its_old_code(self):
        stacks = [
            f"{PARSE} 1000",
            PARSE.replace(":6", ":7") + " 20000",
            RENDER.replace(":9", ":10"),
        ]
        slow = self.write("x", "\n".join(stacks) + " 9000\n")
        self.write("app.py", APP.replace("scan()\n", "scan()\n    crawl()\n"))
        run(find_tool("git"), "init", "--quiet", cwd=self.folder)
        run("git", "add", "app.py", cwd=self.folder)
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        run("git", *who, "commit", "--quiet", "--message=Crawl", cwd=self.folder)
        self.write("app.py", APP)
        fast = self.write("y", f"{PARSE} 1010\n{RENDER} 9000\n")
        gone = r"app.py:7 \(removed just above\) +(parse +)?crawl\(\)"
        self.assertRegex(self.here(slow, "--revision=HEAD").stdout, r"66.7% +" + gone)
        compared = self.here("--baseline", slow, "--base-revision=HEAD", fast).stdout
        self.assertRegex(compared, r"Shrank\n.*\n-19,990 .*" + gone)

    def test_budgets(self):
        for budget, new, status in [
            ("parse=+80%", self.slow, 0),
            ("parse=+20%", self.slow, 3),
            ("parse=1050", self.same, 0),
            ("parse=1030", self.same, 3),
            ("parse=11%", self.same, 0),
            ("main=99%", self.same, 3),
            ("parse=5ms", self.same, 2),
            ("parse", self.same, 2),
        ]:
            with self.subTest(budget):
                self.here(*self.old, new, "--budget", budget, status=status)
        absent = self.here(*self.old, self.same, "--budget=prase=1%").stdout
        self.assertIn("the budget of prase checks nothing", absent)

    def test_a_run_that_is_not_whole_is_bad_input(self):
        many = "".join(f"main;f{i} {i}\n" for i in range(1, 5000))
        (self.folder / "cut.gz").write_bytes(gzip.compress(many.encode())[:-2000])
        (self.folder / "none").mkdir()
        for bad in ["absent", "cut.gz", "app.py", "none"]:
            with self.subTest(bad):
                self.assertIn(bad, self.here(*self.old, self.same, bad, status=1).stderr)

    def test_bad_usage(self):
        self.here("check", self.slow, status=2)
        self.here("check", "--base=old.folded", self.slow, status=2)
        self.here(*self.old, status=2)
        self.here(*self.old, self.slow, "--threshold=-1", status=2)
        self.here(*self.old, self.slow, "--format=svg", status=2)
        self.here("top", "--budget=parse=1", self.slow, status=2)

    def test_names_stay_text_for_github(self):
        name = "a|`b`<i>%0A##[error],::c"
        self.write("sub/x,y.py", "def work():\n    spin()\n")
        self.profile("old.folded", 1000, more=f"{name} (sub/x,y.py:2) 500\n")
        self.profile("new.folded", 1000, more=f"{name} (sub/x,y.py:2) 1500\n")
        run(find_tool("git"), "init", "--quiet", cwd=self.folder)
        summary = self.folder / self.write("summary.md", "Earlier.\n")
        words = ["check", "--baseline=../old.folded", "../new.folded", "--format=github"]
        env = {**os.environ, "GITHUB_STEP_SUMMARY": str(summary)}
        text = self.here(*words, status=3, env=env, cwd=self.folder / "sub").stdout
        (command,) = re.findall(r"^\s*::.*", text, re.MULTILINE)
        self.assertRegex(
            command, r"^::error file=sub/x%2Cy.py,line=2,title=Regression::a\|`b`<i>%250A"
        )
        self.assertNotIn("##[", text)
        markdown = summary.read_text()
        self.assertTrue(markdown.startswith("Earlier.\nSamples "))
        self.assertIn("| `` a\\|`b`<i>%0A##[error],::c `` |", markdown)
        self.assertIn("Regression in a\\|\\`b\\`\\<i\\>", markdown)

    def test_the_manuals_workflow_passes_actionlint(self):
        manual = (ROOT / "docs/comparing.md").read_text()
        (workflow,) = re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL)
        run(find_tool("actionlint"), "-", input=workflow)

    def test_text_reports_begin_with_the_whole_and_give_verdicts(self):
        for report in [["top"], ["tree"], ["list", "."], ["peek", "parse"], ["summary"]]:
            text = self.here(*report, "-diff_base=old.folded", self.slow).stdout
            self.assertRegex(text, r"^Samples went from 10,000 to 10,600 ", report)
        listing = self.here(
            "list", ".", "-diff_base=old.folded", self.profile("n", 1600, 9100)
        ).stdout
        self.assertRegex(listing, r"(?s)6: +scan\(\)  \[changed\].* 9: +draw\(\)  \[within noise\]")


class Summary(Project):
    def test_a_file_alone_gives_the_hot_lines_the_path_and_the_collector(self):
        text = self.here("before.cpu.pb.gz", cwd=TESTDATA / "go-search").stdout
        self.assertRegex(
            text, r"^The hottest line is in \S+distance at src/index/index.go:55, with 2.37 s"
        )
        self.assertRegex(text, r"43.7% +src/index/index.go:55 +\S+ +row := make")
        self.assertIn("Garbage collection: 1.62 s (29.9%)", text)
        self.assertRegex(text, r"(?s)Hot path.*main.serve\n.*index.go:36 +\S+Suggest\n")
        self.assertIn("no command", self.here("tpo", "x.pb.gz", status=2).stderr)

    def test_idle_time_is_a_share_and_in_no_list(self):
        text = self.here(self.profile("p.folded", 10, 30, "(idle) 60\n")).stdout
        self.assertIn("Idle: 60 (60.0%)", text)
        self.assertRegex(
            text, r"^The hottest line is in render at app.py:9, with 30 samples \(30.0%\)"
        )
        self.assertNotIn("(idle)", text)

    def test_namesakes_are_apart_and_top_says_when_it_merges_them(self):
        name = self.write(
            "p.folded", "m;process (a.js:3) 5\nm;process (b.js:7) 4\nm;other (a.js:9) 6\n"
        )
        rows = json.loads(self.here("summary", "--json", name).stdout)["functions"]
        self.assertEqual([row["self"] for row in rows], [6, 5, 4])
        self.assertIn(
            '"process" is 2 functions of that name together (a.js, b.js)',
            self.here("top", name).stderr,
        )
        self.assertEqual(self.here("top", "-filefunctions", name).stderr, "")

    def test_code_outside_the_workspace_stays_out(self):
        secret = self.folder / self.write("elsewhere/key.py", "def leak():\n    hunter2()\n")
        self.write("project/p.folded", f"leak ({secret}:2) 5\n")
        for form in ["--format=text", "--format=markdown"]:
            text = self.here("p.folded", form, cwd=self.folder / "project").stdout
            self.assertIn("key.py:2", text)
            self.assertNotIn("hunter2", text)
        self.assertIn("hunter2", self.here("project/p.folded").stdout)
