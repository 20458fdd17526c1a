// Rust's tests and benchmarks, and those of Criterion. They are profiled as optimized builds.
import { existsSync } from "node:fs";
import path from "node:path";
import { escapeRegex } from "../../shared/patterns";
import { folderHolding } from "./project";
import { blankOut, closingBracket, lineAt, type TestCase, type TestsOfFile } from "./test-case";

const SKIPPED = /\/\/.*|\/\*[^]*?\*\/|r(#*)"[^]*?"\1|"(?:\\[^]|[^"\\])*"|'(?:\\.|[^'\\])'/g;
const TEST =
  /#\[(?:\w+::)?(test|bench)\b[^\]]*\](?:\s*#\[[^\]]*\])*\s*(?:pub\S*\s+)?(?:async\s+)?fn\s+(\w+)/g;
const MODULE = /\bmod\s+(\w+)\s*\{/g;
const CRITERION = /\.bench_function\(/g;
const TARGET_OPTIONS: Record<string, string | undefined> = {
  tests: "--test",
  benches: "--bench",
  examples: "--example",
  bin: "--bin",
};

/** By Cargo's usual layout: the options that choose a file's target, and its modules within that. */
function placeOf(file: string, crate: string): { target: string[]; modules: string[] } {
  const parts = path.relative(crate, file).replace(/\.rs$/, "").split(path.sep);
  if (parts[0] === "src" && parts[1] === "bin") parts.shift();
  const isMain = parts.join() === "src,main";
  if (parts.length > 1 && /^(mod|lib|main)$/.test(parts.at(-1) ?? "")) parts.pop();
  const [top = "", name = "", ...inner] = parts;
  const option = TARGET_OPTIONS[top];
  if (option) return { target: [option, name], modules: inner };
  const isLibrary = !isMain && existsSync(path.join(crate, "src", "lib.rs"));
  return { target: [isLibrary ? "--lib" : "--bins"], modules: parts.slice(1) };
}

export function rustTests(file: string, text: string): TestsOfFile {
  const cwd = folderHolding(file, "Cargo.toml");
  if (!cwd) return { cases: [] };
  const { target, modules } = placeOf(file, cwd);
  const code = blankOut(text, SKIPPED);
  const caseOf = (name: string, offset: number, words: string[]): TestCase => ({
    name,
    line: lineAt(text, offset),
    runs: { CPU: { command: ["cargo", ...words], cwd, name } },
  });
  const blocks = [...code.matchAll(MODULE)].map(({ 0: head, 1: name = "", index }) => ({
    name,
    start: index,
    end: closingBracket(code, index + head.length - 1),
  }));
  const tests = [...code.matchAll(TEST)].map(({ 1: kind, 2: name = "", index }) => {
    const around = blocks.filter(({ start, end }) => start < index && index < end);
    const filter = ["--exact", [...modules, ...around.map((block) => block.name), name].join("::")];
    return kind === "bench"
      ? caseOf(name, index, ["bench", ...target, "--", ...filter])
      : caseOf(name, index, ["test", "--release", ...target, "--", "--include-ignored", ...filter]);
  });
  const benchmarks = [...code.matchAll(CRITERION)].flatMap(({ 0: head, index }) => {
    const name = /^\s*"([^"\\]*)"/.exec(text.slice(index + head.length))?.[1];
    if (!name) return [];
    // With `--profile-time`, Criterion runs the code and leaves out its own statistics.
    const filter = ["--profile-time=5", `(^|/)${escapeRegex(name)}$`];
    return [caseOf(name, index, ["bench", ...target, "--", ...filter])];
  });
  return { cases: [...tests, ...benchmarks].sort((a, b) => a.line - b.line) };
}
