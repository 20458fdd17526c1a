import { writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CPU, folded, noChromium, Tab } from "./harness";

const DISTANCE = "example.com/search/index.distance";
const SHOP = ["main;parse;lex 6", "main;parse 1", "main;emit;lex 2", "main;emit;write 3"];

const names = async (tab: Tab) => (await tab.rows()).map(([name]) => name);
const row = (tab: Tab, index: number) => tab.frame.locator(`#row-${index}`);

describe.skipIf(noChromium)("the panels", () => {
  test("the table sorts, searches, changes granularity, jumps and copies", async () => {
    const tab = await Tab.open(CPU);
    await tab.showPanel("Functions");
    expect((await tab.rows())[0]).toEqual([
      DISTANCE,
      "690 ms 12.7%",
      "3.81 s 70.3%",
      "example.com/search/index/index.go",
    ]);
    await row(tab, 0).click();
    expect(await tab.jumpedTo(1)).toBe("index.go:55");
    await tab.keys("Shift+ArrowDown", "Control+c");
    expect(tab.clipboard.split("\n").map((line) => line.split("\t"))).toEqual([
      ["name", "file", "self (nanoseconds)", "self %", "total (nanoseconds)", "total %"],
      [DISTANCE, "example.com/search/index/index.go", "690000000", "12.7%", "3810000000", "70.3%"],
      [
        "runtime.tryDeferToSpanScan",
        "runtime/mgcmark_greenteagc.go",
        "460000000",
        "8.5%",
        "650000000",
        "12.0%",
      ],
    ]);

    await tab.press("Total");
    expect((await tab.rows())[0]?.[2]).toBe("4.14 s 76.4%");
    await tab.press("Self");
    await tab.frame.getByRole("searchbox").fill("distance");
    expect(await names(tab)).toEqual([DISTANCE]);
    await tab.frame.getByLabel("Rows", { exact: true }).selectOption("lines");
    expect((await names(tab))[0]).toBe(`${DISTANCE}:58`);
    await tab.frame.getByRole("searchbox").fill("no such thing");
    expect(await tab.text(".notice")).toBe("No line matches the search");
    await tab.frame.getByRole("searchbox").fill("search/");
    await tab.frame.getByLabel("Rows", { exact: true }).selectOption("files");
    expect((await names(tab))[0]).toBe("example.com/search/index/index.go");
  });

  test("the table scrolls through a million rows", async () => {
    const lines = Array.from({ length: 1_000_000 }, (_, i) => `f${i} ${1_000_000 - i}`);
    const tab = await Tab.open(folded(lines));
    await tab.showPanel("Functions");
    expect(await tab.text(".row-count")).toBe("1,000,000 functions");
    await tab.frame
      .getByRole("grid")
      .evaluate((body) => body.scrollTo(0, (body.scrollHeight - body.clientHeight) / 2));
    await expect.poll(() => names(tab)).toContain("f500000");
    await tab.frame.getByRole("grid").press("End");
    expect((await names(tab)).at(-1)).toBe("f999999");
    expect((await names(tab)).length).toBeLessThan(40);
  });

  test("the call tree opens the hot path, turns bottom-up, and keeps its place", async () => {
    const tab = await Tab.open(folded(SHOP));
    await tab.showPanel("Call Tree");
    expect(await names(tab)).toEqual(["main"]);
    await tab.press("Expand the hot path");
    expect((await tab.rows()).map((cells) => cells.slice(0, 3).join(" "))).toEqual([
      "main 12 100% 0",
      "parse 7 58.3% 1 8.3%",
      "lex 6 50.0% 6 50.0%",
      "emit 5 41.7% 0",
    ]);
    await tab.keys("ArrowDown", "ArrowRight");
    expect(await names(tab)).toEqual(["main", "parse", "lex", "emit", "write", "lex"]);
    await row(tab, 4).click({ button: "right" });
    await tab.menuItem("Drop stacks through this");
    expect(await names(tab)).toEqual(["main", "parse", "lex", "emit", "lex"]);

    await row(tab, 4).click({ button: "right" });
    await tab.menuItem("Show in the flame graph");
    expect(await tab.text(".details table")).toMatch(/^This path total 2 .*All paths total 8 /);
    await tab.showPanel("Call Tree");
    await tab.press("Bottom-up");
    await tab.press("Expand the hot path");
    expect(await names(tab)).toEqual(["lex", "parse", "main", "emit", "parse"]);
    await row(tab, 0).click();
    await expect.poll(() => tab.jumps.length).toBe(1);
  });

  test("the call tree's rows stay open through a reload, a filter and a turn", async () => {
    const file = folded(SHOP);
    const tab = await Tab.open(file, { state: { panel: "tree" } });
    await tab.keys("Home", "Space", "End", "Space", "Escape");
    const open = ["main", "parse", "emit", "write", "lex"];
    expect(await names(tab)).toEqual(open);
    await tab.page.reload();
    expect(await names(tab)).toEqual(open);
    await tab.keys("i", "i");
    expect(await names(tab)).toEqual(open);

    writeFileSync(file, "other 1\n");
    await expect.poll(() => names(tab)).toEqual(["other"]);
    writeFileSync(file, SHOP.join("\n"));
    await expect.poll(() => names(tab)).toEqual(open);
    await tab.press("Collapse all");
    await tab.page.reload();
    expect(await names(tab)).toEqual(["main"]);
  });

  test("callers and callees are merged over all paths, and a click moves the pivot", async () => {
    const tab = await Tab.open(folded(SHOP));
    await tab.frameMenu("lex", "Show callers and callees");
    expect(await tab.level(1, "Callers")).toEqual(["parse", "emit"]);
    expect((await tab.box("main", "Callers")).y).toBeLessThan(
      (await tab.box("parse", "Callers")).y,
    );
    await tab.click("emit", "Callers");
    expect(await tab.level(1, "Callees")).toEqual(["write", "lex"]);
    expect(tab.session.context.name).toBe("emit");
    await tab.press("Go to source");
    await expect.poll(() => tab.jumps.length).toBe(1);
    await tab.press("Back");
    expect(await tab.text(".pivot-name")).toBe("lex");

    tab.post({ type: "updateView", change: { hide: "lex" } });
    await expect
      .poll(() => tab.text(".notice h2"))
      .toBe("This function is not in the current view");
    await tab.press("Show the hottest function");
    expect(await tab.text(".pivot-name")).toBe("parse");
  });

  test("the callers of one line are not headed as those of its function", async () => {
    const file = folded(["main (m.c:2);lex (m.c:7) 3", "main (m.c:2);lex (m.c:9) 1"]);
    const tab = await Tab.open(file, { state: { view: { granularity: "lines" } } });
    await tab.showPanel("Callers");
    expect(await tab.text(".pivot-name")).toBe("lex:7");
  });

  test("the call graph is trimmed, has no node on another, and jumps", async () => {
    const tab = await Tab.open(CPU);
    await tab.showPanel("Call Graph");
    await tab.frame.getByLabel("How many nodes to show").selectOption("20");
    expect(await tab.text(".trimmed")).toMatch(/^20 of 208 nodes/);
    const overlaps = await tab.frame.locator(".node rect").evaluateAll((nodes) => {
      const rects = nodes.map((node) => node.getBoundingClientRect());
      return rects.map(
        (a) =>
          rects.filter(
            (b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom,
          ).length - 1,
      );
    });
    expect(overlaps).toEqual(Array(20).fill(0));
    await tab.press(`${DISTANCE}, self 690 ms (12.7%), total 3.81 s (70.3%)`);
    expect(await tab.jumpedTo(1)).toBe("index.go:55");
    await tab.press("Fit the graph");
    expect(
      await tab.frame
        .locator(".call-graph")
        .evaluate((area) => area.scrollHeight - area.clientHeight),
    ).toBe(0);
  });

  test("labels show their costs, and filter and split the graph", async () => {
    const tab = await Tab.open(CPU);
    await tab.showPanel("Labels");
    const [, value = "", share = ""] =
      /^(\S+) .* (\S+%)$/.exec(await tab.text("[aria-label=phase] .label-value")) ?? [];
    await tab.press(`Go to the hottest line with ${value}`);
    expect(await tab.jumpedTo(1)).toBe("index.go:55");
    await tab.press(`Keep only samples with ${value}`);
    expect(await tab.text(".kept")).toBe(`${share} of the profile remains`);
    await tab.press("Undo");
    await tab.press("Split the graph by phase");
    expect((await tab.level(1))[0]).toBe(value);

    await tab.showPanel("Info");
    expect(await tab.text(".document")).toMatch(
      /Format pprof Lines Exact .*Duration 4\.97 s Sampled every 10\.0 ms of cpu .*cpu 5\.42 s/,
    );
  });
});
