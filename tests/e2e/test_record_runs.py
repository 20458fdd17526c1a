"""What `emberline record` says of a run, what it keeps, and how it treats its terminal."""

import json
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

from record_support import RecordTest, hot_line
from support import BINARY, PATIENCE, TESTDATA, Daemon, emberline, pprof

COPY = ["sh", "-c", 'cp "$0" "$EMBERLINE_OUTPUT"']


def plain(value):
    """Of two spellings of one path, a report shows whichever its file has first."""
    if not isinstance(value, list):
        return value
    rows = [{**row, "key": 0, "file": os.path.normpath(row.get("file", ""))} for row in value]
    return sorted(map(json.dumps, rows))


class Repeats(RecordTest):
    def record_runs(self, count, script, status=0):
        """The program writes a profile, and then runs `script` with its run's number in `$n`."""
        counted = 'echo >>runs; n=$(wc -l <runs); echo "main;work $n" >"$EMBERLINE_OUTPUT"; '
        (self.folder / "runs").write_text("")
        options = ["--profiler=custom", f"--repeat={count}"]
        return self.record("sh", "-c", counted + script, options=options, status=status)

    def test_each_run_has_a_file_and_none_of_an_earlier_recording_stays(self):
        self.use("native")
        self.assertEqual(len(self.record_runs(3, "true")["runs"]), 3)
        mean = self.report("top", "--as-runs")
        self.assertEqual(mean["total"] / mean["scale"], 2)
        result = self.record_runs(3, "[ $n = 1 ]", status=1)
        self.assertEqual(sorted(map(str, self.output.iterdir())), result["runs"])
        self.assertEqual(len(result["runs"]), 2)
        done = emberline("check", "--baseline", result["runs"][0], self.output, check=False)
        self.assertEqual(done.returncode, 1)
        self.assertIn("run-02.pb.gz is empty, or its program failed", done.stderr)

    def test_a_folder_with_other_files_is_refused(self):
        self.use("native")
        self.output.mkdir()
        (self.output / "notes").write_text("mine")
        done = self.here(BINARY, "record", "--repeat=2", "-o", self.output, "true", check=False)
        self.assertRegex(done.stderr, "holds another file, .*notes")


class Endings(RecordTest):
    def test_a_crash(self):
        self.build_native()
        result = self.record("./work", "20000000", "crash", status=139)
        self.assert_hot(result, "work.cc")
        self.assertRegex(self.report("top")["warnings"][0], "was ended by SIGSEGV")

    def test_an_exit_status_is_in_the_file_with_the_last_output(self):
        self.use("python", "pytest", "py-spy")
        self.record("python", "work.py", "fail", status=3)
        info = self.report("info")
        self.assertRegex(info["warnings"][0], 'status 3.*"the work is wrong"')
        self.assertEqual(info["recording"]["lastOutput"], "the work is wrong")
        self.assertTrue(info["recording"]["failed"])

    def test_a_program_that_only_prints_its_usage(self):
        self.build_native()
        result = self.record("./work", status=2)
        # A sample or two of its start may have been taken.
        self.assertIn("exited with status 2", result.get("error") or result["warnings"][0])
        self.assertRegex(result["recording"]["lastOutput"], "^usage: work")
        self.assertEqual(self.output.exists(), "error" not in result)

    def test_a_run_that_mostly_sleeps(self):
        self.use("python", "pytest", "py-spy")
        (note,) = self.record("python", "work.py", "sleep")["warnings"]
        self.assertRegex(note, r"covers [\d.]+ m?s of a run of [\d.]+ s")

    def test_an_uncaught_error_is_quoted_and_a_brief_run_is_called_so(self):
        self.use("javascript", "node")
        script = "for (const end = Date.now() + 20; Date.now() < end; ); throw Error('no luck')"
        self.assertIn(
            '"Error: no luck"', self.record("node", "-e", script, status=1)["warnings"][0]
        )
        file = self.folder / "brief.cpuprofile"
        brief = {"nodes": [{"id": 1, "callFrame": {"functionName": "f"}}], "startTime": 0}
        file.write_text(json.dumps({**brief, "endTime": 900, "samples": [1], "timeDeltas": [0]}))
        warnings = self.record(*COPY, file, options=["--profiler=custom"])["warnings"]
        self.assertIn("too little to rank lines", " ".join(warnings))

    def test_a_library_call_of_node_is_charged_to_its_function(self):
        self.use("javascript", "node")
        (self.folder / "hash.js").write_text(
            "const { pbkdf2Sync } = require('crypto');\n"
            "function derive() {\n  pbkdf2Sync('a', 'b', 1e6, 64, 'sha512');\n}\nderive();\n"
        )
        hottest = self.record("node", "hash.js")["lines"][0]
        self.assertEqual(
            [hottest[key] for key in ("function", "line", "wholeFunction")], ["derive", 2, True]
        )

    def test_a_missing_program_or_tool(self):
        self.use("julia")
        self.assertRegex(self.record("absent", status=1)["error"], "^absent was not found")
        self.env["PATH"] = "/nowhere"
        result = self.record("work.jl", status=1)
        self.assertRegex(result["error"], "^julia was not found; install it")
        self.assertTrue(result["lacksTool"])

    def test_an_output_that_cannot_be_written_is_refused_before_the_run(self):
        self.use("julia")
        self.output = self.folder / "absent/out.pb.gz"
        self.record("touch", "ran", status=1)
        self.assertFalse((self.folder / "ran").exists())

    def test_a_failure_leaves_an_earlier_file_alone(self):
        self.use("julia")
        self.output.write_text("earlier")
        self.record("true", options=["--profiler=custom"], status=1)
        self.assertEqual(self.output.read_text(), "earlier")

    def test_bad_usage(self):
        for words, message in [
            ("record", "either a command"),
            ("record --pid=1 true", "either a command"),
            ("record --seconds=1 true", "--pid"),
            ("record --profiler=gprof true", "the choices are go, go-block, go-mutex"),
            ("record --run-tools=false true", "forbids"),
            ("top --pid=1 cpu.pprof", "belong to record"),
        ]:
            with self.subTest(words):
                done = emberline(*words.split(), check=False)
                self.assertEqual(done.returncode, 2)
                self.assertIn(message, done.stderr)


