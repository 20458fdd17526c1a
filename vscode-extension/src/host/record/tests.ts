import { goTests } from "./go-tests";
import { javascriptTests } from "./javascript-tests";
import { pythonTests } from "./python-tests";
import { rustTests } from "./rust-tests";
import type { TestsOfFile } from "./test-case";

const FINDERS: [RegExp, (file: string, text: string, root: string) => TestsOfFile][] = [
  [/_test\.go$/, goTests],
  [/[\\/](test_[^\\/]*|[^\\/]*_test)\.py$/, pythonTests],
  [/\.[cm]?[jt]sx?$/, javascriptTests],
  [/\.rs$/, rustTests],
];

/** The files that may have tests. */
export const TEST_FILES = "**/*.{go,py,js,cjs,mjs,jsx,ts,cts,mts,tsx,rs}";

/** Finds the tests and benchmarks of a file by its text. `root` is the workspace's folder. */
export function testsIn(file: string, text: string, root: string): TestsOfFile {
  return FINDERS.find(([name]) => name.test(file))?.[1](file, text, root) ?? { cases: [] };
}
