import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

// Generous, because tests wait for conditions and must pass on a loaded machine.
const slow = {
  testTimeout: 300_000,
  hookTimeout: 240_000,
  expect: { poll: { timeout: 45_000, interval: 50 } },
  // The files of a project run in turn in one worker, and so share one browser.
  isolate: false,
  maxWorkers: 1,
};

/** Files that share a folder follow each other, since VS Code takes seconds to load another. */
const E2E_ORDER = [
  "languages",
  "agents",
  "source",
  "time",
  "faults",
  "filters",
  "tabs",
  "panels",
  "looks",
];

class ByFolder extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification) =>
      E2E_ORDER.findIndex((name) => moduleId.endsWith(`/e2e/${name}.test.ts`));
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    sequence: { sequencer: ByFolder },
    projects: [
      { test: { name: "unit", include: ["test/unit/**/*.test.ts"] } },
      { test: { ...slow, name: "system", include: ["test/system/**/*.test.ts"] } },
      { test: { ...slow, name: "agents", include: ["test/agents/**/*.test.ts"] } },
      { test: { name: "package", include: ["test/package/**/*.test.ts"], testTimeout: 60_000 } },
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
