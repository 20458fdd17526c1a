import path from "node:path";
import { describe, expect, test } from "vitest";
import { screenshot } from "../support/chromium";
import { TESTDATA } from "../support/paths";
import { folded, noChromium, Tab } from "./harness";

const WALL = path.join(TESTDATA, "java-jfr/async-profiler.jfr");

describe.skipIf(noChromium)("waiting", () => {
  test("one switch leaves idle threads out, and says what they were", async () => {
    const tab = await Tab.open(WALL);
    expect(await tab.frame.locator(".idle-bar").count()).toBe(0);
    await tab.frame.getByRole("combobox", { name: "Metric" }).selectOption("wall");
    expect(await tab.text(".idle-bar")).toMatch(
      /[\d.]+ s \([\d.]+%\) is \d+ threads waiting for work in .* more$/,
    );
    expect((await tab.boxes()).map(({ name }) => name)).toContain("CompileQueue::get");
    await screenshot(tab.page, "idle-threads");
    await tab.frame.getByRole("checkbox", { name: "Leave out idle threads" }).click();
    expect(await tab.text(".idle-bar")).toContain("is left out");
    expect((await tab.boxes()).map(({ name }) => name)).not.toContain("CompileQueue::get");
  });

  test("rows and the timeline tell running from waiting", async () => {
    const view = { metric: "wall", dropIdle: true };
    const tab = await Tab.open(WALL, { state: { panel: "functions", view } });
    expect(await tab.text(".grid-header")).toBe("Function Self Total Running Waiting File");
    const row = (await tab.rows()).find(([name]) => name?.includes("Depot.weigh"));
    expect(row?.slice(3, 5)).toEqual([row?.[2]?.split(" ").slice(0, 2).join(" "), "0"]);
    expect(await tab.text(".time-legend")).toBe("running waiting");
    expect(await tab.frame.locator(".all-threads path").count()).toBe(2);
    await screenshot(tab.page, "running-and-waiting");
  });

  test("a metric that perf summed over the run has no timeline", async () => {
    const frame = "\t            1162 doze (/app)\n";
    const text = [
      "app 7 5.000010: 1000 cpu-clock:",
      frame,
      "app 7 18446744069.414584: 90 offcpu-time:",
      frame,
    ];
    const tab = await Tab.open(folded(text, "perf.txt"));
    expect(await tab.frame.locator(".timeline").count()).toBe(1);
    await tab.frame.getByRole("combobox", { name: "Metric" }).selectOption("off_cpu");
    expect(await tab.level(1)).toEqual(["doze"]);
    expect(await tab.frame.locator(".timeline").count()).toBe(0);
  });
});
