import { writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CPU, folded, noChromium, Tab } from "./harness";

const SHOP = ["main;parse;lex 6", "main;parse 1", "main;emit;lex 2", "main;emit;write 3"];

describe.skipIf(noChromium)("filters", () => {
  test("a right-click drops samples or frames, as it says, and can be undone", async () => {
    const tab = await Tab.open(folded(SHOP));
    const whole = await tab.shape();
    for (const [item, expected, kept] of [
      ["Keep only stacks through this", "main / emit / write lex", "41.7%"],
      ["Drop stacks through this", "main / parse / lex", "58.3%"],
      ["Start stacks here, drop the others", "emit / write lex", "41.7%"],
      ["Hide this frame, charge its caller", "main / parse write lex / lex", "100%"],
      ["Hide what this calls, charge it here", "main / parse emit / lex", "100%"],
    ] as const) {
      await tab.frameMenu("emit", item);
      expect(await tab.shape(), item).toBe(expected);
      expect(await tab.text(".kept"), item).toBe(`${kept} of the profile remains`);
      await tab.keys("Control+z");
      expect(await tab.shape()).toBe(whole);
    }
    await tab.press("Redo");
    await tab.frameMenu("parse", "Hide what this calls, charge it here");
    await tab.press("Remove: Callees hidden of emit");
    expect(tab.session.view).toEqual({
      rowFilters: [{ action: "collapse", row: { name: "parse", definedIn: "" } }],
    });
  });

  test("keeping stacks through a second frame narrows further", async () => {
    const tab = await Tab.open(folded(SHOP));
    await tab.frameMenu("emit", "Keep only stacks through this");
    await tab.frameMenu("lex", "Keep only stacks through this");
    expect(await tab.shape()).toBe("main / emit / lex");
    expect(await tab.text(".chips")).toBe(
      "Only stacks through emit Only stacks through lex 16.7% of the profile remains",
    );
    await tab.press("Remove: Only stacks through lex");
    expect(await tab.shape()).toBe("main / emit / write lex");
  });

  test("a filter from a row leaves its namesakes alone, also after a reload", async () => {
    const lines = ["main;run (a.js:1) 1", "main;run (b.js:1) 2", "main;run (b.js:2) 4", "b.js 8"];
    const file = folded(lines);
    const tab = await Tab.open(file);
    await tab.showPanel("Functions");
    const menuOf = async (text: string, item: string) => {
      const row = tab.frame.locator(".grid-body [role=row]").filter({ hasText: text });
      await row.first().click({ button: "right" });
      await tab.menuItem(item);
    };
    await menuOf("a.js", "Drop stacks through this");
    expect(await tab.text(".chips")).toBe(
      "No stacks through run in a.js 93.3% of the profile remains",
    );
    await tab.frame.getByLabel("Rows", { exact: true }).selectOption("lines");
    await menuOf("b.js:2", "Drop stacks through this");
    expect(await tab.text(".kept")).toBe("66.7% of the profile remains");

    writeFileSync(file, ["other;run (c.js:2) 5", ...lines].join("\n"));
    await expect.poll(() => tab.text(".kept")).toBe("75.0% of the profile remains");
    await menuOf("c.js:2", "Show in the flame graph");
    expect(await tab.text(".details-head")).toContain("run:2 5 samples");
  });

  test("a group can be filtered, and a function's filter outlasts its grouping", async () => {
    const tab = await Tab.open(folded(SHOP), { state: { view: { groups: ["lex|write->io"] } } });
    await tab.frameMenu("[io]", "Drop stacks through this");
    expect(await tab.shape()).toBe("main / parse");
    await tab.press("Remove all filters");
    await tab.frameMenu("write", "Drop stacks through this");
    await tab.press("Filters");
    await tab.frame.getByLabel("Group frames that match").fill("lex|write->io");
    expect(await tab.text(".kept")).toBe("75.0% of the profile remains");
    await tab.press("Remove the filter: No stacks through write");
    expect(await tab.text(".kept")).toBe("100% of the profile remains");
  });

  test("each edit is one step of undo, also from inside its field", async () => {
    const tab = await Tab.open(folded(SHOP));
    await tab.press("Filters");
    const field = tab.frame.getByLabel("Hide frames, charging their callers");
    for (const text of ["lex", "|emit", "|parse"]) {
      await field.pressSequentially(text);
      await tab.settled();
    }
    await tab.keys("Control+z");
    expect([tab.session.view.hide, await field.inputValue()]).toEqual(["lex|emit", "lex|emit"]);
    await tab.press("Undo");
    expect(tab.session.view).toEqual({ hide: "lex" });
    await tab.frame.getByLabel("Collapse recursion").selectOption("all");
    await tab.frame.getByLabel("Collapse recursion").press("Control+z");
    await tab.settled();
    expect(tab.session.view).toEqual({ hide: "lex" });
  });

  test("the focus stays in the bar when its button goes", async () => {
    const tab = await Tab.open(folded(SHOP), { state: { view: { hide: "^lex$|^emit$|^write$" } } });
    const afterEnter = async () => {
      await tab.keys("Enter");
      return tab.frame.locator(":focus").getAttribute("aria-label");
    };
    await tab.button("Remove: Hidden emit").focus();
    expect(await afterEnter()).toBe("Remove: Hidden write");
    expect(await afterEnter()).toBe("Remove: Hidden lex");
    expect(await afterEnter()).toBe("Undo");
    await tab.keys("Enter", "Enter");
    expect(await afterEnter()).toBe("Redo");
  });

  test("a chip that is too short for a name shows the name's end", async () => {
    const name = `${"example.com/long/".repeat(8)}parser.(*parser).parseBlock`;
    const tab = await Tab.open(folded([`main;${name} 1`]));
    await tab.frameMenu(name, "Hide this frame, charge its caller");
    const chip = await tab.frame.locator(".chip").boundingBox();
    const text = await tab.frame.locator(".chip bdi").boundingBox();
    if (!chip || !text) throw new Error("There is no chip.");
    expect(text.width).toBeGreaterThan(chip.width);
    expect(text.x + text.width).toBeLessThan(chip.x + chip.width);
    expect(text.x + text.width).toBeGreaterThan(chip.x + chip.width / 2);
  });

  test("a bad regex is marked where it is typed, and the picture stays", async () => {
    const tab = await Tab.open(folded(SHOP));
    await tab.press("Filters");
    const field = tab.frame.getByLabel("Keep only stacks through");
    await field.fill("emit");
    const good = await tab.shape();
    expect(good).toBe("main / emit / write lex");
    await field.fill("emit(");
    expect(await tab.text(".input-problem")).toMatch(/missing \)\. To match punctuation/);
    const problem = await tab.frame.locator(".input-problem").boundingBox();
    const nextLabel = await tab.frame.locator("[for=field-alsoFocus]").boundingBox();
    expect(problem && problem.y + problem.height).toBeLessThanOrEqual(nextLabel?.y ?? 0);
    expect(await field.getAttribute("aria-invalid")).toBe("true");
    expect(await tab.shape()).toBe(good);

    await field.fill("nowhere");
    expect(await tab.text(".notice h2")).toBe("The filters leave no samples");
    expect(await tab.text(".caution")).toMatch(/matched nothing/);
    await tab.frame.locator(".notice button").click();
    await expect.poll(() => field.inputValue()).toBe("");

    await tab.frame.getByLabel("Group frames that match").fill("parse|emit->stage");
    expect(await tab.shape()).toBe("main / [stage] / lex write");
  });

  test("the zoom and the selection survive a filter, a new revision and a reload", async () => {
    const file = folded(SHOP);
    const tab = await Tab.open(file);
    await tab.doubleClick("write");
    await tab.frameMenu("emit", "Hide this frame, charge its caller");
    expect(await tab.shape()).toBe("main / write");
    await tab.click("write");
    await tab.press("Root at the bottom");
    await tab.page.reload();
    expect(await tab.shape()).toBe("main / write");
    expect((await tab.box("write")).y).toBeLessThan((await tab.box("main")).y);
    expect(await tab.text(".details-line")).toBe("write 3 samples");

    writeFileSync(file, [...SHOP, "main;emit;write;flush 30"].join("\n"));
    await expect.poll(() => tab.shape()).toBe("main / write / flush");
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
    expect(await tab.text(".misfit-bar")).toBe(
      "This profile has no “alloc_space” metric, so “samples” is shown.",
    );
    expect(await tab.shape()).not.toMatch(/mallocgc/);
    await tab.press("More actions");
    await tab.menuItem("Broken");
    expect(await tab.text(".notice")).toMatch(/^This view cannot be shown .*“Hide frames/);
  });
});
