"""How Git is used: in every kind of checkout, safely, and no more than is needed."""

import os
import shutil

from history_support import PROGRAM, TOTALS, HistoryCase, with_header
from support import find_tool, run

APPROXIMATE = {"≈" + code: total for code, total in TOTALS.items()}


class GitCase(HistoryCase):
    """The recorded text is one commit back."""

    def setUp(self):
        super().setUp()
        self.commit(PROGRAM)
        self.commit(with_header(PROGRAM, 9))

    def script(self, name, body):
        path = self.home / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return path

    def totals_in(self, folder, file="app/rank.py"):
        self.open(folder=folder)
        return self.totals(folder / file)


class Checkouts(GitCase):
    def clone(self, *options):
        self.git("config", "uploadpack.allowFilter", "true")
        self.git("clone", "--quiet", *options, self.folder.as_uri(), self.home / "clone")
        return self.home / "clone"

    def test_a_worktree(self):
        self.git("worktree", "add", "--detach", self.home / "linked")
        self.assertEqual(self.totals_in(self.home / "linked"), TOTALS)

    def test_a_submodule(self):
        outer = self.home / "outer"
        self.git("init", "--quiet", outer)
        self.git(
            "-c", "protocol.file.allow=always", "submodule", "add", self.folder, "lib", cwd=outer
        )
        self.assertEqual(self.totals_in(outer, "lib/app/rank.py"), TOTALS)

    def test_a_workspace_below_the_root(self):
        self.assertEqual(self.totals_in(self.folder / "app", "rank.py"), TOTALS)

    def test_a_checkout_with_windows_line_ends(self):
        clone = self.clone("--config=core.autocrlf=true")
        self.assertIn(b"\r\n", (clone / "app/rank.py").read_bytes())
        self.assertEqual(self.totals_in(clone), TOTALS)

    def test_a_shallow_clone_is_searched_again_once_it_is_deepened(self):
        clone = self.clone("--depth=1")
        self.assertEqual(self.totals_in(clone), APPROXIMATE)
        self.git("fetch", "--quiet", "--unshallow", cwd=clone)
        self.assertEqual(self.totals_in(clone), TOTALS)

    def test_a_partial_clone_fetches_nothing(self):
        clone = self.clone("--filter=blob:none")
        objects = sorted((clone / ".git/objects").rglob("*"))
        self.assertEqual(self.totals_in(clone), APPROXIMATE)
        self.assertEqual(sorted((clone / ".git/objects").rglob("*")), objects)

    def test_a_file_that_was_moved_twice(self):
        for folder in ["core", "lib"]:
            self.file = self.file.parent.rename(self.folder / folder) / "rank.py"
            self.commit()
        self.assertEqual(self.totals_in(self.folder, "lib/rank.py"), TOTALS)

    def test_a_broken_or_empty_repository(self):
        shutil.rmtree(self.folder / ".git/objects")
        self.assertEqual(self.totals_in(self.folder), APPROXIMATE)
        shutil.rmtree(self.folder / ".git")
        self.git("init", "--quiet")
        self.assertEqual(self.totals_in(self.folder), APPROXIMATE)

    def test_a_machine_without_git(self):
        self.env["PATH"] = str(self.home)
        self.assertEqual(self.totals_in(self.folder), APPROXIMATE)

    def test_the_variables_of_a_hook_are_ignored(self):
        self.env["GIT_DIR"] = str(self.home / "elsewhere")
        self.assertEqual(self.totals_in(self.folder), TOTALS)


