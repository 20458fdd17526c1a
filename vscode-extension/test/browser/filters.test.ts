import { writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { screenshot } from "../support/chromium";
import { scratchFolder } from "../support/scratch";
import { serve } from "../support/serve";
import { CPU, folded, noChromium, sample, Tab } from "./harness";

const SHOP = ["main;parse;lex 6", "main;parse 1", "main;emit;lex 2", "main;emit;write 3"];

/** The graph below its root, a row to a `/`. */
async function shape(tab: Tab): Promise<string> {
  const rows: string[][] = [];
  for (const { depth, name } of await tab.boxes()) (rows[depth] ??= []).push(name);
  return rows
    .slice(1)
    .map((row) => row.join(" "))
    .join(" / ");
}

describe.skipIf(noChromium)("filters", () => {
  test("a right-click drops samples or frames, as it says, and can be undone", async () => {
    const tab = await Tab.open(folded(SHOP));
    const whole = await shape(tab);
    for (const [item, expected, kept] of [
      ["Keep only stacks through this", "main / emit / write lex", "41.7%"],
      ["Drop stacks through this", "main / parse / lex", "58.3%"],
      ["Start stacks here, drop the others", "emit / write lex", "41.7%"],
      ["Hide this frame, charge its caller", "main / parse write lex / lex", "100%"],
      ["Hide what this calls, charge it here", "main / parse emit / lex", "100%"],
    ] as const) {
      await tab.frameMenu("emit", item);
      expect(await shape(tab), item).toBe(expected);
      expect(await tab.text(".kept"), item).toBe(`${kept} of the profile remains`);
      await tab.keys("Control+z");
      expect(await shape(tab)).toBe(whole);
    }
    await tab.press("Redo");
    await tab.frameMenu("parse", "Hide what this calls, charge it here");
    await tab.press("Remove: Callees hidden of emit");
    expect(tab.session.view).toEqual({ collapse: "^parse$" });
  });

  test("keeping stacks through a second frame narrows further", async () => {
    const tab = await Tab.open(folded(SHOP));
    await tab.frameMenu("emit", "Keep only stacks through this");
    await tab.frameMenu("lex", "Keep only stacks through this");
    expect(await shape(tab)).toBe("main / emit / lex");
    expect(await tab.text(".chips")).toBe(
      "Only stacks through emit And through lex 16.7% of the profile remains",
    );
    await tab.press("Remove: And through lex");
    expect(await shape(tab)).toBe("main / emit / write lex");
  });

  test("a bad regex is marked where it is typed, and the picture stays", async () => {
    const tab = await Tab.open(folded(SHOP));
    await tab.press("Filters");
    const field = tab.frame.getByLabel("Keep only stacks through");
    await field.fill("emit");
    const good = await shape(tab);
    expect(good).toBe("main / emit / write lex");
    await field.fill("emit(");
    expect(await tab.text(".input-problem")).toMatch(/\)/);
    expect(await field.getAttribute("aria-invalid")).toBe("true");
    expect(await shape(tab)).toBe(good);

    await field.fill("nowhere");
    expect(await tab.text(".notice h2")).toBe("The filters leave no samples");
    expect(await tab.text(".caution")).toMatch(/matched nothing/);
    await tab.frame.locator(".notice button").click();
    await expect.poll(() => field.inputValue()).toBe("");

    await tab.frame.getByLabel("Group frames that match").fill("parse|emit->stage");
    expect(await shape(tab)).toBe("main / [stage] / lex write");
  });

  test("the zoom and the selection survive a filter, a new revision and a reload", async () => {
    const file = folded(SHOP);
    const tab = await Tab.open(file);
    await tab.doubleClick("write");
    await tab.frameMenu("emit", "Hide this frame, charge its caller");
    expect(await shape(tab)).toBe("main / write");
    await tab.click("write");
    await tab.press("Root at the bottom");
    await tab.page.reload();
    expect(await shape(tab)).toBe("main / write");
    expect((await tab.box("write")).y).toBeLessThan((await tab.box("main")).y);
    expect(await tab.text(".details-line")).toBe("write 3 samples");

    writeFileSync(file, [...SHOP, "main;emit;write;flush 30"].join("\n"));
    await expect.poll(() => shape(tab)).toBe("main / write / flush");
    expect(await tab.text(".chip")).toBe("Hidden emit");
  });

  test("a saved view applies to a profile that lacks its metric, and a bad one says why", async () => {
    const tab = await Tab.open(CPU);
    await tab.frame.getByLabel("Metric").selectOption("samples");
    expect(await tab.text(".details-line")).toMatch(/^samples 542/);
    tab.configure({
      savedViews: { Mine: { metric: "alloc_space", onlyMyCode: true }, Broken: { hide: "(" } },
    });
    await tab.press("More actions");
    await tab.menuItem("Mine");
    expect(tab.session.view).toEqual({ metric: "samples", onlyMyCode: true });
    expect(await shape(tab)).not.toMatch(/mallocgc/);
    await tab.press("More actions");
    await tab.menuItem("Broken");
    expect(await tab.text(".notice")).toMatch(/^This view cannot be shown .*hide/);
  });
});

