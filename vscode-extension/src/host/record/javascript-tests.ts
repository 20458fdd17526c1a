// The tests of Vitest, Jest and `node:test`, which are written alike.
import path from "node:path";
import { escapeRegex } from "../../shared/patterns";
import { packagesAround } from "./project";
import type { Run } from "./run";
import { blankOut, closingBracket, lineAt, type TestCase, type TestsOfFile } from "./test-case";

/** A regular expression is told from a division by what comes before it. */
const SKIPPED =
  /\/\/.*|\/\*[^]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`|(?<=[(,=:]\s*)\/(?:\\.|\[.*?\]|[^/\\\n])+\//g;
const CALL = /(?<![\w$.])(describe|suite|test|it)((?:\.\w+)*)\s*\(/g;
const TITLE = /^\s*(["'`])((?:\\.|(?!\1)[^\\])*)\1\s*,/;

type Runner = "vitest" | "jest" | "node:test";

function runnerOf(file: string, text: string): Runner | undefined {
  const imported = /(?:from|require\()\s*["'](vitest|@jest\/globals|node:test)["']/.exec(text)?.[1];
  if (imported) return imported === "@jest/globals" ? "jest" : (imported as Runner);
  if (!/[.-](test|spec)\.|[\\/](__tests__|tests?)[\\/]/.test(file)) return undefined;
  for (const { scripts, dependencies } of packagesAround(file)) {
    const words = [...Object.values(scripts).flatMap((line) => line.split(/\s+/)), ...dependencies];
    const runner = words.find((word) => word === "vitest" || word === "jest");
    if (runner) return runner;
  }
  return undefined;
}

function commandOf(runner: Runner, file: string, cwd: string, pattern?: string): string[] {
  const relative = path.relative(cwd, file);
  const filter = (option: string) => (pattern ? [`${option}=${pattern}`] : []);
  if (runner === "vitest") return ["vitest", "run", relative, ...filter("--testNamePattern")];
  if (runner === "jest")
    return ["jest", "--runTestsByPath", relative, ...filter("--testNamePattern")];
  const hasTsx = packagesAround(file).some(({ dependencies }) => dependencies.includes("tsx"));
  const node = hasTsx && /\.[cm]?tsx?$/.test(file) ? "tsx" : "node";
  return [node, "--test", ...filter("--test-name-pattern"), relative];
}

interface Call {
  start: number;
  end: number;
  isSuite: boolean;
  /** It is absent if the title is computed. */
  title?: string;
  /** Matches the titles that the call gives its tests. */
  pattern: string;
}

function callsIn(text: string): Call[] {
  const code = blankOut(text, SKIPPED);
  return [...code.matchAll(CALL)].flatMap(({ 0: head, 1: kind = "", 2: words = "", index }) => {
    let open = index + head.length - 1;
    // In `test.each(table)(title, body)`, the title is in the second call.
    const isTable = /\.(each|for)$/.test(words);
    if (isTable || words.endsWith("If")) open = closingBracket(code, open) + 1;
    if (code[open] !== "(" || /\.(skip|todo|extend|before|after)(?!If)/.test(words)) return [];
    const title = TITLE.exec(text.slice(open + 1, open + 1000))?.[2]?.replace(/\\(.)/g, "$1");
    const gaps = isTable ? /\$\{.*?\}|%[a-z#$]|\$[\w.]+/ : /\$\{.*?\}/;
    const pattern = title?.split(gaps).map(escapeRegex).join(".*") ?? ".*";
    const isSuite = kind === "describe" || kind === "suite";
    return [{ start: index, end: closingBracket(code, open), isSuite, title, pattern }];
  });
}

export function javascriptTests(file: string, text: string, root: string): TestsOfFile {
  const runner = runnerOf(file, text);
  if (!runner) return { cases: [] };
  const cwd = packagesAround(file)[0]?.folder ?? root;
  const runOf = (name: string, pattern?: string): Run => ({
    command: commandOf(runner, file, cwd, pattern),
    cwd,
    name: name.replaceAll("${", "{"),
  });
  const calls = callsIn(text);
  const cases = calls.flatMap((call): TestCase[] => {
    const { title, isSuite, start } = call;
    const chain = calls.filter((outer) => outer.start <= start && start < outer.end);
    // Node.js 20 matches each test's own name, so it can pick neither a suite nor a subtest.
    const isNested = chain.some((outer) => outer !== call && !outer.isSuite);
    if (title === undefined || isNested || (isSuite && runner === "node:test")) return [];
    const names = (runner === "node:test" ? [call] : chain).map(({ pattern }) => pattern);
    const pattern = `^${names.join(" (> )?")}${isSuite ? " " : "$"}`;
    return [{ name: title, line: lineAt(text, start), runs: { CPU: runOf(title, pattern) } }];
  });
  return { cases, all: runOf(path.basename(file)) };
}
