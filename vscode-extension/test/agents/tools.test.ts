// The official MCP client drives `emberline mcp`.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { chmodSync, cpSync, existsSync, symlinkSync } from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { DAEMON, TESTDATA } from "../support/paths";
import { scratchFolder } from "../support/scratch";
import { write } from "../support/write";

const MODES = ["legacy", "auto", { pin: "2026-07-28" }] as const;
const DISTANCE = "example.com/search/index.distance";

async function connect(mode: (typeof MODES)[number], ...flags: string[]) {
  const scratch = scratchFolder();
  const folder = path.join(scratch, "project");
  cpSync(path.join(TESTDATA, "go-search"), folder, { recursive: true });
  const transport = new StdioClientTransport({
    command: DAEMON,
    args: ["mcp", ...flags.map((flag) => flag.replace("$SCRATCH", scratch))],
    cwd: folder,
    env: { XDG_CACHE_HOME: path.join(scratch, "cache") },
    stderr: "pipe",
  });
  let log = "";
  transport.stderr?.on("data", (bytes: Buffer) => (log += bytes.toString()));
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  const faults: Error[] = [];
  client.onerror = (error) => faults.push(error);
  await client.connect(transport);
  onTestFinished(async () => {
    await client.close();
    expect(faults).toEqual([]);
  });

  /** A failure's text starts with `!`. */
  async function call(name: string, args: Record<string, unknown>, signal?: AbortSignal) {
    const { content, isError } = await client.callTool({ name, arguments: args }, { signal });
    const text = content[0]?.type === "text" ? content[0].text : "";
    expect(Buffer.byteLength(text)).toBeLessThan(8000);
    return (isError ? "!" : "") + text;
  }
  const at = (name: string) => path.join(folder, name);
  return { client, call, at, scratch, log: () => log };
}

