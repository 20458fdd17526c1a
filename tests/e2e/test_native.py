"""Symbolizing, perf.data and disassembly, on a program that is compiled and recorded here."""

import functools
import json
import os
import platform
import shutil
import sys
import tempfile
import time
import unittest
from pathlib import Path

from support import PATIENCE, TESTDATA, Daemon, Json, RpcError, emberline, find_tool, run

HEATFLOW = TESTDATA / "cpp-gperftools"
HOT_LINE = ("mix", "mix.h", 4)
CALL_OF_WORK = 12
CANCELLED = -32800

scratch = Path()


def setUpModule() -> None:
    global scratch
    scratch = Path(tempfile.mkdtemp(prefix='it\'s a "folder" $(x) '))
    unittest.addModuleCleanup(shutil.rmtree, scratch)


def folder(name: str) -> Path:
    return Path(tempfile.mkdtemp(prefix=name, dir=scratch))


def isolated(**more: object) -> dict[str, str]:
    """An environment in which no binary is found by way of the user's own folders."""
    kept = {key: value for key, value in os.environ.items() if key != "PPROF_BINARY_PATH"}
    return kept | {"HOME": str(scratch)} | {key: str(value) for key, value in more.items()}


def build(home: Path, *flags: str) -> Path:
    """A program, and beside it a library whose hot function is inlined."""
    shutil.copytree(TESTDATA / "record", home, dirs_exist_ok=True)
    compiler = [find_tool("g++"), "-O2", "-g", "-fno-omit-frame-pointer", "-Wl,--build-id"]
    run(*compiler, *flags, "-fPIC", "-shared", "churn.cc", "-o", "libchurn.so", cwd=home)
    libraries = ["-L.", "-lchurn", "-Wl,-rpath,$ORIGIN,--no-as-needed", "-lprofiler"]
    run(*compiler, *flags, "main.cc", "-o", "program", *libraries, cwd=home)
    return home


@functools.cache
def recorded(*flags: str) -> Path:
    home = build(folder("built"), *flags)
    run("./program", cwd=home, env=isolated(CPUPROFILE="cpu.prof"))
    return home


def perf_record(home: Path, *flags: str) -> Path:
    output = folder("perf") / "perf.data"
    command = [find_tool("perf"), "record", "-e", "cpu-clock", "-F", "199", *flags, "-o", output]
    done = run(*command, home / "program", env=isolated(), check=False)
    if done.returncode != 0 and "perf_event_paranoid" in done.stderr:
        print("\n*** SKIPPED a test of perf.data: this kernel refuses perf ***", file=sys.stderr)
        raise unittest.SkipTest("the kernel refuses perf")
    assert done.returncode == 0, done.stderr
    return output


def report(*arguments: object, cwd: Path | None = None, **env: object) -> Json:
    done = emberline(*arguments, "--json", cwd=cwd or folder("empty"), env=isolated(**env))
    return json.loads(done.stdout)


def lines(*arguments: object, **options: object) -> Json:
    return report("top", "--lines", *arguments, **options)  # type: ignore[arg-type]


def hottest(top: Json) -> tuple[str, str, int]:
    row = top["rows"][0]
    return row["name"], Path(row["file"]).name, row["line"]


def lines_of(top: Json, function: str) -> set[int]:
    """But for those with the odd stray sample."""
    rows = [row for row in top["rows"] if row["total"] > top["total"] / 2]
    return {row["line"] for row in rows if row["name"] == function}


def tools(**programs: str | Path) -> Path:
    """A folder of tools: links to real ones, and scripts."""
    home = folder("tools")
    for name, content in programs.items():
        tool = home / name.replace("_", "-")
        if isinstance(content, Path):
            tool.symlink_to(content)
        else:
            tool.write_text(f"#!/bin/sh\n{content}\n")
            tool.chmod(0o755)
    return home


def binutils() -> str:
    real = {name: Path(find_tool(name)) for name in ("addr2line", "objdump")}
    return f"--tools={tools(**real)}"


