"""What the tests of `emberline record` share. They ask which line is hottest, never how hot."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import BINARY, PATIENCE, TESTDATA, TOOLS, emberline, find_tool, run


def hot_line(file, mark="hot"):
    lines = file.read_text().splitlines()
    return file.name, next(n for n, line in enumerate(lines, 1) if line.endswith(" " + mark))


def folder_of(tool):
    return str(Path(find_tool(tool)).parent)


class RecordTest(unittest.TestCase):
    def use(self, project, *tools):
        """Works in a copy of a project, with `tools` first on the path."""
        scratch = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.folder = scratch / "it's a prøject"
        shutil.copytree(TESTDATA / "record-projects" / project, self.folder)
        self.output = scratch / "out.pb.gz"
        (scratch / "te mp").mkdir()
        path = os.pathsep.join([*map(folder_of, tools), os.environ["PATH"]])
        self.env = {**os.environ, "PATH": path, "TMPDIR": str(scratch / "te mp")}
        # perf would otherwise fill ~/.debug.
        (scratch / "perfconfig").write_text(f"[buildid]\ndir = {scratch}/debug\n")
        self.env["PERF_CONFIG"] = str(scratch / "perfconfig")
        if project == "javascript":
            (self.folder / "node_modules").symlink_to(TOOLS / "javascript/node_modules")

    def here(self, *command, **options):
        return run(*command, cwd=self.folder, env=self.env, **options)

    def record(self, *command, options=(), status=0):
        words = ["record", "--json", "--output", self.output, *options, "--", *command]
        done = self.here(BINARY, *words, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        self.printed = done.stderr
        self.assertEqual(list(Path(self.env["TMPDIR"]).glob("emberline-*")), [])
        return json.loads(done.stdout)

    def assert_hot(self, result, file, mark="hot"):
        found = [(line["uri"].rpartition("/")[2], line["line"]) for line in result["lines"]]
        self.assertEqual(found[:1], [hot_line(self.folder / file, mark)], result["warnings"])

    def report(self, *words):
        return json.loads(emberline(*words, "--json", self.output, cwd=self.folder).stdout)

    def labels(self, key, focus="churn"):
        """The values of a label in the samples that pass through `focus`."""
        tags = self.report("tags", f"--focus={focus}")["tags"]
        return [value["value"] for tag in tags if tag["key"] == key for value in tag["values"]]

    def start(self, *command):
        """Starts a program that never ends, and waits until it says that it is working."""
        words = [str(word) for word in command]
        options = {"cwd": self.folder, "env": self.env, "stdin": subprocess.DEVNULL}
        process = self.enterContext(subprocess.Popen(words, stdout=subprocess.PIPE, **options))
        self.addCleanup(process.kill)
        self.assertEqual(process.stdout.readline(), b"working\n")
        return process

    def build_native(self):
        self.use("native")
        self.here("g++", "-O2", "-g", "work.cc", "-o", "work", timeout=PATIENCE)

    def needs_perf(self):
        trial = [find_tool("perf"), "record", "--no-buildid", "--no-bpf-event", "-o", "/dev/null"]
        if run(*trial, "true", check=False).returncode != 0:
            self.skipTest("this kernel does not allow perf")

    def stand_in(self, name, script):
        """Puts a shell script first on the path."""
        file = self.folder.parent / "stand-ins" / name
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"#!/bin/sh\n{script}\n")
        file.chmod(0o755)
        self.env["PATH"] = f"{file.parent}{os.pathsep}{self.env['PATH']}"
