// Every panel, in each kind of theme, wide and narrow. The pictures are in build/screenshots.
import { describe, expect, test } from "vitest";
import { noVsCode, Workbench } from "./workbench";

const PANELS = ["Flame Graph", "Functions", "Call Tree", "Callers", "Call Graph", "Labels", "Info"];

/** The bars whose controls do not fit, and so are cut off. */
function overflowingBars(): string[] {
  return [...document.querySelectorAll("main, .bar, .details")]
    .filter((bar) => bar.scrollWidth > bar.clientWidth + 1)
    .map((bar) => bar.className);
}

describe.skipIf(noVsCode)("the panels", () => {
  test("fit a wide and a narrow tab, and follow the theme", async () => {
    const workbench = await Workbench.open("go-search");
    const profile = await workbench.openProfile("before.cpu.pb.gz");
    await profile.frameMenu("runtime.main", "Hide this frame, charge its caller");
    await profile.showPanel("Call Tree");
    await profile.press("Expand the hot path");
    await profile.frame.getByRole("row", { name: /mallocgc 2.59/ }).click();
    const fills = new Set<string>();

    for (const theme of ["light", "contrast", "dark"] as const) {
      await workbench.setTheme(theme);
      for (const [size, width] of [
        ["narrow", 500],
        ["wide", 1100],
      ] as const) {
        const spare = await profile.frame.evaluate((wanted) => innerWidth - wanted, width);
        await workbench.resize((workbench.page.viewportSize()?.width ?? 0) - spare);
        for (const panel of PANELS) {
          await profile.showPanel(panel);
          if (panel === "Flame Graph") fills.add((await profile.box("main.main")).fill);
          expect(await profile.frame.evaluate(overflowingBars), `${panel}, ${size}`).toEqual([]);
          await workbench.screenshot(`${panel.toLowerCase().replace(" ", "-")}-${theme}-${size}`);
        }
        await profile.showPanel("Flame Graph");
        await profile.press("Filters");
        await profile.press("Search");
        await workbench.page.keyboard.type("alloc");
        await profile.rightClick("main.serve");
        await profile.settled();
        expect(await profile.frame.evaluate(overflowingBars), `filters, ${size}`).toEqual([]);
        await workbench.screenshot(`filters-${theme}-${size}`);
        await workbench.page.keyboard.press("Escape");
        await profile.press("Close search");
        await profile.press("Close filters");
      }
    }
    // High contrast has the light theme's colours, on black.
    expect(fills.size).toBe(2);
  });
});