def moved(home: Path) -> Path:
    """The profile of a program that has left the place where it ran."""
    run("./program", cwd=home, env=isolated(CPUPROFILE="cpu.prof"))
    profile = Path(shutil.move(home / "cpu.prof", folder("alone")))
    home.rename(profile.parent / "elsewhere")
    return profile


class NativeTest(unittest.TestCase):
    def assert_warns(self, result: Json, text: str) -> None:
        self.assertIn(text, "\n".join(result["warnings"]))


class Symbolizing(NativeTest):
    def test_matches_google_pprof_on_a_stored_profile(self) -> None:
        for flags in ([], [binutils()]):
            with self.subTest(flags):
                top = report("top", "--metric=samples", *flags, HEATFLOW / "cpu.prof")
                costs = {r["name"].split("::")[-1]: (r["self"], r["total"]) for r in top["rows"]}
                self.assertEqual(costs["smooth"], (189, 207))
                self.assertEqual(costs["neighbours"], (24, 24))

    def test_finds_the_inlined_line_in_a_library(self) -> None:
        for built in ((), ("-no-pie",)):
            for flags in ([], [binutils()]):
                with self.subTest(built=built, flags=flags):
                    top = lines(*flags, recorded(*built) / "cpu.prof")
                    self.assertEqual(hottest(top), HOT_LINE)
                    self.assertEqual(lines_of(top, "churn"), {6})
                    self.assertEqual(lines_of(top, "main"), {CALL_OF_WORK})
                    self.assertEqual(top["warnings"], [])

    def test_a_pprof_file_without_symbols(self) -> None:
        bare = folder("bare") / "bare.pb.gz"
        emberline("export", "-symbolize=none", "-o", bare, recorded() / "cpu.prof")
        self.assertEqual(hottest(lines("-symbolize=none", bare)), ("[libchurn.so]", "", 0))
        self.assertEqual(hottest(lines(bare)), HOT_LINE)

    def test_samplys_addresses_count_from_the_start_of_the_image(self) -> None:
        program = recorded("-no-pie") / "program"
        symbols = {
            row[-1]: row[0] for row in map(str.split, run("nm", program).stdout.splitlines())
        }
        base = next(
            row for row in run("readelf", "-lW", program).stdout.splitlines() if "LOAD" in row
        )
        address = int(symbols["_Z4workv"], 16) - int(base.split()[2], 16)
        thread = {
            "stringArray": [hex(address)],
            "resourceTable": {"lib": [0]},
            "funcTable": {"name": [0], "resource": [0]},
            "frameTable": {"func": [0], "address": [address]},
            "stackTable": {"frame": [0], "prefix": [None]},
            "samples": {"stack": [0], "time": [0]},
        }
        meta = {"preprocessedProfileVersion": 49, "interval": 1}
        profile = folder("samply") / "profile.json"
        libraries = [{"path": str(program)}]
        profile.write_text(json.dumps({"meta": meta, "libs": libraries, "threads": [thread]}))
        self.assertEqual(hottest(lines(profile)), ("work", "main.cc", 8))

    def test_runs_one_process_for_each_binary_and_asks_no_server(self) -> None:
        script = f'echo "$DEBUGINFOD_URLS|$5" >>"$LOG"; exec {find_tool("addr2line")} "$@"'
        log, home = folder("log") / "log", recorded()
        flag = f"--tools={tools(addr2line=script)}"
        lines(flag, home / "cpu.prof", home / "cpu.prof", LOG=log, DEBUGINFOD_URLS="file:///none")
        calls = log.read_text().splitlines()
        self.assertLessEqual({f"|{home}/program", f"|{home}/libchurn.so"}, set(calls))
        self.assertEqual(len(calls), len(set(calls)))

    def test_finds_binaries_that_have_moved(self) -> None:
        profile = moved(build(folder("gone")))
        now = profile.parent / "elsewhere"
        with Daemon(folder("empty"), env=isolated()) as daemon:
            opened = daemon.call("profile/open", sources=[str(profile)])
            missing = [Path(path).name for path in opened["missingBinaries"]]
            self.assertEqual(missing, ["program", "libchurn.so"])
            self.assert_warns(opened, "libchurn.so was not found")
        with Daemon(now, env=isolated()) as daemon:
            self.assertEqual(daemon.call("profile/open", sources=[str(profile)])["warnings"], [])

        renamed = shutil.copy2(now / "program", folder("other") / "renamed")
        for way, top in {
            "folder": lines(f"--binaries={now}", profile),
            "files": lines(f"--binaries={now}/libchurn.so", renamed, profile),
            "variable": lines(profile, PPROF_BINARY_PATH=f"/nowhere:{now}"),
            "workspace": lines(profile, cwd=profile.parent),
            "beside": lines(shutil.copy(profile, now)),
        }.items():
            with self.subTest(way):
                self.assertEqual(hottest(top), HOT_LINE)
                self.assertEqual(lines_of(top, "main"), {CALL_OF_WORK})

    def test_uses_separate_debug_files(self) -> None:
        profile = moved(build(folder("split")))
        now, kept = profile.parent / "elsewhere", folder("debug")
        run("objcopy", "--only-keep-debug", now / "libchurn.so", kept / "libchurn.so.debug")
        run("strip", now / "libchurn.so", now / "program")
        top = lines(f"--binaries={now}", profile)
        self.assertEqual(hottest(top), ("churn", "", 0))
        self.assert_warns(top, "program has no debug information")

        self.assertEqual(
            hottest(lines(f"--binaries={now}", f"--binaries={kept}", profile)), HOT_LINE
        )
        self.assertEqual(hottest(lines(f"--binaries={kept}", profile)), HOT_LINE)
        linked = shutil.move(kept / "libchurn.so.debug", now / "lines.dbg")
        run("objcopy", f"--add-gnu-debuglink={linked}", now / "libchurn.so")
        self.assertEqual(hottest(lines(f"--binaries={now}", profile)), HOT_LINE)

    def test_doubts_a_newer_binary_without_a_build_id(self) -> None:
        profile = shutil.copy(recorded() / "cpu.prof", folder("old"))
        os.utime(profile, (0, time.time() - 3600))
        self.assert_warns(lines(profile), "it is newer than the profile")

    def test_opens_whatever_becomes_of_the_tool(self) -> None:
        profile = recorded() / "cpu.prof"
        for warning, top in {
            "install LLVM or binutils": lines(profile, PATH=folder("empty")),
            "failed: no luck": lines(
                f"--tools={tools(addr2line='echo no luck >&2; exit 3')}", profile
            ),
            "did not answer": lines(f"--tools={tools(llvm_symbolizer='echo nonsense')}", profile),
            "printed nothing for 0.1 s": lines(
                f"--tools={tools(addr2line='exec sleep 600')}", "--tool-timeout=0.1", profile
            ),
        }.items():
            with self.subTest(warning):
                self.assert_warns(top, warning)
                self.assertEqual(hottest(top), ("churn", "", 0))

    def test_a_damaged_binary_gives_a_warning_or_nothing(self) -> None:
        whole, damaged = (HEATFLOW / "heatflow").read_bytes(), folder("damaged") / "heatflow"
        table = int.from_bytes(whole[40:48], "little")
        places = [*range(0, 300, 4), *range(table, len(whole), 28)]
        variants = [whole[:size] for size in (0, 4, 63, 500, table + 70)]
        variants += [whole[:at] + b"\xff" * 8 + whole[at + 8 :] for at in places]
        profile = shutil.copy(HEATFLOW / "cpu.prof", damaged.parent)
        with Daemon(None, env=isolated()) as daemon:
            daemon.call("initialize", capabilities={})
            for content in variants:
                damaged.write_bytes(content)
                opened = daemon.call("profile/open", sources=[profile], runTools=False)
                self.assertEqual(opened["metrics"][0]["total"], 420)
                daemon.call("profile/close", profile=opened["profile"])

    def test_cancelling_ends_the_tool(self) -> None:
        mark = folder("mark") / "pid"
        slow = tools(addr2line='echo $$ >"$MARK.new"; mv "$MARK.new" "$MARK"; exec sleep 600')
        with Daemon(folder("empty"), env=isolated(MARK=mark)) as daemon:
            request = daemon.start(
                "profile/open", sources=[str(recorded() / "cpu.prof")], tools=[str(slow)]
            )
            self.wait_until(mark.exists)
            daemon.notify("$/cancelRequest", id=request)
            self.assertEqual(daemon.wait_for(id=request)["error"]["code"], CANCELLED)
            self.wait_until(lambda: not Path("/proc", mark.read_text().strip()).exists())

    def wait_until(self, condition) -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def test_untrusted_runs_nothing_even_on_reload(self) -> None:
        home = folder("untrusted")
        spy = tools(**{name: 'touch "$MARK"' for name in ("addr2line", "objdump", "perf")})
        profile = Path(shutil.copy(recorded() / "cpu.prof", home))
        (home / "perf.data").write_bytes(b"PERFILE2" + bytes(200))
        options = {"runTools": False, "tools": [str(spy)]}
        with Daemon(home, env=isolated(MARK=home / "ran")) as daemon:
            opened = daemon.open(profile, **options)
            self.assertEqual(daemon.call("view/top", profile=opened)["rows"][0]["name"], "churn")
            os.utime(profile, (0, time.time() + 10))
            self.assert_warns(daemon.wait_for(method="profile/changed")["params"], "not trusted")
            with self.assertRaisesRegex(RpcError, "not trusted"):
                daemon.call("view/disassembly", profile=opened, pattern="churn")
            with self.assertRaisesRegex(RpcError, "not trusted"):
                daemon.open(home / "perf.data", **options)
            self.assertFalse((home / "ran").exists())
            daemon.open(profile, tools=[str(spy)])
            self.assertTrue((home / "ran").exists())


