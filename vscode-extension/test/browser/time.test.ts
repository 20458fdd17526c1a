import path from "node:path";
import { describe, expect, test } from "vitest";
import { toSpan } from "../../src/shared/moments";
import { screenshot } from "../support/chromium";
import { TESTDATA } from "../support/paths";
import { CPU, folded, noChromium, Tab } from "./harness";

const PHASES = path.join(TESTDATA, "phases/phases.perf.txt");
const CHART = "Flame chart";

/** Writes a profile in which each thread runs one function in each 10 ms, or with "" pauses. */
function perfScript(threads: Record<string, string[]>): string {
  const samples = Object.entries(threads).flatMap(([thread, names]) =>
    names.flatMap((name, i) =>
      name
        ? [
            `${thread} ${(1 + i / 100).toFixed(6)}: 10000000 cpu-clock:`,
            `\t1000 ${name} (/bin/x)`,
            "",
          ]
        : [],
    ),
  );
  return folded(samples, "perf.txt");
}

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

  test("two ranges of unequal length are called so", async () => {
    const view = { baseRange: { start: 0, end: 0.8e9 }, timeRange: { start: 1e9, end: 1.4e9 } };
    const tab = await Tab.open(PHASES, { state: { view } });
    expect(await tab.text(".timeline-hint")).toBe("Unequal ranges: 800 ms before, 400 ms after");
    await tab.press("Filters");
    await tab.frame.getByLabel("Keep only the time", { exact: true }).fill("1-1.8s");
    expect(await tab.text(".timeline-hint")).toBe("");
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
    expect(await tab.text(".tooltip")).toMatch(/^render .* – .* Total \d.* Duration \d/);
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

  test("a box of the chart has the cost of the tables, and explains its duration", async () => {
    const tab = await Tab.open(perfScript({ "app 1/1": ["a", "a", "", "a", "b"] }));
    await tab.showPanel("Flame Chart");
    await tab.click("a", CHART);
    expect(await tab.text(".tooltip")).toMatch(
      /Total 30\.0 ms 75\.0% Duration 40\.0 ms .*includes 10\.0 ms of pauses/,
    );
    expect(await tab.text(".details table")).toMatch(
      /^This box total 30\.0 ms 75\.0% All paths total 30\.0 ms 75\.0%/,
    );
    expect(await tab.text(".details-line")).toBe("a lasts 40.0 ms, with pauses");

    await tab.dragTime(0.5, 0.9);
    await tab.click("a", CHART);
    expect(await tab.text(".details")).toMatch(
      /partly outside the time range.*Whole box total 30\.0 ms/,
    );
    await tab.page.setViewportSize({ width: 400, height: 700 });
    await tab.settled();
    expect(await tab.overflowingBars()).toEqual([]);
  });

  test("a search of the chart keeps to the time range, and gives its share of the zoom", async () => {
    const file = perfScript({
      "app 1/1": ["a", "b", "a", "b", "b", "b", "a"],
      "other 1/2": ["", "", "a"],
    });
    const view = { timeRange: { start: 20e6, end: 60e6 } };
    const tab = await Tab.open(file, {
      state: {
        view,
        panel: "chart",
        chartZoom: toSpan(view.timeRange),
        search: { text: "^a", regex: true },
      },
    });
    expect(await tab.text(".matches")).toBe(
      "1 match in the time range · 10.0 ms (12.5%) · 25.0% of the visible time",
    );
    await tab.frame.getByRole("application").press("Escape");
    await tab.settled();
    const [axis, marked] = await Promise.all(
      [".chart-axis", ".chart-range"].map((part) => tab.frame.locator(part).boundingBox()),
    );
    expect((marked?.width ?? NaN) / (axis?.width ?? NaN)).toBeCloseTo(4 / 7);
    await tab.press("Remove all filters");
    expect(await tab.text(".matches")).toBe("3 matches · 30.0 ms (37.5%)");
  });

  test("a thread that is given by its name is the one in the chart and in its picture", async () => {
    const threads = { "app 1/1": ["a", "a", "a"], "io 1/2": ["b"], "io 1/3": ["c", "c"] };
    const tab = await Tab.open(perfScript(threads));
    await tab.showPanel("Flame Chart");
    await tab.press("Filters");
    await tab.frame.getByLabel("Keep only these threads, one a line").fill("io");
    expect(await tab.text(".pivot-name")).toBe("1/io#3 (the busiest of that name)");
    expect(await tab.level(1, CHART)).toEqual(["c"]);
    const svg = String(await tab.exported("Drawing of this panel", "svg"));
    expect(svg).toContain("io#3 in order of time");
    expect(svg.match(/<title>\w+/g)).toEqual(["<title>root", "<title>c"]);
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
