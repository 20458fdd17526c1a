// Controls and figures that suit only some profiles or views.
import { describe, expect, test } from "vitest";
import { CPU, folded, noChromium, sample, Tab } from "./harness";
import { PROFILES } from "./profiles";

const SHOP = ["main;parse;lex 6", "main;parse 1", "main;emit;lex 2", "main;emit;write 3"];

const names = async (tab: Tab) => (await tab.rows()).map(([name]) => name);
const offered = (tab: Tab) => tab.frame.locator(".field code").allInnerTexts();

describe.skipIf(noChromium)("the filter editor", () => {
  test("offers the fields that can have an effect, and any that is set", async () => {
    const some = ["--tag-root", "--tag-hide", "--drop-negative", "--mean", "--unit"];
    const plain = await Tab.open(folded(SHOP), { state: { view: { nativeFrames: true } } });
    await plain.press("Filters");
    expect((await offered(plain)).filter((option) => some.includes(option))).toEqual([]);
    expect(await offered(plain)).toContain("--native-frames");

    const comparison = await Tab.open(PROFILES.comparison);
    await comparison.press("Filters");
    expect(await offered(comparison)).toEqual(expect.arrayContaining(some));
    expect(await offered(comparison)).not.toContain("--native-frames");
    expect(await comparison.frame.getByLabel("Split at the root").getAttribute("placeholder")).toBe(
      "Any of: phase, tenant",
    );
  });
});

describe.skipIf(noChromium)("a table", () => {
  test("is never sorted by a column that it lacks", async () => {
    const order = { sort: "totalBefore", reverse: true };
    const tab = await Tab.open(CPU, { state: { panel: "functions", order } });
    expect(await tab.text("[aria-sort]")).toBe("Self");
    await tab.press("File");
    await tab.frame.getByLabel("Rows", { exact: true }).selectOption("functions");
    expect(await tab.text("[aria-sort]")).toBe("Self");
    expect((await names(tab))[0]).toMatch(/distance$/);
  });

  test("highlights the selection again when an undo brings its row back", async () => {
    const tab = await Tab.open(folded(SHOP), { state: { panel: "functions" } });
    await tab.frame.locator("#row-1").click({ button: "right" });
    await tab.menuItem("Drop stacks through this");
    await tab.keys("Control+z");
    expect([await tab.text(".details-name"), await tab.text(".focused .name")]).toEqual([
      "write",
      "write",
    ]);
  });

  test("turned bottom-up starts at its hottest row", async () => {
    const tab = await Tab.open(CPU, { state: { panel: "tree" } });
    await tab.page.setViewportSize({ width: 1100, height: 300 });
    await tab.press("Expand the hot path");
    await tab.press("Bottom-up");
    expect((await names(tab))[0]).toMatch(/distance$/);
  });

  test("expands the whole tree's hot path from a leaf", async () => {
    const tab = await Tab.open(folded([...SHOP, "idle 1"]), { state: { panel: "tree" } });
    await tab.keys("End", "h");
    expect(await tab.text(".focused .name")).toBe("lex");
  });

  test("gives no percentage of nothing, and calls no file inlined", async () => {
    const state = { panel: "functions", view: { granularity: "files" } };
    const means = await Tab.open(sample("before.heap.pb.gz"), {
      state: { ...state, view: { mean: true } },
    });
    expect(await means.text(".grid-body")).not.toContain("%");
    expect(await (await Tab.open(CPU, { state })).text(".grid-body")).not.toContain("inlined");
  });

  test("that is empty gives the true reason", async () => {
    const [before, after] = [folded(["main 2"], "old.folded"), folded(["main 1"], "new.folded")];
    const state = { panel: "functions", view: { dropNegative: true } };
    const shrunk = await Tab.open({ sources: [after], base: [before] }, { state });
    expect(await shrunk.text(".notice")).toBe("Nothing grew");

    const idle = await Tab.open(folded(["main 0"]), { state: { view: { granularity: "lines" } } });
    expect(await idle.text(".notice h2")).toBe("There are no samples");

    const view = { rowFilters: [{ action: "hide", row: { name: "main" } }] };
    const hidden = await Tab.open(after, { state: { panel: "tree", view } });
    expect(await hidden.text(".notice")).toBe("The filters leave no frames");
  });
});

describe.skipIf(noChromium)("Info", () => {
  test("says which side of a comparison each figure is of", async () => {
    const tab = await Tab.open(PROFILES.comparison, { state: { panel: "info" } });
    expect(await tab.text(".document")).toMatch(
      /Duration 8\.47 s, in the 2 files together .* cpu 5\.42 s in the baseline .*hidden frames/i,
    );
    await tab.frame.getByLabel("What percentages are of").selectOption("subtract");
    await expect.poll(() => tab.text(".document")).toMatch(/ cpu \S+ s in all differences /);
  });

  test("leaves out what a format does not have", async () => {
    const tab = await Tab.open(PROFILES.timed, { state: { panel: "info" } });
    expect(await tab.text(".document")).toContain("Duration 2.00 s");
    expect(await tab.text(".document")).not.toMatch(/0x0|hidden frames/i);
  });
});

describe.skipIf(noChromium)("the menu of saved views", () => {
  test("marks the one that is shown", async () => {
    const tab = await Tab.open(CPU, { state: { view: { metric: "samples" } } });
    tab.configure({ savedViews: { Lines: { granularity: "lines" }, Mine: { onlyMyCode: true } } });
    await tab.press("More actions");
    await tab.menuItem("Mine");
    await tab.press("More actions");
    expect(await tab.frame.locator("[aria-checked=true]").allInnerTexts()).toEqual(["Mine"]);
  });
});