class PerfData(NativeTest):
    def test_has_inlined_frames_and_callers_on_their_calls(self) -> None:
        for built, flags in (((), ["-g"]), ((), ["--call-graph=dwarf"]), (("-no-pie",), ["-g"])):
            with self.subTest(built=built, flags=flags):
                top = lines(perf_record(recorded(*built), *flags))
                self.assertEqual(hottest(top), HOT_LINE)
                self.assertEqual(lines_of(top, "main"), {CALL_OF_WORK})
                self.assertEqual(top["warnings"], [])

    def test_without_stacks_and_with_perfs_own_total(self) -> None:
        data = perf_record(recorded())
        top = lines(data)
        self.assertEqual(hottest(top), HOT_LINE)
        periods = run("perf", "script", "-i", data, "-F", "period", env=isolated()).stdout
        self.assertEqual(top["total"], sum(map(int, periods.split())))

    def test_of_a_tracepoint_and_of_a_hybrid_cpu(self) -> None:
        find_tool("perf")
        for name, metric, total in (
            ("tracepoint-period.data", "sched:sched_stat_runtime", 77_923_430),
            ("hybrid.data", "cycles:P", 2_142_103_650),
        ):
            # perf refuses a file of another user, as a checkout may be.
            top = lines(Path(shutil.copy(TESTDATA / "perf-events" / name, folder("events"))))
            self.assertEqual((top["metric"], top["total"]), (metric, total))
            self.assertEqual(sum(row["self"] for row in top["rows"]), total)

    def test_a_rebuilt_binary_is_refused_unless_perf_kept_the_old_one(self) -> None:
        home = build(folder("rebuilt"))
        data = perf_record(home, "-g")
        build(home, "-O1")
        self.assertEqual(hottest(lines(data)), HOT_LINE)
        top = lines(data, HOME=folder("empty"))
        self.assert_warns(top, "libchurn.so is another build")
        self.assertEqual(hottest(top), ("[libchurn.so]", "", 0))

    def test_says_why_it_cannot_be_read(self) -> None:
        data = folder("cut") / "perf.data"
        data.write_bytes(b"PERFILE2" + bytes(20))
        for reason, path in (("perf failed", Path(find_tool("perf")).parent), ("install", scratch)):
            done = emberline("top", data, env=isolated(PATH=path), check=False)
            self.assertEqual(done.returncode, 1)
            self.assertIn(reason, done.stderr)


