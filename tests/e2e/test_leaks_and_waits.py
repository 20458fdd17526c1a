"""From recording to the line of a planted leak or a planted wait, with the real tools."""

import json
import subprocess
from pathlib import Path

from record_support import RecordTest, hot_line
from support import PATIENCE, Daemon, emberline, run


class Planted(RecordTest):
    def measure(self, what, *command, profiler="auto"):
        return self.record(*command, options=[f"--measure={what}", f"--profiler={profiler}"])

    def hottest(self, **view):
        with Daemon(self.folder) as daemon:
            daemon.call("annotations/set", profile=daemon.open(self.output), view=view, context={})
            return {"lines": daemon.call("annotations/hotLines")["lines"], "warnings": []}

    def assert_leaks(self, leaks, file):
        growing = [line for line in leaks["lines"] if line["trend"] == "growing"]
        found = [(line["uri"].rpartition("/")[2], line["line"]) for line in growing]
        self.assertEqual(found[:1], [hot_line(self.folder / file, "leak")], leaks)

    def assert_mostly_waits(self, function):
        rows = self.report("top")["rows"]
        time = next(row["time"] for row in rows if function in row["name"])
        self.assertGreater(time["waiting"], 10 * time["running"])


class Native(Planted):
    def setUp(self):
        self.use("planted")
        self.here("g++", "-O2", "-g", "shop.cc", "-o", "till", timeout=PATIENCE)

    def test_heaptrack_finds_the_leak_beside_a_cache_and_churn(self):
        result = self.measure("memory", "./till")
        self.assertEqual(result["recording"]["profiler"], "heaptrack")
        self.assert_hot(self.hottest(metric="leaked_space"), "shop.cc", "leak")
        leaks = self.report("leaks")
        self.assert_leaks(leaks, "shop.cc")
        trends = {line["function"].split("(")[0]: line["trend"] for line in leaks["lines"]}
        self.assertEqual(trends["load_catalogue"], "grewOnce")

        with Daemon(self.folder) as daemon:
            profile = daemon.open(self.output)
            held = daemon.call("view/timeline", profile=profile, view={})["held"]
            views = [{"metric": "peak_space"}, {"heldAt": held["peakTime"]}]
            tops = [daemon.call("view/top", profile=profile, view=view) for view in views]
            self.assertEqual(tops[0]["rows"], tops[1]["rows"])
            self.assertEqual(tops[1]["total"], held["peak"])

    def test_heaptrack_says_that_it_misses_what_a_shell_runs(self):
        result = self.measure("memory", "bash", "-c", "./till; true")
        self.assertRegex(" ".join(result["warnings"]), "the programs that bash runs may be missing")

    def test_dhat_stands_in_for_heaptrack(self):
        self.stand_in("heaptrack", "exit 1")
        result = self.measure("memory", "./till")
        self.assertRegex(result["warnings"][0], "recorded with dhat, which has no timeline")
        self.assert_hot(self.hottest(metric="leaked_space"), "shop.cc", "leak")

    def test_jemallocs_dumps_are_a_series(self):
        (library,) = Path("/usr/lib").glob("*/libjemalloc.so.2")
        options = "prof:true,lg_prof_sample:0,lg_prof_interval:22,prof_prefix:dump"
        run("./till", cwd=self.folder, env={"LD_PRELOAD": library, "MALLOC_CONF": options})
        dumps = sorted(self.folder.glob("dump.*.heap"))
        self.assert_leaks(
            json.loads(emberline("leaks", "--json", *dumps, cwd=self.folder).stdout), "shop.cc"
        )

    def test_perf_finds_the_wait(self):
        self.needs_perf()
        trial = [
            "perf",
            "record",
            "--no-buildid",
            "--no-bpf-event",
            "-e",
            "cs:k",
            "-o",
            "/dev/null",
        ]
        if self.here(*trial, "true", check=False).returncode != 0:
            self.skipTest("this kernel does not let perf see switches of threads")
        self.assert_hot(self.measure("waiting", "./till"), "shop.cc", "wait")
        self.assertEqual(self.report("info")["defaultMetric"], "wall")
        self.assert_mostly_waits("charge_card")


