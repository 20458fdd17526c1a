import path from "node:path";
import { expect, test } from "vitest";
import { splitArguments } from "../../src/host/record/arguments";
import { scriptCompiledFrom } from "../../src/host/record/compiled";
import { afterRun, type LastRun } from "../../src/host/record/last-run";
import { type LaunchConfiguration, runOfLaunch } from "../../src/host/record/launch";
import { packageManagerOf, readPackage } from "../../src/host/record/project";
import { recordArguments } from "../../src/host/record/run";
import { checkedTarget, runOfTarget } from "../../src/host/record/task-definition";
import type { Recorded } from "../../src/protocol";
import { scratchFolder } from "../support/scratch";
import { write } from "../support/write";

test.for([
  ["linux", "", []],
  ["linux", `-n  3 "a b" 'c "d"' e\\ f`, ["-n", "3", "a b", 'c "d"', "e f"]],
  ["linux", `--x="1 \\"2\\"" "" $HOME it's`, ['--x=1 "2"', "", "$HOME", "it's"]],
  ["win32", `C:\\in\\a.txt --to="D:\\my out"`, ["C:\\in\\a.txt", "--to=D:\\my out"]],
] as const)("on %s, splits the arguments %j", ([system, text, words]) => {
  expect(splitArguments(text, system)).toEqual(words);
});

test("says what is wrong with a task", () => {
  expect(() => checkedTarget({ profiler: "gprof", program: "a" })).toThrow('"profiler"');
  expect(() => checkedTarget({ profiler: "go", program: ".", args: "-v" })).toThrow('"args"');
});

test("a task's program is the one in its folder, before any on the path", () => {
  const root = scratchFolder();
  write(path.join(root, "build/test"), "");
  const commandIn = (cwd: string) =>
    runOfTarget({ profiler: "native", program: "test", cwd }, root).command;
  expect(commandIn("${workspaceFolder}/build")).toEqual([`.${path.sep}test`]);
  expect(commandIn("")).toEqual(["test"]);
});

test("the program's own options cannot be taken for the daemon's", () => {
  const places = { recordings: "r", result: "f", tools: ["t"] };
  expect(recordArguments({ command: ["-m", "--pid=1"], cwd: "", name: "" }, places).join(" ")).toBe(
    `record --recordings=r --result=f --end-with=${process.pid} --tools=t -- -m --pid=1`,
  );
});

test.for<[Partial<LaunchConfiguration>, string | undefined]>([
  [
    { type: "node", program: "a.js", args: '-n "x"', runtimeArgs: ["--inspect-brk"] },
    "node a.js -n x",
  ],
  [{ type: "node", runtimeExecutable: "npm", runtimeArgs: ["run", "go"] }, "npm run go"],
  [{ type: "node", request: "attach" }, undefined],
  [{ type: "debugpy", module: "pytest", args: ["-q"] }, "-m pytest -q"],
  [{ type: "debugpy", python: "/my env/python", program: "a.py" }, "/my env/python a.py"],
  [{ type: "go", mode: "auto", program: "./cmd", buildFlags: "-tags x" }, "go run -tags x ./cmd"],
  [{ type: "go", mode: "test", program: "./a", args: ["-test.run=A"] }, "go test ./a -test.run=A"],
  [{ type: "cppdbg", program: "a.out", windows: { program: "a.exe" } }, "a.exe"],
  [{ type: "lldb", cargo: { args: ["build", "--bin=a"] }, args: ["1"] }, "cargo run --bin=a -- 1"],
  [{ type: "lldb", cargo: { args: ["test", "--no-run"] } }, "cargo test --"],
  [{ type: "java", mainClass: "app/a.Main", classPaths: ["out"] }, "java -cp out a.Main"],
  [{ type: "chrome" }, undefined],
  [{ type: "constructor" }, undefined],
])("the launch configuration %j runs %j", ([fields, command]) => {
  const run = runOfLaunch({ name: "n", type: "", ...fields }, "/w", "win32");
  expect(run?.command.join(" ")).toBe(command);
});

test("a launch configuration brings its variables and its build", () => {
  const root = scratchFolder();
  write(path.join(root, ".env"), '\ufeffA="from file"\r\n# note\r\nB=2\r\n');
  const launch = { name: "n", type: "node", program: "a.js", preLaunchTask: "npm: build" };
  const run = runOfLaunch({ ...launch, envFile: "${workspaceFolder}/.env", env: { B: "3" } }, root);
  expect(run).toMatchObject({ env: { A: "from file", B: "3" }, build: ["npm: build"], cwd: root });
});

test("a package's scripts are run by the manager of its workspace", () => {
  const root = scratchFolder();
  write(path.join(root, "pnpm-lock.yaml"), "");
  write(path.join(root, "app/package.json"), '\ufeff{ "scripts": { "test": "vitest" } }');
  const app = readPackage(path.join(root, "app"));
  expect([packageManagerOf(app), app.scripts]).toEqual(["pnpm", { test: "vitest" }]);
});

test("a failed run never becomes the baseline", () => {
  const after = (last: LastRun | undefined, program: string, file: string, failed: boolean) => {
    const runs = file.split("+");
    const result = {
      file: runs.at(-1),
      runs,
      folder: "/w",
      recording: { command: [program], failed },
    };
    return afterRun(last, { command: ["${file}"], cwd: "" }, result as Recorded);
  };
  const good = after(undefined, "a", "good", false);
  expect(good).toEqual({ run: { command: ["a"], cwd: "/w" }, file: "good" });
  expect(after(good, "a", "broken", true)?.file).toBe("good");
  expect(after(good, "a", "", false)?.file).toBe("good");
  expect(after(good, "a", "mended", false)?.file).toBe("mended");
  expect(after(good, "other", "broken", true)?.file).toBeUndefined();
  const repeated = after(good, "a", "1+2", false);
  expect(after(repeated, "a", "3+broken", true)?.runs).toEqual(["1", "2"]);
  expect(after(repeated, "a", "single", false)?.runs).toBeUndefined();
});

test("a compiled script is found by its source map", async () => {
  const folder = scratchFolder();
  const script = write(path.join(folder, "out/main.js"), "");
  const map = write(`${script}.map`, '{ "sourceRoot": "", "sources": ["../src/main.ts"] }');
  expect(await scriptCompiledFrom(path.join(folder, "src/main.ts"), map)).toBe(script);
  expect(await scriptCompiledFrom(path.join(folder, "test/main.ts"), map)).toBeUndefined();
  expect(
    await scriptCompiledFrom(path.join(folder, "src/main.ts"), write(map, "{")),
  ).toBeUndefined();
});
