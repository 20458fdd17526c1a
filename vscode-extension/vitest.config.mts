import { defineConfig } from "vitest/config";

// Generous, because tests wait for conditions and must pass on a loaded machine.
const slow = {
  testTimeout: 300_000,
  hookTimeout: 240_000,
  expect: { poll: { timeout: 45_000, interval: 50 } },
  // The files of a project run in turn in one worker, and so share one browser.
  isolate: false,
  maxWorkers: 1,
};

export default defineConfig({
  test: {
    projects: [
      { test: { name: "unit", include: ["test/unit/**/*.test.ts"] } },
      {
        test: {
          ...slow,
          name: "browser",
          include: ["test/browser/**/*.test.ts"],
          sequence: { groupOrder: 1 },
        },
      },
      {
        test: {
          ...slow,
          name: "e2e",
          include: ["test/e2e/**/*.test.ts"],
          // The workbench can move a row or the focus between two steps of a test.
          retry: 1,
          globalSetup: "test/e2e/code-server.ts",
          sequence: { groupOrder: 2 },
        },
      },
      {
        test: {
          ...slow,
          name: "bench",
          include: ["test/bench/**/*.test.ts"],
          globalSetup: "test/e2e/code-server.ts",
          sequence: { groupOrder: 3 },
        },
      },
    ],
  },
});
