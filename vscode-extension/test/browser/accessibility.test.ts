// Runs axe-core on each panel and on all that opens over one, in three of VS Code's themes.
import axe from "axe-core";
import { describe, expect, test } from "vitest";
import { applyTheme, THEME_NAMES } from "../support/themes";
import { folded, noChromium, Tab } from "./harness";
import { PROFILES } from "./profiles";
import { seriesOfHeaps } from "./series";

/** The only rules whose results depend on the theme. */
const COLOR_RULES = ["color-contrast", "link-in-text-block"];

/** Fails the test, without ending it, for each element that breaks a rule in the tab as it is. */
async function check(tab: Tab, state: string): Promise<void> {
  await tab.settled();
  for (const [index, theme] of THEME_NAMES.entries()) {
    await applyTheme(tab.frame, theme);
    const { violations, passes } = await tab.frame.evaluate(
      (options) => (window as unknown as { axe: typeof axe }).axe.run(options),
      {
        ...(index > 0 && { runOnly: COLOR_RULES }),
        // The page's content security policy lets axe fetch nothing.
        preload: false,
        resultTypes: ["violations"],
      } satisfies axe.RunOptions,
    );
    const faults = violations.flatMap(({ id, nodes }) =>
      nodes.map(
        ({ target, failureSummary }) =>
          `${id} at ${target.join()}: ${failureSummary?.split("\n")[1]}`,
      ),
    );
    expect.soft(faults, `${state}, ${theme}`).toEqual([]);
    expect([...passes, ...violations].map(({ id }) => id)).toContain("color-contrast");
  }
}

async function open(...how: Parameters<typeof Tab.open>): Promise<Tab> {
  const tab = await Tab.open(...how);
  // axe takes its time for each element, and a shorter page has fewer rows of the same kind.
  await tab.page.setViewportSize({ width: 1100, height: 480 });
  await tab.frame.evaluate(axe.source);
  await tab.frame.evaluate(() => {
    // axe cannot judge text on a gradient, so each cost's bar gets the full width of its cell.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(".cost:not(.muted) { background: var(--bar) }");
    document.adoptedStyleSheets = [sheet];
  });
  return tab;
}

describe.skipIf(noChromium)("accessibility", () => {
  test("of each panel, with a selection and filters", async () => {
    const view = { dropLabels: ["tenant=^globex$"], hide: "nowhere" };
    const trimming = { nodeCount: 20, callTree: false };
    const tab = await open(PROFILES.labelled, { state: { view, trimming } });
    await tab.click("main.serve");
    for (const panel of ["Functions", "Call Tree", "Callers", "Call Graph", "Labels", "Info"]) {
      await tab.showPanel(panel);
      await check(tab, panel);
    }
    await tab.showPanel("Flame Graph");
    await tab.doubleClick("main.serve");
    await tab.keys("Control+f", "x", "x");
    await tab.hover("main.serve");
    await check(tab, "Flame Graph with a zoom, a search and a tooltip");
  });

  test("of menus, help and the filter editor", async () => {
    const tab = await open(PROFILES.labelled);
    tab.configure({ savedViews: { Mine: { onlyMyCode: true } } });
    await tab.rightClick("main.main");
    await tab.keys("ArrowDown");
    await check(tab, "a box's menu");
    for (const button of ["Colours", "Export", "More actions"]) {
      await tab.keys("Escape");
      await tab.press(button);
      await check(tab, `the menu of ${button}`);
    }
    await tab.menuItem("Help and keys");
    await check(tab, "help");
    await tab.keys("Escape", "f", "(");
    await check(tab, "the filter editor with a mistake");
  });

  test("of a comparison", async () => {
    const tab = await open(PROFILES.comparison, { state: { panel: "functions" } });
    await tab.keys("Home");
    await check(tab, "Functions");
    await tab.frame.getByRole("searchbox").focus();
    await tab.frame.locator("#row-2").hover();
    await check(tab, "Functions without the focus, and with a row under the pointer");
  });

  test("of the timeline and the flame chart", async () => {
    const view = { threads: ["worker#27895"], timeRange: { start: 2e8, end: 8e8 } };
    const tab = await open(PROFILES.timed, { state: { panel: "chart", view } });
    await check(tab, "Flame Chart");
    tab.post({ type: "updateView", change: { threads: [], focus: "checksum" } });
    await tab.frame.locator(".threads").waitFor({ state: "detached" });
    await check(tab, "a timeline of one thread");
  });

  test("of leaks, memory in use and idle threads", async () => {
    await check(await open(seriesOfHeaps()), "Leaks");
    await check(await open(folded(["(idle) 9", "main 1"])), "the switch for idle threads");
  });

  test("of notices", async () => {
    const state = { view: { focus: "nowhere", metric: "lacked" } };
    await check(await open(folded(["main 1"]), { state }), "no samples");
    await check(await open(folded(["<html>"])), "a file that is no profile");
  });
});
