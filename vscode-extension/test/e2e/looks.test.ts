// Every panel, in each kind of theme, wide and narrow. The pictures are in build/screenshots.
import { describe, expect, test } from "vitest";
import { colorsOf, themeFile } from "../support/themes";
import { noVsCode, Workbench } from "./workbench";

const PANELS = ["Flame Graph", "Functions", "Call Tree", "Callers", "Call Graph", "Labels", "Info"];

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
      // The accessibility check uses these records. To renew them, run this test with `--update`.
      await expect(await colorsOf(profile.frame, theme)).toMatchFileSnapshot(themeFile(theme));
      for (const [size, width] of [
        ["narrow", 500],
        ["wide", 1100],
      ] as const) {
        const spare = await profile.frame.evaluate((wanted) => innerWidth - wanted, width);
        await workbench.resize((workbench.page.viewportSize()?.width ?? 0) - spare);
        for (const panel of PANELS) {
          await profile.showPanel(panel);
          if (panel === "Flame Graph") fills.add((await profile.box("main.main")).fill);
          expect(await profile.overflowingBars(), `${panel}, ${size}`).toEqual([]);
          await workbench.screenshot(`${panel.toLowerCase().replace(" ", "-")}-${theme}-${size}`);
        }
        await profile.showPanel("Flame Graph");
        await profile.press("Filters");
        await workbench.page.keyboard.press("Control+f");
        await profile.frame.locator("[role=searchbox]:focus").waitFor();
        await workbench.page.keyboard.type("alloc");
        await profile.rightClick("main.serve");
        await profile.settled();
        expect(await profile.overflowingBars(), `filters, ${size}`).toEqual([]);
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