class Stopping(RecordTest):
    def in_terminal(self, *command):
        """Starts a recording in a pseudoterminal, and returns our end of that and the process."""
        ours, its = pty.openpty()
        terminal = self.enterContext(open(ours, "r+b", buffering=0))
        words = ["setsid", "--ctty", BINARY, "record", "--output", self.output, *command]
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], its)
        process = subprocess.Popen(words, cwd=self.folder, env=self.env, **streams)
        self.addCleanup(self.enterContext(process).kill)
        os.close(its)
        return terminal, process

    def read_until(self, terminal, wanted):
        text = b""
        while wanted not in text:
            text += terminal.read(1)
        return text.decode()

    def test_the_program_has_the_terminal_and_ctrl_c_keeps_the_profile(self):
        self.use("python", "pytest", "py-spy")
        (self.folder / "ask.py").write_text(
            "import os, time, work\n"
            "print('tty', *map(os.isatty, range(3)), os.ctermid() and open('/dev/tty').isatty())\n"
            "work.churn()\n"
            "try: print('got', input('name? '), flush=True); time.sleep(100)\n"
            "finally: time.sleep(0.5); print('cleaned up')\n"
        )
        terminal, process = self.in_terminal("python", "ask.py")
        self.assertIn("tty True True True True", self.read_until(terminal, b"name? "))
        terminal.write(b"Ada\r")
        self.read_until(terminal, b"got Ada")
        terminal.write(b"\x03")
        text = self.read_until(terminal, b"saved ")
        self.assertRegex(
            text, r"(?s)cleaned up.*hottest lines.*%s:%d" % hot_line(self.folder / "work.py")
        )
        self.assertEqual(process.wait(PATIENCE), 0)
        self.assertTrue(self.report("info")["recording"]["interrupted"])

    def test_the_end_of_the_editor_ends_the_program_and_keeps_nothing(self):
        self.use("python")
        editor = self.start("sh", "-c", "echo working; exec sleep 100")
        options = ["--profiler=custom", f"--end-with={editor.pid}", "-o", self.output]
        process = self.start(BINARY, "record", *options, "sh", "-c", "echo working; sleep 100")
        editor.kill()
        self.assertEqual(process.wait(PATIENCE), 141)
        self.assertFalse(self.output.exists())
        self.assertEqual(list(Path(self.env["TMPDIR"]).iterdir()), [])

    def test_closing_the_terminal_ends_the_program_and_keeps_nothing(self):
        self.use("python")
        script = "trap '' HUP; setsid sleep 100 & echo child $! is up; wait"
        terminal, process = self.in_terminal("--profiler=custom", "sh", "-c", script)
        self.read_until(terminal, b"\nchild ")
        child = Path("/proc", self.read_until(terminal, b" ").strip(), "exe")
        terminal.close()
        self.assertNotEqual(process.wait(PATIENCE), 0)
        self.assertFalse(child.exists())
        self.assertEqual(list(Path(self.env["TMPDIR"]).iterdir()), [])

    def test_a_signal_stops_a_server_and_keeps_the_profile(self):
        self.use("javascript", "node")
        server = "require('./src/churn.js').churn(); console.log('working'); setInterval(Date, 99)"
        process = self.start(BINARY, "record", "-o", self.output, "node", "-e", server)
        process.send_signal(signal.SIGTERM)
        self.assertIn(b"churn.js:9", process.communicate(timeout=PATIENCE)[0])
        self.assertEqual(process.returncode, 0)


