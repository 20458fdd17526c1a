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

  test("begins with the whole, and draws noise grey with its interval", async () => {
    const before = folded([
      "main;same 4000",
      "main;grew 2000",
      "main;fell 900",
      "main;odd 1000",
      "main;rare 9",
    ]);
    const after = folded([
      "main;same 4000",
      "main;grew 5000",
      "main;fell 200",
      "main;odd 1070",
      "main;rare 14",
    ]);
    const tab = await Tab.open({ sources: [after], base: [before] });
    await expect
      .poll(() => tab.text(".verdict-bar"))
      .toMatch(
        /^Samples rose from 7,909 to 10,284 \(\+30\.0%\), which is beyond noise: .* is in grew: \+3,000 /,
      );
    const fill = async (name: string) => (await tab.box(name)).fill;
    expect(new Set(await Promise.all(["grew", "fell", "same"].map(fill))).size).toBe(3);
    expect(await fill("odd")).toBe(await fill("same"));
    await tab.hover("odd");
    expect(await tab.text(".tooltip")).toMatch(/Within noise: between -\d+ and \+\d+$/);

    await tab.page.setViewportSize({ width: 1200, height: 700 });
    await tab.showPanel("Functions");
    const verdicts = async () => (await tab.rows()).map((cells) => `${cells[0]} ${cells[4]}`);
    await expect
      .poll(verdicts)
      .toEqual([
        "grew Changed",
        "fell Changed",
        "odd Within noise",
        "rare Too few samples",
        "main ",
      ]);
    const cost = tab.frame.locator(".cost", { hasText: "+70" }).first();
    expect(await cost.getAttribute("class")).toMatch(/muted/);
    expect(await cost.getAttribute("title")).toMatch(/^Within noise: between/);
  });

  test("of several runs shows their means, and copies its summary", async () => {
    const run = (cost: number) => folded([`main;work ${cost}`, "main;rest 3000"]);
    const tab = await Tab.open({
      sources: [500, 520].map(run),
      base: [1000, 990, 1010].map(run),
      asRuns: true,
    });
    expect(await tab.text(".sides")).toMatch(/\(3 runs\) 4,000 .*\(2 runs\) 3,510$/);
    await tab.frameMenu("work", "Copy as Markdown");
    await expect.poll(() => tab.clipboard).toMatch(/Within work: self -490 .*, changed\./);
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
