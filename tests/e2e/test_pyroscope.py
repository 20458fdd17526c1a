"""Queries of a stand-in for Pyroscope, through the command line, the protocol and the agents' tools."""

import base64
import json
import re
import subprocess
import time

from history_support import PROGRAM, STACKS, TOTALS, HistoryCase, folded
from pyroscope_server import CPU, TYPE, Pyroscope
from support import BINARY, RpcError, emberline

SECRET = "s3cret/+="
IN_USE = "memory:inuse_space:bytes:space:bytes"


def profile(
    scale=1, minutes=5, kind=CPU, service="rank", path="/build/app/rank.py", stacks=STACKS, **labels
):
    found = []
    for row in folded(PROGRAM, stacks, path).splitlines():
        frames = re.findall(r"(\w+) \((\S+):(\d+)\)", row)
        found.append(
            ([(name, file, int(line)) for name, file, line in frames], scale * int(row.split()[-1]))
        )
    return {
        "labels": {TYPE: kind, "service_name": service, **labels},
        "minutes": minutes,
        "stacks": found,
    }


class PyroscopeCase(HistoryCase):
    def serve(self, *profiles, **options):
        self.server = self.enterContext(Pyroscope(list(profiles), **options))
        self.env["PYROSCOPE_URL"] = self.server.url

    def run_with(self, *words, check=True, **env):
        return emberline(*words, cwd=self.folder, env=self.env | env, check=check)

    def top(self, *words, **env):
        return json.loads(self.run_with("top", "--json", *words, **env).stdout)

    def refusal(self, query, **env):
        done = self.run_with("top", query, check=False, **env)
        self.assertIn(done.returncode, (1, 2))
        self.assertNotIn(SECRET, done.stderr)
        return done.stderr