class Kept(RecordTest):
    def test_a_recording_loses_nothing_of_its_profilers_file(self):
        self.use("julia")
        for file in [
            "go-search/before.cpu.pb.gz",
            *(p.relative_to(TESTDATA) for p in TESTDATA.glob("*/*.jfr")),
            *(p.relative_to(TESTDATA) for p in TESTDATA.glob("*/*.jlprof")),
            *(p.relative_to(TESTDATA) for p in TESTDATA.glob("cpp-callgrind/callgrind*")),
        ]:
            with self.subTest(file):
                # Kotlin's lines come from the classes.
                classes = f"--binaries={TESTDATA / 'kotlin-jfr/out'}"
                self.record(*COPY, TESTDATA / file, options=["--profiler=custom", classes])
                for words, fields in [
                    (["info"], ["metrics", "timelineNanos", "lineQuality", "hasNativeFrames"]),
                    (["top", "--lines"], ["rows"]),
                    (["top", "--filefunctions", "--native-frames"], ["rows"]),
                ]:
                    theirs = json.loads(
                        emberline(*words, "--json", classes, TESTDATA / file).stdout
                    )
                    ours = self.report(*words)
                    for field in fields:
                        self.assertEqual(plain(ours.get(field)), plain(theirs.get(field)))

    def test_pprof_reads_a_recording(self):
        self.use("javascript", "node")
        self.record("node", "src/family.js", "worker")
        self.assertRegex(pprof("-top", "-nodecount=1", self.output).stdout, r"%\s+churn\n")

    def test_uncommitted_source_is_followed_and_the_commit_is_named(self):
        self.use("python", "pytest", "py-spy")
        git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
        for words in ["init", "add pytest.ini", "commit -m first"]:
            self.here(*git, *words.split())
        self.record("python", "work.py")
        commit = self.here("git", "rev-parse", "HEAD").stdout.strip()
        self.assertEqual(self.report("info")["comments"], [f"Git commit: {commit}"])
        source = self.folder / "work.py"
        source.write_text(source.read_text().replace("    for _", "    x += 0\n    for _"))
        with Daemon(self.folder) as daemon:
            costs = daemon.call(
                "source/lineCosts", profile=daemon.open(self.output), uri=source.as_uri()
            )
        self.assertEqual(max(costs["lines"], key=lambda c: c["self"])["line"], hot_line(source)[1])

    def test_the_store_keeps_the_newest_30_runs_and_touches_nothing_else(self):
        self.use("julia")
        store = self.folder / "store"
        old = [f"202001010000{second:02}000-k3Qx9a" for second in range(30)]
        for name in [*old, "2019 holidays"]:
            (store / name).mkdir(parents=True)
        options = ["--recordings=store", "--name=../a b", "--profiler=custom", "--result=r.json"]
        self.here(BINARY, "record", *options, *COPY, TESTDATA / "go-search/before.cpu.pb.gz")
        file = Path(json.loads((self.folder / "r.json").read_text())["file"])
        self.assertRegex(file.name, r"^\.\.-a-b \d\d\.\d\d\.\d\d\.pb\.gz$")
        self.assertEqual(sorted(os.listdir(store)), ["2019 holidays", *old[1:], file.parent.name])

    def test_running_processes_are_listed(self):
        with Daemon() as daemon:
            processes = {one["pid"]: one for one in daemon.call("record/processes")["processes"]}
            self.assertNotIn(daemon.process.pid, processes)
        self.assertEqual(processes[os.getpid()]["runtime"], "python")
        self.assertEqual(processes[os.getpid()]["program"], os.path.realpath(sys.executable))