def instructions(routine: Json) -> list[Json]:
    return [one | {"run": part} for part in routine["runs"] for one in part["instructions"]]


class Disassembly(NativeTest):
    def assert_hot_division(self, code: Json) -> None:
        (routine,) = code["routines"]
        self.assertEqual(routine["name"], "churn")
        listed = instructions(routine)
        self.assertEqual(sum(one["self"] for one in listed), routine["self"])
        at = max(range(len(listed)), key=lambda i: listed[i]["self"])
        # A timer's interrupt waits for a slow instruction to end.
        division = next(one for one in (listed[at], listed[at - 1]) if "div" in one["text"])
        self.assertEqual(division["run"]["inlined"], ["mix"])
        self.assertIn("return x / divisor", division["run"]["source"])

    def assert_cost_is_on_the_call(self, *arguments: object) -> None:
        listed = instructions(report("disasm", "^main$", *arguments)["routines"][0])
        self.assertRegex(max(listed, key=lambda one: one["total"])["text"], r"^(call|bl).*work")

    def test_finds_the_hot_instruction(self) -> None:
        for flags in ([], [binutils()]):
            with self.subTest(flags):
                profile = recorded() / "cpu.prof"
                self.assert_hot_division(report("disasm", "^mix$", *flags, profile))
                self.assert_cost_is_on_the_call(*flags, recorded("-no-pie") / "cpu.prof")

    def test_of_perf_data_and_of_its_text(self) -> None:
        data = perf_record(recorded("-no-pie"), "-g")
        text = data.with_name("perf.txt")
        text.write_text(run("perf", "script", "-i", data, env=isolated()).stdout)
        for profile in (data, text):
            with self.subTest(profile.name):
                self.assert_hot_division(report("disasm", "^churn$", profile))
                self.assert_cost_is_on_the_call(profile)

    def test_of_callgrind_counts_each_instruction(self) -> None:
        output = folder("callgrind") / "out"
        flags = ["--tool=callgrind", "--dump-instr=yes", f"--callgrind-out-file={output}"]
        run(find_tool("valgrind"), *flags, recorded() / "program", "750")
        listed = instructions(report("disasm", "^churn", output)["routines"][0])
        self.assertEqual([one["self"] for one in listed if "div" in one["text"]], [1000] * 3)

    @unittest.skipUnless(platform.machine() == "x86_64", "only x86 has two syntaxes")
    def test_prints_either_syntax(self) -> None:
        profile = recorded() / "cpu.prof"
        for flags in ([], [binutils()]):
            att = emberline("-disasm=churn", *flags, profile).stdout
            self.assertRegex(att, r"; mix\.h:4 \(in mix\)  return x / divisor")
            self.assertRegex(att, r": divq? +%r")
            intel = emberline("-disasm=churn", "-intel_syntax", *flags, profile).stdout
            self.assertRegex(intel, r": div +r")

    def test_follows_the_view_and_gives_cells(self) -> None:
        with Daemon(recorded(), env=isolated()) as daemon:
            profile = daemon.open(recorded() / "cpu.prof")
            key = daemon.call("view/top", profile=profile)["rows"][0]["key"]
            code = daemon.call("view/disassembly", profile=profile, key=key)
            self.assert_hot_division(code)
            listed = instructions(code["routines"][0])
            with_cost = [number for number, one in enumerate(listed, 1) if one["total"]]
            self.assertEqual([cell["line"] for cell in code["cells"]], with_cost)
            with self.assertRaisesRegex(RpcError, "no such function"):
                daemon.call("view/disassembly", profile=profile, key=key, view={"ignore": "churn"})

    def test_says_why_there_is_none(self) -> None:
        folded = folder("folded") / "stacks.folded"
        folded.write_text("main;work 3\n")
        for reason, arguments in {
            "no machine addresses": ["work", folded],
            "no function with a cost matches": ["absent", folded],
            "was not found": ["index.distance", TESTDATA / "go-search/before.cpu.pb.gz"],
        }.items():
            done = emberline("disasm", *arguments, cwd=folded.parent, env=isolated(), check=False)
            self.assertIn(reason, done.stderr)
            self.assertNotEqual(done.returncode, 0)
