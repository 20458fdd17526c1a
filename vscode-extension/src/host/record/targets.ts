// Works out what can be recorded from a source file.
import path from "node:path";
import type { Profiler, Target } from "./profilers";

export function nameOf(target: Target): string {
  return target.name || path.basename(path.resolve(target.cwd ?? "", target.program));
}

export interface GoTest {
  name: string;
  /** Lines count from 0. */
  line: number;
}

/** Matches tests and benchmarks as `go test` does: no lower-case letter may follow the prefix. */
const GO_TEST =
  /^func\s+((?:Test|Benchmark)(?!\p{Ll})[\p{L}\p{N}_]*)\s*\(\s*\S*\s*\*\w+\.[TB]\s*\)/u;

export function goTests(file: string, text: string): GoTest[] {
  if (!file.endsWith("_test.go")) return [];
  // Blank out comments and strings, which may hold text that looks like a function.
  const code = text.replace(
    /\/\/.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\/\*[^]*?\*\/|`[^`]*`/g,
    (skipped) => skipped.replace(/[^\n]/g, ""),
  );
  return code.split("\n").flatMap((lineText, line) => {
    const name = GO_TEST.exec(lineText)?.[1];
    return name ? [{ name, line }] : [];
  });
}

export function goTarget(file: string, name: string, profiler: "go" | "go-memory"): Target {
  const args = name.startsWith("Benchmark") ? ["-run=^$", `-bench=^${name}$`] : [`-run=^${name}$`];
  const label = profiler === "go" ? name : `${name} memory`;
  return { profiler, program: ".", args, cwd: path.dirname(file), name: label };
}

const BY_ENDING: [RegExp, Profiler][] = [
  [/\.py$/, "python"],
  [/\.[cm]?js$/, "node"],
  [/\.jl$/, "julia"],
];

/** Returns the profiler for a script, or undefined if the file is not a script. */
export function profilerOf(file: string): Profiler | undefined {
  return BY_ENDING.find(([ending]) => ending.test(file))?.[1];
}

/** Splits text into words as a shell does, with quotes and backslashes, but expands nothing. */
export function splitArguments(text: string): string[] {
  const words = text.match(/(?:\\.|"(?:\\.|[^"\\])*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) =>
    word.replace(
      /\\(.)|"((?:\\.|[^"\\])*)"|'([^']*)'/g,
      (_, escaped?: string, double?: string, single?: string) =>
        escaped ?? single ?? double?.replace(/\\(["\\])/g, "$1") ?? "",
    ),
  );
}
