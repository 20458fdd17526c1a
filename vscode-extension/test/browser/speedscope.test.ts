import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { findChromium, newPage, reportSkipped } from "../support/chromium";
import { DAEMON, EXTENSION, TESTDATA } from "../support/paths";

const SPEEDSCOPE = path.join(EXTENSION, "node_modules/speedscope/dist/release/index.html");
const PROFILE = path.join(TESTDATA, "go-search/before.cpu.pb.gz");
const BASE = `--diff-base=${path.join(TESTDATA, "go-search/after.cpu.pb.gz")}`;

const noChromium = !findChromium();
if (noChromium) reportSkipped("speedscope's reading of our exports", "Chromium");

describe.skipIf(noChromium)("speedscope", () => {
  // The figures are `go tool pprof -top`'s for the hottest function.
  test.each([
    { file: "cpu.speedscope.json", options: [], self: "690.00ms" },
    { file: "diff.speedscope.json", options: [BASE], self: "690.00ms" },
    { file: "cpu.folded", options: ["--sample-index=samples"], self: "69 (" },
  ])("reads $file", async ({ file, options, self }) => {
    const folder = mkdtempSync(path.join(tmpdir(), "emberline-"));
    const page = await newPage(1000, 600);
    onTestFinished(async () => {
      await page.close();
      rmSync(folder, { recursive: true });
    });
    const output = path.join(folder, file);
    execFileSync(DAEMON, ["export", `--output=${output}`, ...options, PROFILE]);

    await page.goto(pathToFileURL(SPEEDSCOPE).href);
    await page.locator("input[type=file]").setInputFiles(output);
    await page.getByText("Sandwich").click();
    const hottest = page.getByRole("row").filter({ hasText: "search/index.distance" }).first();
    expect(await hottest.getByRole("cell").nth(1).innerText()).toContain(self);
  });
});
