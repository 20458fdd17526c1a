// What the finders of each language's tests share.
import type { Run } from "./run";

export interface TestCase {
  name: string;
  /** Lines count from 0. */
  line: number;
  /** The ways to profile it, by what they measure, such as `CPU`. */
  runs: Record<string, Run>;
}

export interface TestsOfFile {
  cases: TestCase[];
  /** Runs all of them, if the language can run one file's tests. */
  all?: Run;
}

/**
 * Replaces each match of `skipped`, which finds comments and strings, by spaces. They may hold text
 * that looks like a test. Everything else stays at its offset and on its line.
 */
export function blankOut(text: string, skipped: RegExp): string {
  return text.replace(skipped, (match) => match.replace(/[^\n]/g, " "));
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length - 1;
}

/** The offset of the bracket that closes the one at `open`, or the text's end. */
export function closingBracket(code: string, open: number): number {
  let depth = 0;
  for (let at = open; at < code.length; at++) {
    if ("([{".includes(code.charAt(at))) depth++;
    if (")]}".includes(code.charAt(at)) && --depth === 0) return at;
  }
  return code.length;
}
