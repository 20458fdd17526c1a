"""`emberline record` takes each kind of command to its planted hot line, with the real tools."""

import json
import re
import shutil
from pathlib import Path

from record_support import RecordTest, hot_line
from support import TESTDATA, find_tool, run


class Go(RecordTest):
    def test_the_tests_of_several_packages(self):
        self.use("go", "go")
        self.assert_hot(self.record("go", "test", "./..."), "a/a_test.go")
        names = sorted(name.split()[0] for name in self.labels("process", focus="Test"))
        self.assertEqual(names, ["a.test", "b.test"])

    def test_a_benchmark_gets_a_fixed_number_of_iterations(self):
        self.use("go", "go")
        result = self.record("go", "test", "./a", "-run=^$", "-bench=.")
        self.assert_hot(result, "a/a_test.go")
        self.assertRegex(result["recording"]["command"][2], r"^-benchtime=\d+x$")


class Python(RecordTest):
    def test_a_script_a_module_and_pytest(self):
        for command in [["python", "work.py"], ["python", "-m", "work"], ["pytest"], ["work.py"]]:
            with self.subTest(command):
                self.use("python", "pytest", "py-spy")
                result = self.record(*command)
                self.assert_hot(result, "work.py")
                self.assertEqual(result["recording"]["profiler"], "py-spy")
                self.assertEqual(self.labels("thread"), ["MainThread"])
                self.assertNotIn("emberline-record", str(self.report("raw")))

    def test_a_child_process(self):
        self.use("python", "pytest", "py-spy")
        self.assert_hot(self.record("python", "work.py", "child"), "work.py")
        self.assertRegex(*self.labels("process"), r"^python work.py \(\d+\)$")

    def test_a_slow_shim_such_as_pyenvs(self):
        self.use("python", "py-spy")
        real = Path(find_tool("pytest")).parent
        for name in ["python3", "pytest"]:
            self.stand_in(name, f'sleep 0.5; PATH="{real}:$PATH" exec "{real}/{name}" "$@"')
        self.assert_hot(self.record("python3", "work.py"), "work.py")
        self.assert_hot(self.record("pytest"), "work.py")

    def test_pythons_own_sampler_stands_in_for_py_spy(self):
        self.use("python", "python3.15")
        self.stand_in("py-spy", "echo 'Error: Unsupported version of Python: 3.15.0' >&2; exit 1")
        result = self.record("python3.15", "work.py", "child", "sleep", "fail", status=3)
        self.assert_hot(result, "work.py")
        failure, substitute, coverage = result["warnings"]
        self.assertIn("exited with status 3", failure)
        self.assertRegex(substitute, "profiling.sampling.*too old.*--upgrade py-spy")
        self.assertIn("the profile covers", coverage)
        self.assertEqual(self.printed.count("\nthe work is wrong"), 1)

    def test_cprofile_is_the_last_resort(self):
        self.use("python", "pytest")
        self.stand_in("py-spy", "echo 'Permission Denied' >&2; exit 1")
        result = self.record("python", "work.py", "child")
        self.assertRegex(result["warnings"][0], "cProfile, which has no line costs.*ptrace_scope=1")
        self.assertIn("churn", [line["function"] for line in result["lines"]])
        self.assertEqual(self.report("info")["lineQuality"], "functionStart")

    def test_attaching(self):
        for python, profiler in [("python", "py-spy"), ("python3.15", "python-sampler")]:
            with self.subTest(profiler):
                self.use("python", "pytest", "py-spy", *{python} - {"python"})
                scope = Path("/proc/sys/kernel/yama/ptrace_scope")
                if scope.exists() and scope.read_text() != "0\n":
                    self.skipTest("this kernel does not allow attaching")
                pid = self.start(python, "work.py", "forever").pid
                options = [f"--pid={pid}", "--seconds=1", f"--profiler={profiler}"]
                self.assert_hot(self.record(options=options), "work.py")


class JavaScript(RecordTest):
    def test_each_way_to_start_it(self):
        for command, file in [
            ("node --test test/node.test.js", "churn.js"),
            ("npm test", "churn.js"),
            ("npm run start", "typed.ts"),
            ("tsx src/module.mts", "esm.mts"),
            ("jest test/jest.test.js", "churn.js"),
            ("npx vitest run test/vitest.test.ts", "typed.ts"),
            ("vitest run --pool=threads test/vitest.test.ts", "typed.ts"),
        ]:
            with self.subTest(command):
                self.use("javascript", "node")
                result = self.record(*command.split())
                self.assert_hot(result, f"src/{file}")
                self.assertNotRegex(str(result["warnings"]), "in memory|missing")

    def test_workers_and_children_that_are_ended_by_force(self):
        for how, thread in [("worker", "worker 1"), ("abandoned", "worker 1"), ("fork", "main")]:
            with self.subTest(how):
                self.use("javascript", "node")
                self.assert_hot(self.record("node", "src/family.js", how), "src/churn.js")
                self.assertEqual(self.labels("thread", "^churn$"), [thread])
                self.assertGreater(self.report("info")["timelineNanos"], 0)

    def test_a_process_that_could_not_save_its_profile_is_named(self):
        self.use("javascript", "node")
        (self.folder / "doomed.js").write_text("process.kill(process.pid, 'SIGKILL')")
        result = self.record("node", "-e", "child_process.spawnSync('node', ['doomed.js'])")
        self.assertRegex(str(result["warnings"]), 'is missing.*"node doomed.js"')