class Go(Planted):
    def setUp(self):
        self.use("planted", "go")

    def test_the_block_profile_finds_the_wait(self):
        self.assert_hot(self.measure("waiting", "go", "test", "./shop"), "shop/shop.go", "wait")

    def test_the_heap_profile_finds_the_leak(self):
        self.measure("memory", "go", "test", "./shop")
        self.assert_hot(self.hottest(metric="inuse_space"), "shop/shop.go", "leak")

    def test_a_server_that_is_asked_at_intervals(self):
        self.here("go", "build", "-o", "server", "./shop")
        server = self.enterContext(subprocess.Popen(self.folder / "server", stdout=subprocess.PIPE))
        self.addCleanup(server.kill)
        url = f"http://{server.stdout.readline().decode().strip()}/debug/pprof/heap?gc=1"
        words = ["leaks", "--snapshots=5", "--interval=0.01", url]
        leaks = json.loads(emberline(*words, "--json", cwd=self.folder).stdout)
        self.assert_leaks(leaks, "shop/shop.go")
        self.assertEqual(len(leaks["moments"]), 5)
        trends = {line["code"].split()[0]: line["trend"] for line in leaks["lines"] if line["code"]}
        self.assertEqual((trends["catalogue"], trends["draft"]), ("grewOnce", "churns"))
        text = emberline(*words, cwd=self.folder).stdout
        self.assertRegex(
            text, r"Keeps growing\n.*\n +\+[\d.]+ MB .*█  shop/shop.go:\d+  receipts = "
        )


class Java(Planted):
    def setUp(self):
        self.use("planted", "javac")
        self.here("javac", "Shop.java")

    def test_the_wait_stands_out_once_the_idle_pool_is_left_out(self):
        self.assert_hot(self.measure("waiting", "java", "Shop"), "Shop.java", "wait")
        self.assert_mostly_waits("chargeCard")
        self.assertIn("Unsafe.park", self.report("top")["rows"][0]["name"])
        done = emberline("top", "--drop-idle", "--json", self.output)
        self.assertIn("Thread.sleep", json.loads(done.stdout)["rows"][0]["name"])
        self.assertRegex(done.stderr, r"left out .* threads waited for work, in .*getTask")

    def test_old_objects_name_the_leak_and_the_field_that_holds_it(self):
        self.assert_hot(self.measure("memory", "java", "Shop"), "Shop.java", "leak")
        self.assertEqual(self.labels("held_by", "printReceipt")[0], "Shop.receipts")


class Python(Planted):
    def test_tracemalloc_finds_the_leak(self):
        self.use("planted", "pytest")
        result = self.measure("memory", "python", "shop.py")
        self.assert_hot(result, "shop.py", "leak")
        self.assertEqual(result["lines"][0]["function"], "print_receipt")

    def test_both_samplers_find_the_wait_and_the_idle_pool(self):
        for python, profiler in [("python", "py-spy-wall"), ("python3.15", "python-sampler-wall")]:
            with self.subTest(profiler):
                self.use("planted", "pytest", "py-spy", *{python} - {"python"})
                result = self.measure("waiting", python, "shop.py", profiler=profiler)
                self.assert_hot(result, "shop.py", "wait")
                self.assertEqual(self.report("top")["rows"][0]["name"], "_worker")
                self.assertEqual(
                    self.report("top", "--drop-idle")["rows"][0]["name"], "charge_card"
                )

    def test_a_late_thread_is_at_its_time_or_the_range_is_doubted(self):
        for python, profiler in [("python", "py-spy-wall"), ("python3.15", "python-sampler-wall")]:
            with self.subTest(profiler):
                self.use("planted", "pytest", "py-spy", *{python} - {"python"})
                (self.folder / "late.py").write_text(
                    "import threading, time\n"
                    "def late(): time.sleep(0.5)\n"
                    "time.sleep(1)\n"
                    "threading.Thread(target=late).start()\n"
                )
                self.measure("waiting", python, "late.py", profiler=profiler)
                self.assertIn("late", [row["name"] for row in self.report("top")["rows"]])
                early = self.report("top", "--filefunctions", "--time-range=0:0.2s")
                if profiler == "py-spy-wall":
                    self.assertRegex(early["warnings"][0], "only the order")
                else:
                    self.assertEqual(early["warnings"], [])
                    self.assertNotIn("late", [row["name"] for row in early["rows"]])


class JavaScript(Planted):
    def setUp(self):
        self.use("planted", "node")

    def test_the_heap_sampler_finds_the_leak(self):
        # V8 may inline the function into its caller.
        result = self.measure("memory", "node", "--no-opt", "shop.js")
        self.assert_hot(result, "shop.js", "leak")

    def test_idle_time_keeps_its_name_in_only_my_code(self):
        self.measure("waiting", "node", "shop.js")
        names = [row["name"] for row in self.report("top", "--only-my-code")["rows"]]
        self.assertIn("(idle)", names)
