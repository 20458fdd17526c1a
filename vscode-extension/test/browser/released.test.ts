// Checks that the tab state and the settings stored by earlier releases keep their meaning. The
// keys in a stored call path are hashes computed by the daemon, so these tests also pin that hash.
import path from "node:path";
import { describe, expect, test } from "vitest";
import type { Inputs, Settings } from "../../src/shared/messages";
import settings from "../released/settings.json";
import tabs from "../released/tabs.json";
import { TESTDATA } from "../support/paths";
import { CPU, folded, noChromium, Tab } from "./harness";

function restore(state: { inputs: Inputs }): Promise<Tab> {
  const [sources = [], base] = [state.inputs.sources, state.inputs.base].map((files) =>
    files?.map((file) => path.join(TESTDATA, file)),
  );
  return Tab.open({ ...state.inputs, sources, base }, { state });
}

describe.skipIf(noChromium)("what was stored", () => {
  test("by a comparison's tab", async () => {
    const tab = await restore(tabs.comparison);
    expect(await tab.text(".chip")).toBe("Hidden runtime.main");
    expect(await tab.text(".crumbs")).toBe("All main Do main.func2 serve");
    expect(await tab.text(".details-name")).toBe("example.com/search/index.distance");
    expect(await tab.text(".matches")).toBe("17 matches · 45.7% of the width · 69.2% of zoom");
    expect((await tab.box("main.serve")).y).toBeLessThan((await tab.box("main.main")).y);
    await tab.press("Close search");
    await tab.keys("Escape", "Escape");
    await tab.showPanel("Callers");
    expect(await tab.text(".pivot-name")).toContain("runtime.makeslice");
    await tab.showPanel("Functions");
    expect(await tab.text("[aria-sort=descending]")).toMatch(/before/i);
  });

  test("by a tab with a timeline", async () => {
    const tab = await restore(tabs.timeline);
    expect(await tab.text(".chips")).toBe(
      "Time 200 ms – 800 ms Thread worker#27895 3.5% of the profile remains",
    );
    expect(await tab.text(".chart-axis")).toMatch(/^2\d0 ms .* 7\d0 ms$/);
    await tab.showPanel("Flame Graph");
    expect(await tab.text(".legend")).toContain("No self cost");
  });

  test("as saved views", async () => {
    const tab = await Tab.open(CPU);
    tab.configure({ savedViews: settings["emberline.savedViews"] as Settings["savedViews"] });
    await tab.press("More actions");
    await tab.menuItem("Serving");
    expect(await tab.level(1)).toEqual(["runtime/pprof.Do"]);
    expect(await tab.text(".kept")).toBe("71.0% of the profile remains");
    await tab.press("More actions");
    await tab.menuItem("Own lines");
    const [widest] = (await tab.boxes()).filter(({ depth }) => depth === 1);
    expect(widest?.label).toMatch(/distance:55$/);
  });

  test("as a path mapping", async () => {
    const pathMappings = settings["emberline.pathMappings"];
    const file = folded(["swap (/usr/include/app/sort.go:7) 1"]);
    const tab = await Tab.open(file, { settings: { pathMappings } });
    await tab.click("swap");
    expect(await tab.jumpedTo(1)).toBe("sort.go:7");
  });
});