class Native(RecordTest):
    def test_a_program_and_its_forked_child(self):
        self.build_native()
        self.needs_perf()
        self.assert_hot(self.record("./work", "20000000", "fork"), "work.cc")
        self.assertRegex(" ".join(self.labels("process")), r"^work \(\d+\) work \(\d+\)$")
        # The lines are in the recording, so they outlast the program.
        (self.folder / "work").unlink()
        hottest = self.report("top", "--lines")["rows"][0]
        self.assertEqual(hottest["line"], hot_line(self.folder / "work.cc")[1])

    def test_callgrind_where_the_kernel_refuses_perf_counts_a_fork_once(self):
        self.build_native()
        self.stand_in("perf", "echo 'Consider adjusting perf_event_paranoid' >&2; exit 255")
        costs = []
        for mode in ["plain", "fork"]:
            result = self.record("./work", "1000000", mode)
            self.assert_hot(result, "work.cc")
            costs.append(result["lines"][0]["self"])
        self.assertAlmostEqual(costs[1] / costs[0], 3, places=3)
        self.assertRegex(result["warnings"][0], "callgrind.*kernel.perf_event_paranoid=2")

    def test_samply(self):
        self.build_native()
        self.needs_perf()
        self.env["PATH"] += f":{Path(find_tool('samply')).parent}"
        is_refused = int(Path("/proc/sys/kernel/perf_event_paranoid").read_text()) > 1
        command = ["./work", "30000000", "plain"]
        result = self.record(*command, options=["--profiler=samply"], status=int(is_refused))
        if is_refused:
            self.assertIn("sudo sysctl kernel.perf_event_paranoid=1", result["error"])
        else:
            self.assert_hot(result, "work.cc")

    def test_attaching(self):
        self.build_native()
        self.needs_perf()
        # perf 6.1 cannot attach to a program whose path has a letter outside ASCII.
        program = shutil.copy(self.folder / "work", self.folder.parent)
        pid = self.start(program, "1000000", "forever").pid
        self.assert_hot(self.record(options=[f"--pid={pid}", "--seconds=1"]), "work.cc")

    def test_cargo_runs_tests_and_benches_and_its_build_is_not_profiled(self):
        self.use("rust", "cargo")
        self.needs_perf()
        for words in ["run --release", "test --release", "bench", "run"]:
            with self.subTest(words):
                result = self.record("cargo", *words.split(), "--offline")
                self.assert_hot(result, "src/lib.rs")
                self.assertNotRegex(str(self.labels("process", ".")), "rustc|cargo")
                self.assertEqual("debug build" in str(result["warnings"]), words == "run")


class Java(RecordTest):
    def setUp(self):
        self.use("java", "javac")
        self.here("javac", "Work.java")

    def test_java_and_a_launcher(self):
        for command in [["java", "Work"], ["./start"]]:
            with self.subTest(command):
                self.assert_hot(self.record(*command), "Work.java")
                self.assertEqual(self.labels("thread"), ["main"])
                self.assertNotIn("Started recording", self.printed)

    def test_attaching(self):
        flags = ["-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"]
        pid = self.start("java", *flags, "Work", "forever").pid
        self.assert_hot(self.record(options=[f"--pid={pid}", "--seconds=1"]), "Work.java")


class Dotnet(RecordTest):
    def setUp(self):
        self.use("dotnet", "dotnet")
        root = Path(find_tool("dotnet")).resolve().parent
        settings = json.loads((TESTDATA / "record/dotnet-environment.json").read_text())
        self.env.update(settings, DOTNET_ROOT=str(root), DOTNET_CLI_HOME=str(self.folder.parent))

    def test_a_project_and_what_it_builds(self):
        result = self.record("Work.csproj")
        self.assert_hot(result, "Work.cs")
        self.assertEqual(len(self.labels("process", ".")), 1)
        self.assertIn("Release build", self.report("info")["lineCaveat"])
        built = "bin/Release/net10.0/Work"
        self.assert_hot(self.record(built), "Work.cs")
        memory = self.record(built + ".dll", options=["--measure=memory"])
        self.assert_hot(memory, "Work.cs", "allocates")
        self.record("dotnet", built + ".dll", options=["--measure=waiting"])
        self.assertIn("Work.Main.{lambda#1}", [row["name"] for row in self.report("top")["rows"]])

    def test_a_build_that_is_older_than_its_source(self):
        source = self.folder / "Work.cs"
        built = source.read_text()
        # Git has other line ends than the compiler saw, and no byte-order mark.
        source.write_bytes(b"\xef\xbb\xbf" + built.replace("\n", "\r\n").encode())
        self.assertNotIn("not the text that ran", str(self.record("Work.csproj")["warnings"]))
        program = "bin/Release/net10.0/Work.dll"
        source.write_text("using System.Linq;\n" + built)
        self.assertIn("marked ≈ or left out", str(self.record(program)["warnings"]))
        source.write_text(built)
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        for words in (["init"], ["add", "Work.cs"], [*identity, "commit", "-m", "Work"]):
            run("git", *words, cwd=self.folder, env=self.env)
        source.write_text("using System.Linq;\n" + built)
        result = self.record(program)
        self.assertIn("have followed their lines", str(result["warnings"]))
        self.assert_hot(result, "Work.cs")

    def test_a_debug_build_with_its_pdb_inside(self):
        result = self.record("dotnet", "run", "--property:DebugType=embedded")
        self.assertEqual(list(self.folder.glob("**/*.pdb")), [])
        self.assert_hot(result, "Work.cs")
        self.assertIn("Debug build", str(result["warnings"]))
        self.assertEqual(self.report("info")["lineCaveat"], "")


class Julia(RecordTest):
    def test_a_script(self):
        self.use("julia", "julia")
        self.env["JULIA_DEPOT_PATH"] = f"{self.folder.parent}/depot:"
        self.assert_hot(self.record("julia", "work.jl"), "work.jl")
        self.assertTrue(re.fullmatch(r"julia \(\d+\)", *self.labels("process")))
