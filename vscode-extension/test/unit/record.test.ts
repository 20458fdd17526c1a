import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { listingOf } from "../../src/host/disassembly/listing";
import { iterationsFlag, needsIterations } from "../../src/host/record/benchmarks";
import { scriptCompiledFrom } from "../../src/host/record/compiled";
import { Machine } from "../../src/host/record/machine";
import { checkedTarget, whyNoProfile } from "../../src/host/record/profilers";
import * as recordings from "../../src/host/record/recordings";
import { goTests, splitArguments } from "../../src/host/record/targets";
import { scratchFolder } from "../support/scratch";
import { write } from "../support/write";
import type { AnnotatedDisassembly } from "../../src/protocol";

/** A folder with these shell scripts in it. */
function folderWith(scripts: Record<string, string> = {}): string {
  const folder = scratchFolder();
  for (const [name, script] of Object.entries(scripts)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  return folder;
}

test.for([
  ["", []],
  [`-n  3 "a b" 'c "d"' e\\ f`, ["-n", "3", "a b", 'c "d"', "e f"]],
  [`--x="1 \\"2\\"" "" $HOME it's`, ['--x=1 "2"', "", "$HOME", "it's"]],
] as const)("splits the arguments %j", ([text, words]) => {
  expect(splitArguments(text)).toEqual(words);
});

test("finds only what go test would run", () => {
  const text = [
    'func TestA(t *testing.T) { get("/*") }',
    "func Testing(t *testing.T) {}",
    "func TestMain(m *testing.M) {}",
    "/*\nfunc TestOld(t *testing.T) {}\n*/",
    "func Benchmark_é(b *testing.B) {\r",
  ].join("\n");
  expect(goTests("a_test.go", text)).toEqual([
    { name: "TestA", line: 0 },
    { name: "Benchmark_é", line: 6 },
  ]);
  expect(goTests("a.go", text)).toEqual([]);
});

const REFUSED = "echo perf_event_paranoid >&2; exit 1";

test.for<[Record<string, string>, "python" | "native", RegExp]>([
  [{ "py-spy": "" }, "python", /^py-spy$/],
  [{ ".venv/bin/py-spy": "" }, "python", /^py-spy$/],
  [{}, "python", /^cProfile,.*pip install py-spy/],
  [{ perf: "", valgrind: "" }, "native", /^perf$/],
  [{ perf: REFUSED, valgrind: "" }, "native", /^callgrind,.*perf_event_paranoid=2/],
  [{ perf: REFUSED }, "native", /^Error.*perf_event_paranoid=2.*install valgrind/],
  [{}, "native", /^Error: perf was not found.*linux-perf/],
])("with %j, chooses for %s", async ([scripts, wanted, expected]) => {
  const folder = folderWith(scripts);
  const machine = new Machine(folder, { PATH: folder }, []);
  expect(await machine.choose(wanted, folder).then(String, String)).toMatch(expected);
});

test("never takes a tool from the working folder", async () => {
  const machine = new Machine(folderWith({ go: "" }), { PATH: ".::bin" }, []);
  expect(await machine.find("go")).toBeUndefined();
});

test("says what is wrong with a task or a run", () => {
  expect(() => checkedTarget({ profiler: "gprof", program: "a" })).toThrow('"profiler"');
  expect(() => checkedTarget({ profiler: "go", program: ".", args: "-v" })).toThrow('"args"');
  expect(whyNoProfile("py-spy", "Error: Permission Denied")).toContain("ptrace_scope");
});

test("keeps the newest 30 recordings, and lists nothing else", async () => {
  recordings.keepRecordingsIn(folderWith());
  const files = [];
  for (let day = 1; day <= 31; day++) {
    const run = await recordings.newRun(new Date(2026, 0, day));
    files.push(recordings.recordingIn(run, "../a b", "pb.gz"));
    for (const file of [...files.slice(-1), `${run}/a.test`]) writeFileSync(file, "");
  }
  expect(await recordings.listRecordings()).toEqual(files.slice(1));
  expect(existsSync(path.dirname(files[0] ?? ""))).toBe(false);
});

test("puts each figure on its instruction, whatever the names hold", () => {
  const instructions = [
    { address: "0x10", text: "call    g", self: 0, total: 9 },
    { address: "0x15", text: "ret", self: 2, total: 2 },
  ];
  const run = { file: "/a/b.c", line: 7, inlined: ["h"], localFile: "/w/b.c", source: "\tg();\r" };
  const listing = listingOf({
    warnings: ["old"],
    routines: [{ name: "f\ng", binary: "/bin/x", runs: [{ ...run, instructions }] }],
    cells: [{ line: 2, text: "2%", heat: 1, stale: false }],
  } as AnnotatedDisassembly);
  expect(listing.text.split("\n")).toEqual([
    "; Note: old",
    "",
    "f g:  ; x",
    "; b.c:7 (in h)  g();",
    "    10  call    g",
    "    15  ret",
  ]);
  expect([listing.hottest, listing.cells[0]?.line]).toEqual([6, 6]);
  expect(listing.links).toEqual([{ listingLine: 3, columns: [2, 7], file: "/w/b.c", line: 7 }]);
});

test.for([
  ["go", ["-run=^$", "-bench=^BenchmarkMix$"], true],
  ["go-memory", ["-bench", "."], true],
  ["go", ["-bench=.", "-benchtime=5s"], false],
  ["go", ["-run=^TestMix$", "-benchmem"], false],
  ["node", ["-bench"], false],
] as const)("%s %s needs its iterations fixed: %s", ([profiler, args, expected]) => {
  expect(needsIterations({ profiler, program: ".", args: [...args] })).toBe(expected);
});

test("the slowest benchmark of a trial sets the iterations", () => {
  const printed = [
    "BenchmarkSort/10-2  \t 9125114\t       131.2 ns/op\t      80 B/op\t       1 allocs/op",
    "BenchmarkSort/1000-2\tit logs 7 things",
    "     646\t   1784985 ns/op",
    "ok  \texample.com/sort\t2.322s",
  ];
  expect(iterationsFlag(printed.join("\n"))).toEqual(["-benchtime=646x"]);
  expect(iterationsFlag("PASS\n")).toEqual([]);
});

test("a compiled script is found by its source map", async () => {
  const folder = scratchFolder();
  const script = write(`${folder}/out/main.js`, "");
  const map = write(`${script}.map`, '{ "sourceRoot": "", "sources": ["../src/main.ts"] }');
  expect(await scriptCompiledFrom(`${folder}/src/main.ts`, map)).toBe(script);
  expect(await scriptCompiledFrom(`${folder}/test/main.ts`, map)).toBeUndefined();
  expect(await scriptCompiledFrom(`${folder}/src/main.ts`, write(map, "{"))).toBeUndefined();
});