describe.skipIf(noChromium)("a comparison", () => {
  test("shows what grew, shrank and vanished, and swaps and normalizes", async () => {
    const before = folded(["main;same 4", "main;grew 2", "main;gone 4"], "old.folded");
    const after = folded(["main;same 4", "main;grew 16"], "new.folded");
    const tab = await Tab.open({ sources: [after], base: [before] });
    const fills = await Promise.all(
      ["grew", "gone", "same"].map(async (name) => (await tab.box(name)).fill),
    );
    expect(new Set(fills).size).toBe(3);
    expect(await tab.text(".sides")).toBe("old.folded 10 new.folded 20 +10 (+100%)");
    await tab.hover("gone");
    expect(await tab.text(".tooltip")).toMatch(/^gone Total 4 → 0 -4 -40\.0%/);

    await tab.showPanel("Functions");
    const table = async () =>
      (await tab.rows()).slice(0, 2).map((cells) => cells.slice(0, 4).join(" | "));
    expect(await table()).toEqual(["grew | 2 | 16 | +14 +140%", "gone | 4 | 0 | -4 -40.0%"]);
    await tab.page.setViewportSize({ width: 500, height: 700 });
    await tab.frame.locator("#row-0").click();
    await tab.settled();
    expect(await tab.overflowingBars()).toEqual([]);
    await screenshot(tab.page, "comparison-narrow");
    await tab.press("Normalize to the baseline's total");
    await expect.poll(table).toEqual(["grew | 2 | 8 | +6 +60.0%", "gone | 4 | 0 | -4 -40.0%"]);
    await tab.press("Normalize to the baseline's total");
    await tab.press("Swap before and after");
    await expect.poll(table).toEqual(["grew | 16 | 2 | -14 -70.0%", "gone | 0 | 4 | +4 +20.0%"]);
  });
});

describe.skipIf(noChromium)("loading", () => {
  test("a slow load can be cancelled", async () => {
    const silent = await serve(() => undefined);
    const tab = await Tab.open(`${silent}/debug/pprof/profile`, { wait: false });
    await tab.press("Cancel");
    expect(await tab.text(".notice h2")).toBe("Loading was cancelled");
  });

  test("a file that is no profile gets an error, and can be tried again", async () => {
    const file = `${scratchFolder()}/page.pb.gz`;
    writeFileSync(file, "<!DOCTYPE html><html><body>Not found</body></html>");
    const tab = await Tab.open(file);
    expect(await tab.text("[role=alert]")).toMatch(/^Could not open page\.pb\.gz .*HTML/);
    writeFileSync(file, "main;work 3\nthis line is damaged\nmain 1\n");
    await tab.press("Try again");
    await expect.poll(() => shape(tab)).toBe("main / work");
    expect(await tab.text(".caution")).toMatch(/line 2/);
  });

  test("profiles that cannot be compared say what differs", async () => {
    const tab = await Tab.open({ sources: [CPU], base: [sample("before.heap.pb.gz")] });
    expect(await tab.text("[role=alert]")).toMatch(/alloc_space/);
  });
});
