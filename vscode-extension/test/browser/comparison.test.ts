import { describe, expect, test } from "vitest";
import { CPU, folded, noChromium, sample, Tab } from "./harness";

describe.skipIf(noChromium)("a comparison", () => {
  test("aligns a change of zero with the other changes", async () => {
    const [before, after] = [folded(["same 4", "grew 2"]), folded(["same 4", "grew 16"])];
    const tab = await Tab.open({ sources: [after], base: [before] });
    await tab.showPanel("Call Tree");
    const ends = await tab.frame
      .locator(".cost > :first-child")
      .evaluateAll((figures) => figures.map((figure) => figure.getBoundingClientRect().right));
    // Two rows, each with a total and a self cost.
    expect([ends.length, new Set(ends).size]).toEqual([4, 2]);
  });

  test("shows what grew, shrank and vanished, and swaps and normalizes", async () => {
    const before = folded(["main;same 4", "main;grew 2", "main;gone 4"], "old.folded");
    const after = folded(["main;same 4", "main;grew 16"], "new.folded");
    const tab = await Tab.open({ sources: [after], base: [before] });
    const fills = await Promise.all(
      ["grew", "gone", "same"].map(async (name) => (await tab.box(name)).fill),
    );
    expect(new Set(fills).size).toBe(3);
    expect(await tab.text(".sides")).toBe("old.folded 10 new.folded 20");
    expect(await tab.text(".change")).toBe("+10 (+100% of 10 in the baseline)");
    await tab.hover("gone");
    expect(await tab.text(".tooltip")).toMatch(/^gone Total 4 → 0 -4 -40\.0%/);

    await tab.showPanel("Call Graph");
    expect(await tab.text(".trimmed")).toMatch(/ nodes, with a change of \+100%$/);

    await tab.showPanel("Functions");
    const table = async () =>
      (await tab.rows()).slice(0, 2).map((cells) => cells.slice(0, 4).join(" | "));
    expect(await table()).toEqual(["grew | 2 | 16 | +14 +140%", "gone | 4 | 0 | -4 -40.0%"]);
    await tab.press("Normalize to the baseline's total");
    await expect.poll(table).toEqual(["grew | 2 | 8 | +6 +60.0%", "gone | 4 | 0 | -4 -40.0%"]);
    await tab.press("Normalize to the baseline's total");
    await tab.press("Swap before and after");
    await expect.poll(table).toEqual(["grew | 16 | 2 | -14 -70.0%", "gone | 0 | 4 | +4 +20.0%"]);
  });

  test("says what its percentage is of, whatever the filters and the mode", async () => {
    const before = folded(["main;a 4", "main;b 6"], "old.folded");
    const after = folded(["main;a 1", "main;b 7"], "new.folded");
    const tab = await Tab.open({ sources: [after], base: [before] });
    await tab.frameMenu("a", "Keep only stacks through this");
    expect(await tab.text(".change")).toBe("-3 (-30.0% of 10 in the baseline)");
    await tab.frame.getByLabel("What percentages are of").selectOption("subtract");
    await expect.poll(() => tab.text(".change")).toBe("-3 (-75.0% of 4 in all differences)");
  });

  test("is legible from 400 pixels", async () => {
    const tab = await Tab.open({ sources: [sample("after.cpu.pb.gz")], base: [CPU] });
    await tab.click("runtime.mallocgc");
    await tab.keys("Control+f");
    await tab.page.keyboard.type("runtime");
    // A heading has least room while it has the arrow of the sort order.
    await tab.showPanel("Functions");
    await tab.page.setViewportSize({ width: 1400, height: 700 });
    await tab.press("Total before");
    for (const panel of ["Flame Graph", "Functions", "Call Tree", "Callers"]) {
      await tab.showPanel(panel);
      for (const width of [1000, 800, 620, 572, 470, 400]) {
        await tab.page.setViewportSize({ width, height: 700 });
        await tab.settled();
        const cutOff = await tab.frame
          .locator(".details-name, .grid-header .ellipsis, .sides .ellipsis")
          .evaluateAll((all) =>
            all.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.textContent),
          );
        expect([...cutOff, ...(await tab.overflowingBars())], `${panel}, ${width}`).toEqual([]);
      }
    }
  });
});