class Queries(PyroscopeCase):
    def test_a_query_chooses_the_service_the_type_the_range_and_the_labels(self):
        odd = 'a/b "c"?'
        self.serve(
            profile(1, env="prod"),
            profile(10, env="test", **{"k8s.pod": "x}y"}),
            profile(100, minutes=90, env="prod"),
            profile(1000, kind="memory:alloc_space:bytes:space:bytes"),
            profile(10_000, service=odd),
        )
        ago = time.strftime("%Y-%m-%dT%H:%M+02:00", time.gmtime(time.time() + 7200 - 3600))
        for query, scale in {
            "rank": 11,
            'rank{env="prod"}': 1,
            '{service_name=~"r.*", env!="prod"}': 10,
            'rank{"k8s.pod"="x}y"}?type=process_cpu': 10,
            "rank?from=now-2h": 111,
            "rank?to=now-1h": 100,
            f"rank?from=now-3h&to={ago}": 100,
            f"rank?type={CPU}": 11,
            "rank?type=alloc_space": 1000,
            odd.replace("?", "%3F"): 10_000,
        }.items():
            with self.subTest(query):
                top = self.top("pyroscope:" + query)
                self.assertEqual((top["total"], top["warnings"]), (100 * scale, []))

    def test_the_download_keeps_its_range_and_its_warnings_and_no_made_up_period(self):
        self.serve(profile(service_git_ref="v1"), profile(service_git_ref="v2"), depth=2)
        self.open("pyroscope:rank?from=now-30m")
        [kept] = self.ask("profile/info")["sources"]
        self.server.fault = 500, {}, b""
        info = json.loads(self.run_with("info", "--json", kept).stdout)
        self.assertEqual(
            (info["writer"], info["period"], info["durationNanos"]),
            ("Pyroscope", 0, 1800 * 10**9),
        )
        mixed, truncated = self.top(kept)["warnings"]
        self.assertRegex(mixed, r"mixes 2 builds \(v1, v2\).*service_git_ref$")
        self.assertIn("moved 70.0% of its cost to the function `other`", truncated)

    def test_a_query_alone_asks_for_its_summary(self):
        self.serve(profile())
        self.assertIn("hottest line", self.run_with("pyroscope:rank").stdout)
        self.assertIn("there are rank", self.run_with("pyroscope:", check=False).stderr)
        self.assertIn("the labels are service_name", self.refusal('pyroscope:rank{evn="prod"}'))
        self.assertNotIn(
            "k3y", self.refusal("pyroscope:rank", PYROSCOPE_URL=self.server.url + "/x?token=k3y")
        )

    def test_times_show_their_period_so_that_noise_is_no_regression(self):
        def run(name, period, first):
            stacks = [([(f"f{n}", "a.py", n + 1)], period * (20 + n % 7)) for n in range(1, 30)]
            return profile(run=name) | {"stacks": [([("f0", "a.py", 1)], period * first), *stacks]}

        tick = 10**7
        self.serve(run("base", tick, 20), run("same", tick, 28), run("slow", tick, 120))
        for name, status in {"same": 0, "slow": 3}.items():
            sides = '--baseline=pyroscope:rank{run="base"}', f'pyroscope:rank{{run="{name}"}}'
            self.assertEqual(self.run_with("check", *sides, check=False).returncode, status, name)

    def test_sums_that_mislead_are_warned_of(self):
        self.serve(profile(kind=IN_USE, minutes=7 * 24 * 60 - 30))
        warnings = self.top("pyroscope:rank?from=now-170h&to=now-160h")["warnings"]
        self.assertRegex("\n".join(warnings), "added up over all snapshots.*\n.*only 7 days")
        self.assertIn(
            "cannot give a series",
            self.run_with("leaks", *["pyroscope:rank"] * 3, check=False).stderr,
        )

    def test_two_releases_are_compared_by_the_gate_and_by_an_agent(self):
        slower = [(stack, cost * (3 if cost == 20 else 1)) for stack, cost in STACKS]
        self.serve(profile(10**8, version="1"), profile(10**8, stacks=slower, version="2"))
        old, new = (f'pyroscope:rank{{version="{n}"}}' for n in (1, 2))
        checked = self.run_with("check", "--baseline", old, new, check=False)
        self.assertEqual(checked.returncode, 3)
        self.assertIn("Regression in score", checked.stdout)
        call = {"name": "compare", "arguments": {"before": old, "after": new}}
        hello = {
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": {"name": "t", "version": "1"},
        }
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(
            [BINARY, "mcp"], cwd=self.folder, env=self.env, text=True, **pipes
        ) as tools:
            for number, (method, params) in enumerate(
                [("initialize", hello), ("tools/call", call)]
            ):
                request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
                print(json.dumps(request), file=tools.stdin, flush=True)
                reply = json.loads(tools.stdout.readline())
        self.assertIn("app/rank.py:18", reply["result"]["content"][0]["text"])

    def test_the_protocol_lists_what_the_server_has(self):
        self.serve(
            profile(env="b"),
            profile(env="a", **{"k8s.pod": "x"}),
            profile(kind=IN_USE, env="c"),
            profile(service="old", minutes=300),
        )
        self.open()

        def items(query, **params):
            return self.daemon.call("pyroscope/labels", query="pyroscope:" + query, **params)[
                "items"
            ]

        self.assertEqual(items("", name="service_name"), ["rank"])
        self.assertEqual(items("?from=now-24h", name="service_name"), ["old", "rank"])
        self.assertEqual(items("rank", name=TYPE), [IN_USE, CPU])
        self.assertEqual(items(f"rank?type={CPU}", name="env"), ["a", "b"])
        self.assertEqual(items("rank"), [TYPE, "env", "k8s.pod", "service_name"])


class Code(PyroscopeCase):
    # These lines fit the text equally well whichever comes first.
    TWO = [(["return score(cleaned)", "total = 0"], 9)]
    SWAPPED = PROGRAM.replace("    total = 0\n", "    extra = 1\n    total = 0\n")

    def test_costs_follow_their_lines_from_the_commit_or_the_tag_that_ran(self):
        ran = self.commit()
        self.git("tag", "v1.2.0")
        self.commit(self.SWAPPED)
        self.commit(self.SWAPPED + "\n# Newer.\n")
        for ref, line in {
            ran: "total = 0",
            "v1.2.0": "total = 0",
            "main": "extra = 1",
            "v1.2.0~0 --x": "extra = 1",
        }.items():
            with self.subTest(ref):
                self.serve(profile(stacks=self.TWO, service_git_ref=ref, build=ref))
                self.open(f'pyroscope:rank{{build="{ref}"}}')
                self.assertEqual(self.totals(), {"return score(cleaned)": 9, line: 9})

    def test_the_root_path_tells_apart_the_programs_of_one_repository(self):
        own = self.write(PROGRAM, "services/rank/main.py")
        for other in ("main.py", "services/mail/main.py"):
            self.write(PROGRAM, other)
        for root, found in {
            "services/rank": TOTALS,
            "../workspace/services/mail": {},
            "nowhere": {},
        }.items():
            with self.subTest(root):
                self.serve(profile(path="/srv/main.py", service_root_path=root))
                self.open("pyroscope:rank")
                self.assertEqual(self.totals(own), found)
                self.assertEqual(self.totals(self.folder / "services/mail/main.py"), {})


