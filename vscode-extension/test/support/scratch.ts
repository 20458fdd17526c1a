import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";

/** An empty folder, which goes when the test ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(path.join(os.tmpdir(), "emberline-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}
