"""Options, exit statuses and output. test_pprof_parity.py checks the reports' figures."""

import json
import os
import pty
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import BINARY, PATIENCE, ROOT, TESTDATA, Daemon, emberline, run

SEARCH = TESTDATA / "go-search"
CPU = SEARCH / "before.cpu.pb.gz"


def as_json(*arguments, **options):
    return json.loads(emberline(*arguments, "--json", **options).stdout)


class Options(unittest.TestCase):
    def test_spellings_agree(self):
        wanted = emberline("top", "-lines", "-show_from=Suggest", "-sample_index=0", CPU).stdout
        self.assertIn("index.go:58", wanted)
        for words in [
            "top --granularity lines --show-from Suggest --sample-index samples FILE",
            "-top FILE -files -lines -showfrom Suggest --metric=samples -focus= -cum -flat",
            "-text -lines=true -mean=false --show_from=x --show_from=Suggest -sample_index 0 -- FILE",
        ]:
            with self.subTest(words):
                arguments = [CPU if word == "FILE" else word for word in words.split()]
                self.assertEqual(emberline(*arguments).stdout, wanted)

    def test_a_switch_does_not_swallow_the_profile(self):
        self.assertNotIn("Dropped", emberline("top", "-trim=false", CPU).stdout)
        self.assertIn("Dropped", emberline("top", "-trim", CPU).stdout)

    def test_standard_input(self):
        with CPU.open("rb") as piped:
            self.assertEqual(as_json("top", "-", stdin=piped)["total"], 5_420_000_000)

    def test_help_names_every_field_of_the_view_and_its_examples_run(self):
        text = emberline("--help").stdout
        types = (ROOT / "vscode-extension/src/protocol.ts").read_text()
        fields = re.findall(r"  (\w+)\?:", types.split("interface View {")[1].split("}")[0])
        flags = ["--" + re.sub("[A-Z]", lambda c: "-" + c[0].lower(), field) for field in fields]
        self.assertEqual([flag for flag in flags if flag not in text], [])
        self.assertRegex(emberline("--version").stdout, r"^emberline \d+\.\d+\.\d+\n$")

        examples = re.findall(r"^  emberline ((?!.*http).*)", text, re.MULTILINE)
        self.assertGreater(len(examples), 3)
        with tempfile.TemporaryDirectory() as folder:
            names = {"cpu": "before.cpu", "before": "before.cpu", "after": "after.cpu"}
            for name, source in {**names, "heap": "before.heap"}.items():
                shutil.copy(SEARCH / f"{source}.pb.gz", Path(folder) / f"{name}.pb.gz")
            Path(folder, "package.json").write_text('{"scripts": {"test": "node --version"}}')
            for example in examples:
                done = emberline(*shlex.split(example), cwd=folder, check=False)
                # The sample's sort did get slower.
                self.assertEqual(done.returncode, 3 * example.startswith("check"), done.stderr)

    def test_exit_statuses(self):
        for arguments, status, told in [
            ([], 2, "name a command"),
            (["tops", CPU], 2, 'no command "tops"'),
            (["top"], 2, "needs a profile"),
            (["list", CPU], 2, "needs a pattern"),
            (["top", "-outptu=f", CPU], 2, 'no option "-outptu"'),
            (["top", CPU, "-focus"], 2, "--focus needs a value"),
            (["top", "-nodecount=many", CPU], 2, "--node-count: expected a whole number"),
            (["top", "-show_from=(", CPU], 2, "--show-from: "),
            (["top", "-alloc_space", CPU], 2, "it has samples, cpu"),
            (["top", "-base", CPU, "-diff_base", CPU, CPU], 2, "exclude each other"),
            (["top", "-normalize", CPU], 2, "--normalize: normalizing needs a baseline"),
            (["top", "-time_range=1kb:", CPU], 2, "expected a time"),
            (["top", "-http=:8080", CPU], 2, "VS Code"),
            (["export", CPU], 2, "needs --format"),
            (["top", "absent.pb"], 1, "absent.pb: there is no such file"),
            (["top", BINARY], 1, "it is a program"),
            (["top", CPU, SEARCH / "before.heap.pb.gz"], 1, "no metric in common"),
        ]:
            with self.subTest(arguments):
                done = emberline(*arguments, check=False)
                self.assertEqual((done.returncode, done.stdout), (status, ""))
                self.assertIn(told, done.stderr)


