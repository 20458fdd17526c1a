import path from "node:path";
import { describe, expect, test } from "vitest";
import { screenshot } from "../support/chromium";
import { TESTDATA } from "../support/paths";
import { CPU, folded, noChromium, Tab } from "./harness";

const PHASES = path.join(TESTDATA, "phases/phases.perf.txt");
const CHART = "Flame chart";

const functions = async (tab: Tab) => {
  const names = (await tab.boxes()).map((box) => box.name);
  return ["parse", "render", "checksum"].filter((name) => names.includes(name));
};

describe.skipIf(noChromium)("time and threads", () => {
  test("have no controls where samples have no times", async () => {
    const tab = await Tab.open(CPU);
    await tab.press("Filters");
    expect(await tab.text("main")).not.toMatch(/Flame Chart|Drag to select|time and threads/i);
  });

  test("a drag selects a range, a click a thread, and two ranges compare", async () => {
    const tab = await Tab.open(PHASES);
    expect(await functions(tab)).toEqual(["parse", "render", "checksum"]);
    await tab.dragTime(0.1, 0.4);
    expect(await functions(tab)).toEqual(["parse", "checksum"]);
    expect(await tab.text(".chip")).toMatch(/^Time 0\.\d+ s – 0\.\d+ s$|^Time \d+ ms – \d+ ms$/);
    await tab.frame.getByRole("button", { name: /^phases/ }).click();
    expect(await functions(tab)).toEqual(["parse"]);

    // From the range's edge, a drag moves that edge.
    const { start } = tab.session.view.timeRange ?? {};
    await tab.dragTime(0.4, 0.7);
    expect([tab.session.view.timeRange?.start, await functions(tab)]).toEqual([
      start,
      ["parse", "render"],
    ]);
    await tab.press("Undo");

    await tab.press("Compare with another range");
    await tab.dragTime(0.6, 0.9);
    await tab.hover("render");
    expect(await tab.text(".tooltip")).toMatch(/Total 0 → \d+ ms \+\d+ ms/);
    await tab.press("Swap the two ranges");
    await tab.hover("render");
    expect(await tab.text(".tooltip")).toMatch(/Total \d+ ms → 0 -\d+ ms/);

    await tab.click("render");
    await tab.page.setViewportSize({ width: 500, height: 700 });
    await tab.settled();
    expect(await tab.overflowingBars()).toEqual([]);
    await screenshot(tab.page, "ranges-narrow");

    await tab.press("Remove all filters");
    await tab.press("Filters");
    await tab.frame.getByLabel("Keep only the time", { exact: true }).fill("1.2-1.5s");
    expect(await functions(tab)).toEqual(["render", "checksum"]);
    expect(tab.session.view).toEqual({ timeRange: { start: 1.2e9, end: 1.5e9 } });
  });

  test("the timeline zooms and pans without filtering, and a drag follows the zoom", async () => {
    const tab = await Tab.open(PHASES);
    const whole = await tab.text(".timeline-axis");
    await tab.dragTime(0.5, 0.6);
    const outer = tab.session.view.timeRange ?? { start: NaN, end: NaN };
    await tab.press("Zoom the timeline to the range");
    expect(await tab.text(".timeline-axis")).toMatch(/^(0\.9|1\.00).* 1\.2\d s$/);
    await tab.dragTime(0.5, 0.75);
    const { start = NaN, end = NaN } = tab.session.view.timeRange ?? {};
    const share = (moment: number) => (moment - outer.start) / (outer.end - outer.start);
    expect([share(start), share(end)]).toEqual([expect.closeTo(0.5, 1), expect.closeTo(0.8, 1)]);
    await screenshot(tab.page, "timeline-zoomed");

    await tab.press("Show the whole timeline");
    await tab.press("Remove all filters");
    expect(await tab.text(".timeline-axis")).toBe(whole);
    await tab.button("All threads").hover();
    for (const [key, turn, axis] of [
      ["Control", -100, /^0\.[24] s .* 1\.6 s$/],
      ["Shift", -2000, /^0\.0 s .* 1\.[24] s$/],
    ] as const) {
      await tab.page.keyboard.down(key);
      await tab.page.mouse.wheel(0, turn);
      await tab.page.keyboard.up(key);
      await expect.poll(() => tab.text(".timeline-axis")).toMatch(axis);
    }
    expect(tab.session.view).toEqual({});
  });

  test("the chart is in order of time, and zooms, searches and jumps", async () => {
    const tab = await Tab.open(PHASES);
    await tab.showPanel("Flame Chart");
    const [parse, render] = [await tab.box("parse", CHART), await tab.box("render", CHART)];
    expect(parse.x + parse.width).toBeLessThanOrEqual(render.x);
    expect(await tab.text(".chart-axis")).toMatch(/^0\.0 s 0\.2 s .* 1\.8 s/);
    await tab.page.mouse.move(...(await tab.pointOf("render", CHART)));
    expect(await tab.text(".tooltip")).toMatch(/^render .* – .* Duration \d/);
    await tab.click("render", CHART);
    expect(await tab.jumpedTo(1)).toBe("phases.c:25");
    await tab.keys("Space");
    expect((await tab.box("render", CHART)).width).toBeGreaterThan(1050);
    await tab.press("Keep only the visible time range");
    expect(tab.session.view.timeRange?.start).toBeGreaterThan(0.9e9);
    await tab.press("Remove all filters");

    await tab.frame.getByRole("button", { name: /^worker/ }).click();
    await tab.keys("Control+f");
    await tab.page.keyboard.type("checksum");
    const bursts = (await tab.boxes(CHART)).filter((box) => box.name === "checksum");
    expect(bursts.length).toBeGreaterThan(10);
    await tab.keys("Enter");
    expect(await tab.text(".matches")).toMatch(new RegExp(`^1 of ${bursts.length} · `));
    expect(await tab.text(".details-name")).toBe("checksum");
    expect((await tab.exported("Drawing of this panel", "svg")).toString()).toContain(
      "in order of time",
    );
  });

  test("the last of 2,000 threads can be reached and picked", async () => {
    const samples = Array.from({ length: 2000 }, (_, i) => [
      `t${i} 1/${i + 1} ${(1 + i / 1000).toFixed(6)}: ${2_000_000 - 500 * i} cpu-clock:`,
      `\t1000 job${i} (/bin/app)`,
      "",
    ]);
    const tab = await Tab.open(folded(samples.flat(), "perf.txt"));
    expect(await tab.text(".timeline-heading")).toMatch(/^2,000 threads/);
    await tab.frame.locator(".threads").evaluate((list) => list.scrollTo(0, list.scrollHeight));
    await tab.frame.getByRole("button", { name: /^t1999 / }).click();
    expect(await tab.level(1)).toEqual(["job1999"]);
    expect(await tab.frame.locator(".thread").count()).toBeLessThan(50);
    await screenshot(tab.page, "many-threads");
  });
});
