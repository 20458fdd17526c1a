// Steps that the tests of recording share.
import { spawnSync } from "node:child_process";
import { expect } from "vitest";
import { reportSkipped } from "../support/chromium";
import { TOOLS } from "../support/paths";
import { SourceEditor } from "./source-editor";
import type { Workbench } from "./workbench";

const SLOW = 150_000;

export function has(tool: string, ...args: string[]): boolean {
  const env = { ...process.env, PATH: [...TOOLS, process.env.PATH].join(":") };
  if (spawnSync(tool, args, { env }).status === 0) return true;
  reportSkipped(`recording with ${tool}`, tool);
  return false;
}

export async function record(workbench: Workbench, item: string, typed?: string): Promise<void> {
  await workbench.command("Emberline: Profile…");
  await workbench.pick(item);
  if (typed !== undefined) await workbench.answer(typed);
}

/** Waits for the recording's tab, and gives its title. */
export async function recorded(workbench: Workbench, title: RegExp): Promise<string> {
  const tab = workbench.page.locator(".tabs-container .tab .label-name", { hasText: title });
  await tab.first().waitFor({ timeout: SLOW });
  return tab.first().innerText();
}

export async function expectHotLine(
  workbench: Workbench,
  file: string,
  line: number,
): Promise<void> {
  await new SourceEditor(workbench, file).expectCursor(line);
  await expect.poll(() => workbench.costAt(file, line)).toMatch(/^[\d.]+%$/);
}