class Output(unittest.TestCase):
    def test_json_is_the_result_of_the_method(self):
        with Daemon(SEARCH) as daemon:
            query = {"profile": daemon.open(CPU), "view": {"granularity": "functions"}}
            for command, params in {
                "top": {},
                "tree": {},
                "graph": {},
                "tags": {},
                "traces": {"limit": 10_000},
                "peek distance": {"pattern": "distance"},
                "list distance": {"pattern": "distance"},
            }.items():
                with self.subTest(command):
                    reply = daemon.call("view/" + command.split()[0], **query, **params)
                    del reply["revision"]
                    self.assertEqual(as_json(*command.split(), CPU, cwd=SEARCH), reply)
            raw = as_json("raw", CPU)
            reply = daemon.call("view/raw", **query, limit=10_000)
            self.assertEqual(
                (raw["samples"], raw["locations"]), (reply["samples"], reply["locations"])
            )
        self.assertEqual(as_json("info", "-add_comment=hi", CPU)["comments"], ["hi"])

    def test_info_names_the_writer_and_says_how_good_the_lines_are(self):
        austin = TESTDATA / "small/wall.austin"
        self.assertEqual(as_json("info", austin)["writer"], "Austin 3.7.0")
        self.assertRegex(
            emberline("info", austin).stdout, r"(?s)Writer +Austin 3.7.0.*Lines +exact"
        )
        plain = emberline("info", TESTDATA / "small/periods.perf.txt").stdout
        self.assertRegex(plain, "Lines +none")
        self.assertNotIn("Writer", plain)

    def test_only_my_code_keeps_the_total(self):
        top = as_json("top", "-only_my_code", CPU, cwd=SEARCH)
        self.assertEqual(sum(row["self"] for row in top["rows"]), top["total"])
        packages = {row["name"].split(".")[0] for row in top["rows"]}
        self.assertEqual(packages, {"example", "main", "[external code]"})

    def test_warnings_go_to_standard_error(self):
        done = emberline("top", "-focus=nothing_here", CPU)
        self.assertEqual(
            done.stderr, 'emberline: warning: the filter "nothing_here" matched nothing\n'
        )

    def test_active_filters_name_each_option_that_changes_the_stacks(self):
        options = ["--focus=main", "--also-focus=distance", "--group-by=package", "--keep-entry"]
        heading = emberline("top", *options, CPU).stdout.split("Active filters:")[1]
        self.assertEqual(
            heading.split("Showing")[0].split(),
            ["focus=main", "also_focus=distance", "group_by=package", "keep_entry=true"],
        )

    def test_output_never_overwrites_an_input(self):
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(shutil.copy(CPU, folder))
            self.assertEqual(emberline("top", "-o", copy, copy, check=False).returncode, 2)
            self.assertEqual(copy.read_bytes(), CPU.read_bytes())
            emberline("top", "-output=top.txt", copy, cwd=folder)
            self.assertEqual((Path(folder) / "top.txt").read_text(), emberline("top", CPU).stdout)

    def test_a_closed_pipe_ends_it_quietly(self):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen([BINARY, "traces", CPU], **pipes) as report:
            report.stdout.close()
            self.assertEqual((report.stderr.read(), report.wait(PATIENCE)), (b"", 141))

    def test_a_name_cannot_drive_the_terminal(self):
        for command in ["top", "tree", "graph", "traces", "raw", "list evil"]:
            text = emberline(*command.split(), "-", input="main;evil\x1b[2J (a.py:1) 1\n").stdout
            self.assertIn("evil\\x1b[2J", text)
            self.assertNotIn("\x1b", text)

    def test_colour_only_on_a_terminal(self):
        def on_terminal(**variables):
            reader, writer = pty.openpty()
            command = [BINARY, "top", "-nodecount=2", CPU]
            subprocess.run(
                command, stdout=writer, env={"TERM": "xterm", **variables}, timeout=PATIENCE
            )
            os.close(writer)
            with os.fdopen(reader, "rb", buffering=0) as screen:
                return screen.read(65536)

        self.assertIn(b"\x1b[1", on_terminal())
        self.assertNotIn(b"\x1b", on_terminal(NO_COLOR="1"))
        self.assertNotIn("\x1b", emberline("top", CPU).stdout)


class Install(unittest.TestCase):
    def test_cmake_installs_a_program_that_works_alone(self):
        with tempfile.TemporaryDirectory() as prefix:
            run("cmake", "--install", BINARY.parents[1], "--prefix", prefix)
            installed = Path(prefix) / "bin/emberline"
            shutil.copy(CPU, prefix)
            top = run(installed, "top", "-nodecount=1", CPU.name, cwd=prefix, env={}).stdout
            self.assertIn("index.distance", top)
