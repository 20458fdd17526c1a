// A benchmark, run by `scripts/bench --editor FILE`. It prints times and asserts none.
import { copyFileSync } from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { processesOf } from "../e2e/processes";
import { Workbench } from "../e2e/workbench";
import { newPage, saveScreenshot } from "../support/chromium";
import { SPEEDSCOPE } from "../support/paths";
import { Stopwatch } from "./stopwatch";

const FILE = process.env.EMBERLINE_BENCH_FILE ?? "";
const RUNS = Number(process.env.EMBERLINE_BENCH_RUNS ?? 3);
const PATIENCE_MS = 300_000;
/** For the work that goes on after a page has loaded. */
const REST_MS = 4000;

const print = (line: string) => process.stdout.write(`${line}\n`);

/** From the click in the Explorer of a new window, with no daemon running. */
async function inEmberline(): Promise<number[]> {
  const workbench = await Workbench.open("phases");
  copyFileSync(FILE, path.join(workbench.folder, "measured.pprof"));
  const stopwatch = await Stopwatch.on(workbench.page, "pointerdown", ".flame canvas");
  const times = [];
  while (times.length < RUNS) {
    // Leaving the page instead would not save that the tab was closed, and it would come back.
    await workbench.reload();
    await setTimeout(REST_MS);
    expect(processesOf(workbench.server).filter((p) => p.command.endsWith(" serve"))).toEqual([]);
    const click = () => workbench.explorerItem("measured.pprof").click();
    times.push(await stopwatch.time(click, PATIENCE_MS));
    const profile = await workbench.profile("measured.pprof");
    expect((await profile.boxes()).length).toBeGreaterThan(1);
    await saveScreenshot(workbench.page, "bench-emberline");
    await workbench.closeAllEditors();
  }
  await workbench.close();
  return times;
}

/** From the choice of the file in a page that has loaded. */
async function inSpeedscope(): Promise<number> {
  const page = await newPage(1440, 860);
  try {
    const stopwatch = await Stopwatch.on(page, "input", "canvas");
    await page.goto(pathToFileURL(SPEEDSCOPE).href);
    await setTimeout(REST_MS / 4);
    const choose = () =>
      page.locator("input[type=file]").setInputFiles(FILE, { timeout: PATIENCE_MS });
    const time = await stopwatch.time(choose, PATIENCE_MS);
    await saveScreenshot(page, "bench-speedscope");
    return time;
  } finally {
    await page.context().close();
  }
}

function report(name: string, times: number[]): number {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (round: (x: number) => number) => sorted[round((sorted.length - 1) / 2)] ?? NaN;
  const median = (at(Math.floor) + at(Math.ceil)) / 2;
  print(`${name}: median ${median.toFixed(2)} s of ${times.map((t) => t.toFixed(2)).join(", ")}`);
  return median;
}

test("open to first paint", { timeout: 2 * RUNS * PATIENCE_MS }, async () => {
  const ours = report("Emberline", await inEmberline());
  const theirs = [];
  try {
    while (theirs.length < RUNS) theirs.push(await inSpeedscope());
  } catch (error) {
    print(`speedscope did not open the file, so there is no ratio. ${String(error)}`);
    return;
  }
  print(`speedscope takes ${(report("speedscope", theirs) / ours).toFixed(1)} times as long`);
});