describe.each(MODES)("in the mode %j", (mode) => {
  test("every tool answers, and a profile is read once", async () => {
    const { client, call, at, log } = await connect(mode);
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toEqual([
      "summary",
      "source",
      "calls",
      "compare",
      "leaks",
    ]);
    expect(tools.every(({ annotations }) => annotations?.readOnlyHint)).toBe(true);

    const profile = "before.cpu.pb.gz";
    const [summary, source, calls] = await Promise.all([
      call("summary", { profile }),
      call("source", { profile: at(profile), function: DISTANCE }),
      call("calls", { profile, function: "distance" }),
    ]);
    expect(summary).toMatch(`The hottest line is in ${DISTANCE} at src/index/index.go:55`);
    expect(source).toMatch(/43\.7% +55 +row := make\(\[\]int/);
    expect(calls).toMatch(/Callers.*\n.*\n70\.3% +\S+Suggest +src\/index\/index.go:36 /);
    expect(calls).toMatch(/Callees.*\n.*\n[\d.]+% +runtime\.makeslice /);

    const compared = await call("compare", { before: [profile], after: "after.cpu.pb.gz" });
    expect(compared).toMatch(
      /^CPU time fell from 5\.42 s to 4\.18 s \(-22\.9%\), which is beyond noise/,
    );
    expect(compared).toMatch(/Shrank\n.*\n-1\.\d+ s .*index\.distance +src\/index\/index.go:55 /);

    const header = "heap_v2/1\n  t*: 1: 1 [0: 0]\n";
    for (const [i, size] of [1000, 2000, 3000, 4000].entries()) {
      write(at(`heaps/${i}.heap`), `${header}@ 0x10\n  t*: 1: ${size} [0: 0]\n`);
    }
    expect(await call("leaks", { profiles: ["heaps"] })).toMatch(/^The memory that keeps growing/);
    await expect.poll(log).toMatch("0.heap");
    expect(log().match(/read .*before\.cpu/g)).toHaveLength(1);
  });

  test("a cancelled call gets no reply, and its load serves the next", async () => {
    const { call, at, scratch, log } = await connect(mode, "--tools=$SCRATCH");
    // This stands in for perf, and prints its sample once it is told to.
    const script = `#!/bin/sh
      [ "$1" = script ] || exit 1
      touch '${scratch}/started'
      until [ -f '${scratch}/go' ]; do sleep 0.05; done
      printf 'app 1 1.0: 5 cycles:\\n\\t10 spin+0x1 (/app)\\n\\n'`;
    chmodSync(write(path.join(scratch, "perf"), script), 0o755);
    write(at("perf.data"), "PERFILE2".padEnd(200, "\0"));
    const abort = new AbortController();
    const slow = call("summary", { profile: "perf.data" }, abort.signal);
    await expect.poll(() => existsSync(path.join(scratch, "started"))).toBe(true);
    abort.abort();
    await expect(slow).rejects.toThrow();
    expect(await call("summary", { profile: "after.cpu.pb.gz" })).toMatch(/^The hottest/);
    write(path.join(scratch, "go"), "");
    expect(await call("summary", { profile: "perf.data" })).toMatch(
      /^The hottest function is spin/,
    );
    await expect.poll(() => log().match(/read .*perf\.data/g)).toHaveLength(1);
  });
});

describe("the tools", () => {
  const PROGRAM = "def work():\n    rest()\n    spin()\n";

  test("follow an edit, and read a profile again once it is replaced", async () => {
    const { call, at } = await connect("legacy");
    write(at("app.py"), PROGRAM);
    write(at("p.folded"), "work (app.py:3) 9\nwork (app.py:2) 1\n");
    expect(await call("summary", { profile: "p.folded" })).toMatch("work at app.py:3");
    write(at("app.py"), `import os\n\n${PROGRAM}`);
    expect(await call("source", { profile: "p.folded", function: "work" })).toMatch("app.py:5");
    write(at("p.folded"), "work (app.py:4) 90\n");
    expect(await call("summary", { profile: "p.folded" })).toMatch("work at app.py:4");
  });

  test("show no source outside the workspace, even through a link", async () => {
    const { call, at, scratch } = await connect("legacy");
    const secret = write(path.join(scratch, "elsewhere/key.py"), "def leak():\n    hunter2()\n");
    symlinkSync(secret, at("link.py"));
    const beside = write(path.join(scratch, "elsewhere/p.folded"), "m;leak (key.py:2) 5\n");
    write(at("direct.folded"), `m;leak (${secret}:2) 5\n`);
    write(at("linked.folded"), "m;leak (link.py:2) 5\n");
    for (const profile of [beside, "direct.folded", "linked.folded"]) {
      const answers = [
        await call("summary", { profile }),
        await call("source", { profile, function: "leak" }),
        await call("calls", { profile, function: "m" }),
        await call("compare", { before: write(at("b.folded"), "m;other 900\n"), after: profile }),
      ];
      expect(answers.join()).not.toMatch(/hunter2|^!/);
      expect(answers[1]).toMatch(/^leak: self 5/);
    }
  });

  test("keep within their size, and take back a name that they had to cut", async () => {
    const { call, at } = await connect("legacy");
    const lines = Array.from({ length: 3000 }, (_, i) => `    step_${i}(日本語)`);
    write(at("long.py"), `def long():\n${lines.join("\n")}\n`);
    const names = Array.from({ length: 50 }, (_, i) => `f${i}<${"ü".repeat(4000)}>`);
    const stacks = names.map((name, i) => `${name} ${100 - i}`);
    write(
      at("p.folded"),
      [...stacks, "long (long.py:2500) 7", "long (long.py:9) 1", ""].join("\n"),
    );
    const summary = await call("summary", { profile: "p.folded", limit: 100 });
    expect(summary).toMatch(/\d+ more are left out/);
    const [cut] = /f0<ü+…/.exec(summary) ?? [];
    expect(await call("calls", { profile: "p.folded", function: cut })).toMatch(/^f0</);
    const source = await call("source", { profile: "p.folded", function: "long" });
    expect(source).toMatch(/ 9 +step_7\(.* 2499 +step_2497.* 2500 +step_2498.*more are left out/s);
  });

  test("take a name where they take a pattern, and a file among several names", async () => {
    const { call } = await connect("legacy");
    const profile = "before.cpu.pb.gz";
    for (const focus of ["example.com/search/index.(*Index).Suggest", "(*Index).Suggest"]) {
      expect(await call("summary", { profile, focus })).toMatch("Filters keep 71.0%");
    }
    const file = "src/index/sort.go:20";
    expect(await call("calls", { profile, function: "merge[", file })).toMatch(
      /^\S+index\.merge\[/,
    );
  });

  test("say what to change", async () => {
    const { call } = await connect("legacy");
    const profile = "before.cpu.pb.gz";
    for (const [name, args, answer] of [
      ["summary", {}, "profile is missing"],
      ["summary", { path: profile }, 'there is no argument "path"; summary needs profile'],
      ["summary", { profile: "absent" }, "absent is not a file"],
      ["summary", { profile: "/dev/stdin" }, "is not a file"],
      ["summary", { profile: "http://127.0.0.1:1/" }, "read only files"],
      ["summary", { profile: "src/main.go" }, "main.go: "],
      ["summary", { profile, metric: "time" }, "it has samples, cpu"],
      ["summary", { profile, focus: "(" }, "focus: "],
      ["summary", { profile, limit: "ten" }, "limit: expected"],
      ["source", { profile, function: "nothing" }, "no function with a cost"],
      [
        "source",
        { profile, function: "malloc" },
        "fits several functions; the heaviest are: runtime.",
      ],
      ["calls", { profile, function: "distance", file: "sort.go" }, "no cost in a file"],
      ["leaks", { profiles: [profile] }, "three or more heap profiles"],
    ] as const) {
      const text = await call(name, args);
      expect([text[0], text]).toEqual(["!", expect.stringContaining(answer)]);
    }
  });
});
