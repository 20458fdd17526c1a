import { copyFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { Workbench } from "../e2e/workbench";
import { newPage } from "../support/chromium";
import { EXTENSION } from "../support/paths";

// A benchmark, run by `scripts/bench --editor FILE`. It prints times and asserts none.

const SPEEDSCOPE = path.join(EXTENSION, "node_modules/speedscope/dist/release/index.html");
const RUNS = 3;
const PATIENCE = 600_000;

async function seconds(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

/** From the click in the Explorer, with no daemon running, until the graph is drawn. */
async function inEmberline(file: string): Promise<number> {
  const workbench = await Workbench.open("phases");
  copyFileSync(file, path.join(workbench.folder, "measured.pprof"));
  await workbench.reload();
  const item = workbench.explorerItem("measured.pprof");
  await item.waitFor();
  return seconds(async () => {
    await item.click();
    const profile = await workbench.profile("measured.pprof");
    expect((await profile.boxes()).length).toBeGreaterThan(1);
  });
}

/** From choosing the file until the page offers its views. */
async function inSpeedscope(file: string): Promise<number> {
  const page = await newPage(1440, 860);
  await page.goto(pathToFileURL(SPEEDSCOPE).href);
  const taken = await seconds(async () => {
    await page.locator("input[type=file]").setInputFiles(file, { timeout: PATIENCE });
    await page.getByText("Left Heavy").waitFor({ timeout: PATIENCE });
  });
  await page.close();
  return taken;
}

test("open to first paint", { timeout: 2 * PATIENCE }, async () => {
  const file = process.env.EMBERLINE_BENCH_FILE ?? "";
  const theirs = await inSpeedscope(file);
  const runs = [];
  while (runs.length < RUNS) runs.push(await inEmberline(file));
  const ours = runs.sort((a, b) => a - b)[Math.floor(RUNS / 2)] ?? NaN;
  process.stdout.write(
    `\nTo first paint: Emberline ${ours.toFixed(2)} s, speedscope ${theirs.toFixed(2)} s, ` +
      `${(theirs / ours).toFixed(1)} times as long\n`,
  );
});
