import path from "node:path";
import { folderHolding } from "./project";
import type { Run } from "./run";
import { blankOut, type TestCase, type TestsOfFile } from "./test-case";

const SKIPPED = /#.*|"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
const DEFINITION = /^(\s*)(?:async\s+)?(def|class)\s+([\p{L}\p{N}_]+)(.*)/u;
const CONFIGURATIONS = ["pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg", "setup.py", ".git"];

/** Finds what pytest collects: functions `test*`, also in classes `Test*` and those of unittest. */
export function pythonTests(file: string, text: string, root: string): TestsOfFile {
  const cwd = folderHolding(file, ...CONFIGURATIONS) ?? root;
  // The daemon puts the project's own interpreter in front of `-m`.
  const runOf = (names: string[]): Run => ({
    command: ["-m", "pytest", [path.relative(cwd, file), ...names].join("::")],
    cwd,
    profiler: "python",
    name: names.at(-1) ?? path.basename(file),
  });
  const cases: TestCase[] = [];
  let around: { indent: number; name: string; holdsTests: boolean }[] = [];
  for (const [line, code] of blankOut(text, SKIPPED).split("\n").entries()) {
    const [, { length: indent } = "", kind, name = "", rest = ""] = DEFINITION.exec(code) ?? [];
    if (!kind) continue;
    around = around.filter((outer) => outer.indent < indent);
    const holdsTests = kind === "class" && (name.startsWith("Test") || /Test/.test(rest));
    const isTest = holdsTests || (kind === "def" && name.startsWith("test"));
    around.push({ indent, name, holdsTests });
    if (isTest && around.slice(0, -1).every((outer) => outer.holdsTests)) {
      cases.push({ name, line, runs: { CPU: runOf(around.map((outer) => outer.name)) } });
    }
  }
  return { cases, all: runOf([]) };
}
