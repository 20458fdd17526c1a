import { describe, expect, test } from "vitest";
import { folded, noChromium, Tab } from "./harness";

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
});
