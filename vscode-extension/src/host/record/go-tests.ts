import path from "node:path";
import type { Run } from "./run";
import { blankOut, type TestsOfFile } from "./test-case";

const SKIPPED = /\/\/.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\/\*[^]*?\*\/|`[^`]*`/g;
/** Matches tests and benchmarks as `go test` does: no lower-case letter may follow the prefix. */
const TEST = /^func\s+((?:Test|Benchmark)(?!\p{Ll})[\p{L}\p{N}_]*)\s*\(\s*\S*\s*\*\w+\.[TB]\s*\)/u;

function runsOf(file: string, name: string): Record<string, Run> {
  const args = name.startsWith("Benchmark") ? ["-run=^$", `-bench=^${name}$`] : [`-run=^${name}$`];
  const run = { command: ["go", "test", ".", ...args], cwd: path.dirname(file) };
  return {
    CPU: { ...run, profiler: "go", name },
    memory: { ...run, profiler: "go-memory", name: `${name} memory` },
  };
}

export function goTests(file: string, text: string): TestsOfFile {
  const cases = blankOut(text, SKIPPED)
    .split("\n")
    .flatMap((code, line) => {
      const name = TEST.exec(code)?.[1];
      return name ? [{ name, line, runs: runsOf(file, name) }] : [];
    });
  return { cases };
}
