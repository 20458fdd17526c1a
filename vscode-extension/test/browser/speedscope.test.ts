import { execFileSync } from "node:child_process";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { newPage } from "../support/chromium";
import { DAEMON, SPEEDSCOPE, TESTDATA } from "../support/paths";
import { scratchFolder } from "../support/scratch";
import { noChromium } from "./harness";

const PROFILE = path.join(TESTDATA, "go-search/before.cpu.pb.gz");
const BASE = `--diff-base=${path.join(TESTDATA, "go-search/after.cpu.pb.gz")}`;

describe.skipIf(noChromium)("speedscope", () => {
  // The figures are `go tool pprof -top`'s for the hottest function.
  test.each([
    { file: "cpu.speedscope.json", options: [], self: "690.00ms" },
    { file: "diff.speedscope.json", options: [BASE], self: "690.00ms" },
    { file: "cpu.folded", options: ["--sample-index=samples"], self: "69 (" },
  ])("reads $file", async ({ file, options, self }) => {
    const page = await newPage(1000, 600);
    onTestFinished(() => page.context().close());
    const output = path.join(scratchFolder(), file);
    execFileSync(DAEMON, ["export", `--output=${output}`, ...options, PROFILE]);

    await page.goto(pathToFileURL(SPEEDSCOPE).href);
    await page.locator("input[type=file]").setInputFiles(output);
    await page.getByText("Sandwich").click();
    const hottest = page.getByRole("row").filter({ hasText: "search/index.distance" }).first();
    expect(await hottest.getByRole("cell").nth(1).innerText()).toContain(self);
  });
});
