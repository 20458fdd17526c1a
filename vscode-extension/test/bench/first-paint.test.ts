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

const timeout = 2 * RUNS * PATIENCE_MS;

/** The viewers take turns. Each opens the file in a new window, and then once more. */
test.runIf(FILE.endsWith(".cpuprofile"))("beside VS Code's own viewer", { timeout }, async () => {
  const viewers = {
    "emberline.cpuprofile": "emberline.profile",
    "vscode.cpuprofile": "jsProfileVisualizer.cpuprofile.table",
  };
  const workbench = await Workbench.open("phases");
  workbench.configure({ "workbench.editorAssociations": viewers });
  for (const name in viewers) copyFileSync(FILE, path.join(workbench.folder, name));
  const stopwatch = await Stopwatch.on(workbench.page, "pointerdown", ".flame canvas");
  const times: Record<string, number[]> = {};
  for (let run = 0; run < RUNS; run++) {
    for (const name in viewers) {
      await workbench.reload();
      for (const turn of ["first", "again"]) {
        await setTimeout(REST_MS);
        const time = await stopwatch.time(() => workbench.explorerItem(name).click(), PATIENCE_MS);
        (times[`${name}, ${turn}`] ??= []).push(time);
        await workbench.closeAllEditors();
      }
    }
  }
  await workbench.close();
  for (const [name, all] of Object.entries(times)) report(name, all);
});

test.skipIf(FILE.endsWith(".cpuprofile"))("beside speedscope", { timeout }, async () => {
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
