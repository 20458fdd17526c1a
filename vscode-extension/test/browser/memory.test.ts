import path from "node:path";
import { describe, expect, test } from "vitest";
import { screenshot } from "../support/chromium";
import { TESTDATA } from "../support/paths";
import { CPU, noChromium, Tab } from "./harness";
import { seriesOfHeaps } from "./series";

async function clickTime(tab: Tab, share: number): Promise<void> {
  const track = tab.frame.locator(".held svg");
  const { width = 0 } = (await track.boundingBox()) ?? {};
  await track.click({ position: { x: share * width, y: 20 } });
  await tab.settled();
}

const selfCosts = async (tab: Tab) =>
  (await tab.rows()).map(([name, self]) => `${name} ${self?.split(" ").slice(0, 2).join(" ")}`);

describe.skipIf(noChromium)("memory", () => {
  test("a series opens on its leaks, and a click opens the line", async () => {
    const tab = await Tab.open(seriesOfHeaps());
    const section = (name: string) => tab.text(`section[aria-label="${name}"] ul`);
    expect(await section("Keeps growing")).toMatch(
      /^\+4.00 MB 5.00 MB held .*index.go:55 · main.remember$/,
    );
    expect(await section("Grew, but not steadily")).toMatch(/^\+8.00 MB 8.00 MB held .*fillCache/);
    expect(await section("Comes and goes")).toMatch(
      /^400 MB allocated.*format.*Up to 20.0 MB seen.*sortAll/,
    );
    await screenshot(tab.page, "leaks");
    await tab.frame.locator(".leak.growing").click();
    await expect
      .poll(() => tab.shownLines)
      .toEqual([{ uri: expect.stringMatching(/index\.go$/) as string, line: 55 }]);
    await tab.page.setViewportSize({ width: 420, height: 600 });
    expect(await tab.overflowingBars()).toEqual([]);
  });

  test("a click shows what was held, and a drag what was never freed", async () => {
    const tab = await Tab.open(seriesOfHeaps(), { state: { panel: "functions" } });
    expect(await tab.text(".held-name")).toBe("Bytes in use Peak 31.0 MB");
    expect(await selfCosts(tab)).toEqual(["main.fillCache 8.00 MB", "main.remember 5.00 MB"]);
    await clickTime(tab, 0.5);
    expect(await tab.text(".chip")).toBe("Held at 2 s");
    expect((await selfCosts(tab))[0]).toBe("main.sortAll 20.0 MB");
    await screenshot(tab.page, "held-at-a-moment");
    await tab.keys("ArrowLeft", "ArrowLeft");
    expect(await selfCosts(tab)).toEqual(["main.remember 1.00 MB"]);

    await tab.dragTime(0.3, 0.7);
    expect(await tab.text(".chips")).not.toContain("Held at");
    expect(await tab.text(".timeline-hint")).toBe("Allocated in this range, and never freed");
    expect(await selfCosts(tab)).toEqual(["main.remember 2.00 MB"]);
  });

  test("a moment has the metric of bytes in use, and ends with the choice of another", async () => {
    const tab = await Tab.open(path.join(TESTDATA, "c-heaps/heaptrack.atlas.zst"));
    const metric = tab.frame.getByRole("combobox", { name: "Metric" });
    expect(await tab.text(".details")).toMatch(
      /^Bytes at the peak \(peak_space\) 2.07 MB.*What was held/,
    );
    await tab.frame.locator(".held-name").click();
    expect(await tab.text(".details")).toMatch(/^Bytes in use \(inuse_space\) 2.07 MB/);
    await metric.selectOption("alloc_space");
    expect(await tab.text(".chips")).toBe("No filters");
    expect(await tab.frame.locator(".held").count()).toBe(0);
  });

  test("other profiles have no panel for leaks", async () => {
    const tab = await Tab.open(CPU, { state: { panel: "leaks" } });
    expect(await tab.text(".header")).not.toContain("Leaks");
    expect(await tab.level(0)).toHaveLength(1);
  });
});