class Access(PyroscopeCase):
    def test_a_token_a_tenant_and_a_path(self):
        self.serve(
            profile(),
            path="/api/datasources/proxy/uid/p",
            authorization="Bearer " + SECRET,
            tenant="a",
        )
        self.assertEqual(
            self.top("pyroscope:rank", PYROSCOPE_TOKEN=SECRET + "\n", PYROSCOPE_TENANT_ID="a")[
                "total"
            ],
            100,
        )
        self.assertIn("needs a token", self.refusal("pyroscope:rank"))
        self.assertIn(
            "did not accept the token", self.refusal("pyroscope:rank", PYROSCOPE_TOKEN=SECRET + "x")
        )
        self.assertIn("several tenants", self.refusal("pyroscope:rank", PYROSCOPE_TOKEN=SECRET))
        self.assertIn(
            "line break", self.refusal("pyroscope:rank", PYROSCOPE_TOKEN="a\r\nX-More: b")
        )
        self.assertIn(
            "no Pyroscope server answers",
            self.refusal("pyroscope:rank", PYROSCOPE_URL=self.server.url + "/x"),
        )
        stored = [path.read_bytes() for path in (self.home / "cache").rglob("*") if path.is_file()]
        self.assertTrue(stored and not any(SECRET.encode() in content for content in stored))

    def test_a_password_also_in_the_variables_of_pyroscopes_own_client(self):
        self.serve(
            profile(), authorization="Basic " + base64.b64encode(b"7:" + SECRET.encode()).decode()
        )
        theirs = {
            "PYROSCOPE_URL": "",
            "PROFILECLI_URL": self.server.url,
            "PROFILECLI_USERNAME": "7",
        }
        self.assertEqual(
            self.top("pyroscope:rank", **theirs, PROFILECLI_PASSWORD=SECRET)["total"], 100
        )
        self.assertIn(
            "did not accept the user name and password",
            self.refusal("pyroscope:rank", **theirs, PROFILECLI_PASSWORD="x"),
        )

    def test_credentials_go_to_no_other_server(self):
        other = self.enterContext(Pyroscope([profile()]))
        self.serve(profile())
        self.env["PYROSCOPE_TOKEN"] = SECRET
        self.open("pyroscope:rank", pyroscope={"url": other.url})
        self.assertEqual({headers["Authorization"] for headers in other.heard}, {None})
        other.heard.clear()
        self.server.fault = 307, {"Location": other.url + "/querier.v1.QuerierService/Series"}, b""
        self.assertIn("redirects elsewhere", self.refusal("pyroscope:rank"))
        self.assertEqual(other.heard, [])


class Mistakes(PyroscopeCase):
    def test_each_gets_a_plain_message(self):
        self.serve(profile(kind=IN_USE), profile(kind="memory:alloc_space:bytes:space:bytes"))
        for query, message in {
            "": "name a service after pyroscope:; in this range there are rank",
            "rnak": "no data for .*; its services are rank",
            'rank{env="x"}': "no data for .* UTC; try a longer range",
            "rank?to=now-2h": "nor for any other service",
            "rank?to=now-9d": "look back only 7 days",
            "rank": "no profile of the type .cpu.*alloc_space, inuse_space",
            "rank?type=memory": "several profile types fit",
            "rank?from=now-2d": "refused the range as too long",
            "rank{env=x}": "refused the query .parse error",
            "rank{env": "closing }",
            "rank?env=x": "labels go in braces",
            "rank?from=2026-02-30T10:00Z": "not a usable time",
            "rank?from=2026-02-03T10:00": "not a usable time",
            "rank?from=now-4000000000d": "not a usable time",
            "rank?from=now": "start before it ends",
        }.items():
            with self.subTest(query):
                self.assertRegex(self.refusal("pyroscope:" + query), message)
        self.assertIn("set PYROSCOPE_URL", self.refusal("pyroscope:rank", PYROSCOPE_URL=""))

    def test_so_does_a_server_that_is_none_or_that_fails(self):
        self.serve()
        self.open()
        for fault, message in [
            ((200, {"Content-Type": "text/html"}, b"<html>"), "it is a web page"),
            ((200, {}, b"\xff\xff\xff"), "not that of Pyroscope"),
            ((403, {}, b""), "lets nobody read"),
            ((429, {}, b'{"message": 7}'), "too much for the server"),
            ((502, {"Content-Type": "text/html"}, b"<h1>"), r"failed \(502 Bad Gateway\)"),
        ]:
            self.server.fault = fault
            with self.subTest(message), self.assertRaisesRegex(RpcError, message):
                self.daemon.open("pyroscope:rank")
