import path from "node:path";
import { describe, expect, test } from "vitest";
import { TESTDATA } from "../support/paths";
import { folded, noChromium, Tab } from "./harness";

describe.skipIf(noChromium)("the keyboard", () => {
  test("the focus follows a switch to each panel, however long that panel loads", async () => {
    const tab = await Tab.open(path.join(TESTDATA, "phases/phases.perf.txt"));
    const reached = [];
    for (const key of "23456781") {
      let answer: (value?: unknown) => void = () => undefined;
      tab.stall = new Promise((resolve) => (answer = resolve));
      await tab.page.keyboard.press(key);
      await tab.frame.locator(".panel:focus-within").waitFor();
      answer();
      reached.push(await tab.focused());
    }
    expect(reached).toEqual([
      expect.stringMatching(/^Flame chart/),
      "Functions",
      "Call tree",
      expect.stringMatching(/^Callees/),
      "Call graph",
      "document",
      "document selectable",
      expect.stringMatching(/^Flame graph/),
    ]);
  });

  test("the focus goes to the panel when its element is disabled or removed", async () => {
    const tab = await Tab.open(folded(["main;a 2", "main;b 1"]));
    await tab.doubleClick("b");
    await tab.button("Back").press("Enter");
    expect(await tab.focused()).toMatch(/^Flame graph/);

    tab.post({ type: "updateView", change: { focus: "nothing" } });
    await expect.poll(() => tab.focused()).toBe("notice");
    await tab.keys("Tab", "Enter");
    expect(await tab.focused()).toMatch(/^Flame graph/);
  });

  test("a table's selection follows its highlight, even to a row that is not fetched", async () => {
    const tab = await Tab.open(folded(Array.from({ length: 2000 }, (_, i) => `f${i} ${2000 - i}`)));
    const highlighted = () => tab.text(".focused .name");
    await tab.showPanel("Functions");
    for (const key of ["End", "PageUp", "Home", "PageDown", "Shift+End", "Control+a"]) {
      await tab.keys(key);
      expect(await tab.text(".details-name"), key).toBe(await highlighted());
    }
    await tab.frame.locator("#row-3").click({ modifiers: ["Shift"] });
    expect(await tab.text(".details-name")).toBe("f3");

    // After a click on a heading, the keys still move through the rows.
    await tab.press("Self");
    await tab.keys("End");
    expect([await tab.text(".details-name"), await highlighted()]).toEqual(["f0", "f0"]);
    await tab.keys("Escape");
    expect(await tab.frame.locator(".grid [aria-selected=true]").count()).toBe(0);
  });

  test("collapsing the call tree moves the selection to the row that remains", async () => {
    const tab = await Tab.open(folded(["main;parse;lex 6", "other 1"]));
    await tab.showPanel("Call Tree");
    await tab.press("Expand the hot path");
    await tab.press("Collapse all");
    expect([await tab.text(".details-name"), await tab.text(".focused .name")]).toEqual([
      "main",
      "main",
    ]);
    expect(await tab.rows()).toHaveLength(2);
  });
});