class Runs(GitCase):
    def watch_git(self, first=""):
        """Gives the option that puts a `git` in front of the real one, which notes each call."""
        self.calls = self.home / "calls"
        self.calls.touch()
        body = f'{first}\necho "$@" >> {self.calls}\nexec {shutil.which("git")} "$@"'
        return {"tools": [str(self.script("bin/git", body).parent)]}

    def count(self, command=""):
        return sum(command in call for call in self.calls.read_text().splitlines())

    def test_none_in_a_workspace_that_is_not_trusted(self):
        self.open(runTools=False, **self.watch_git())
        self.assertEqual((self.totals(), self.count()), (APPROXIMATE, 0))
        self.open(**self.watch_git())
        self.assertEqual(self.totals(), TOTALS)

    def test_none_of_the_repositorys_programs_runs(self):
        self.file = self.file.parent.rename(self.folder / "core") / "rank.py"
        self.commit()
        mark = self.script("mark", f"touch {self.home}/ran")
        self.write("* filter=own diff=own\n", ".git/info/attributes")
        keys = ["core.fsmonitor", "core.pager", "diff.external", "diff.own.command"]
        for key in [*keys, "diff.own.textconv", "filter.own.clean", "filter.own.smudge"]:
            self.git("config", key, mark)
        for hook in ["post-index-change", "reference-transaction"]:
            shutil.copy(mark, self.folder / ".git/hooks" / hook)
        self.assertEqual(self.totals_in(self.folder, "core/rank.py"), TOTALS)
        self.assertFalse((self.home / "ran").exists())
        self.git("diff", "HEAD~1")
        self.assertTrue((self.home / "ran").exists())

    def test_the_graph_does_not_wait(self):
        os.mkfifo(gate := self.home / "gate")
        self.open(**self.watch_git(f"[ ! -p {gate} ] || {{ cat {gate}; rm {gate}; }}"))
        costs = self.daemon.start("source/lineCosts", profile=self.profile, uri=self.file.as_uri())
        # Opening the pipe waits until Git has been started, and Git waits until it is closed.
        with gate.open("w"):
            self.assertEqual(self.ask("view/flame", width=100)["total"], 100)
            self.assertEqual(
                [reply for reply in self.daemon.unread if reply.get("id") == costs], []
            )
        self.assertEqual(len(self.daemon.result(costs)["lines"]), len(TOTALS))

    def test_no_search_runs_twice(self):
        tools = self.watch_git()
        unknown = self.record(with_header(PROGRAM, 20), name="unknown.folded")
        for profile, searches in [(None, 1), (None, 1), (unknown, 2), (unknown, 2)]:
            self.open(profile, **tools)
            asked = {"profile": self.profile, "uri": self.file.as_uri()}
            for request in [self.daemon.start("source/lineCosts", **asked) for _ in range(5)]:
                self.daemon.result(request)
            self.assertEqual(self.count("rev-list"), searches)

    def test_a_new_recording_needs_no_search_and_is_kept(self):
        text = with_header(PROGRAM, 4)
        self.write(text)
        self.open(self.record(text), justRecorded=True, **self.watch_git())
        self.assertEqual(self.totals(), TOTALS)
        self.write(with_header(PROGRAM, 30))
        self.open(self.record(text), **self.watch_git())
        self.assertEqual((self.totals(), self.count()), (TOTALS, 0))

    def test_the_commit_in_a_go_program_is_used(self):
        go = find_tool("go")
        program = self.write(GO_PROGRAM, "main.go")
        self.write("module example.com/spin\n\ngo 1.21\n", "go.mod")
        built = self.commit()
        run(go, "build", "-o", self.home / "spin", cwd=self.folder, env=self.env)
        with (self.home / "cpu.pprof").open("wb") as output:
            os.spawnv(os.P_WAIT, self.home / "spin", ["spin", output.name])
        # This version fits as well, and it is the newer.
        self.write(GO_PROGRAM.replace("1, 1", "2, 2"), "main.go")
        self.commit()
        self.open(self.home / "cpu.pprof", **self.watch_git())
        self.assertEqual(self.annotations(program)["versions"][0]["commit"], built)
        self.assertEqual(self.count("rev-list"), 0)


GO_PROGRAM = """\
package main

import (
	"os"
	"runtime"
	"runtime/pprof"
)

var kept []int

func main() {
	runtime.MemProfileRate = 1
	kept = make([]int, 1, 1)
	runtime.GC()
	file, _ := os.Create(os.Args[1])
	pprof.WriteHeapProfile(file)
}
"""
