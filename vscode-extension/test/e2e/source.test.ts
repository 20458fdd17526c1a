// The figures are those of `go tool pprof -top -lines`, with the same filters.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { write } from "../support/write";
import { expectText, openSamples, SourceEditor, statusItem } from "./source-editor";
import { noVsCode, type Workbench } from "./workbench";

const INDEX = "example.com/search/index";
const DISTANCE = `${INDEX}.distance`;
const BEFORE = "before.cpu.pb.gz";

/** The graph, and beside it index.go at the hottest line of `distance`. */
async function openAtDistance(name = BEFORE) {
  const workbench = await openSamples();
  const profile = await workbench.openProfile(name);
  await profile.click(DISTANCE);
  const index = new SourceEditor(workbench, "index.go");
  await index.expectCursor(55);
  return { workbench, profile, index };
}

function configure(workbench: Workbench, settings: Record<string, unknown>): void {
  const named = Object.entries(settings).map(([key, to]) => [`emberline.annotations.${key}`, to]);
  write(`${workbench.folder}/.vscode/settings.json`, JSON.stringify(Object.fromEntries(named)));
}

describe.skipIf(noVsCode)("costs in the source", () => {
  test("a click on a frame shows its hottest line and the column, in each theme", async () => {
    const { workbench, profile, index } = await openAtDistance();
    await index.expectCosts({ 49: "", 50: "7.2%", 55: "43.7%", 58: "13.7%" });
    expect(await profile.frame.evaluate(() => document.hasFocus())).toBe(true);
    await expectText(statusItem(workbench), `${BEFORE} · cpu`);
    await expectText(index.element, "index.distance: 3.81 s (70.3%) total · 690 ms (12.7%) self");
    // Inlay hints would be a second figure, in the line's text.
    expect(await index.row("smallest(prev").innerText()).not.toContain("%");

    const colors = new Set<string | undefined>();
    for (const theme of ["light", "contrast", "dark"] as const) {
      await workbench.setTheme(theme);
      await index.row("func distance").hover();
      await workbench.screenshot(`column-${theme}`);
      const hover = await index.hover("smallest(prev");
      await expectText(
        hover,
        "samples 50 (9.2%) 74 (13.7%) CPU time (cpu) 500 ms (9.2%) 740 ms (13.7%)",
      );
      await workbench.screenshot(`hover-${theme}`);
      colors.add(await index.cellStyle("smallest(prev", "color"));
    }
    expect(colors.size).toBe(3);

    await (await index.hover("smallest(prev")).getByText("Suggest").click();
    await index.expectCursor(36);
  });

  test("the column follows the graph's zoom, metric and tab", async () => {
    const workbench = await openSamples();
    await workbench.openFile("index.go");
    await workbench.command("View: Split Editor Right");
    const index = new SourceEditor(workbench, "index.go");
    const profile = await workbench.openProfile(BEFORE);
    await index.goTo(45);
    await index.expectCosts({ 36: "70.3%", 58: "13.7%" });

    await profile.doubleClick(`${INDEX}.smallest`);
    await expectText(statusItem(workbench), "in index.smallest");
    await index.goTo(45);
    await index.expectCosts({ 36: "1.5%", 55: "", 58: "1.5%" });

    await workbench.selectTab(BEFORE);
    await workbench.openProfile("before.heap.pb.gz");
    await statusItem(workbench).click();
    await workbench.pick("Bytes allocated (alloc_space)");
    await expectText(statusItem(workbench), "before.heap.pb.gz · alloc_space");
    await index.expectCosts({ 58: "" });
    await statusItem(workbench).click();
    await workbench.pick(BEFORE);
    await index.expectCosts({ 58: "1.5%" });
  });

  test("a filter applies to the column", async () => {
    const { workbench, profile, index } = await openAtDistance();
    await profile.frameMenu("runtime.makeslice", "Drop stacks through this");
    await expectText(statusItem(workbench), "cpu · filtered");
    await index.expectCosts({ 55: "0.2%", 58: "13.7%" });
  });

  test("the status bar's tooltip names a filter as the tab does", async () => {
    const workbench = await openSamples();
    const profile = await workbench.openProfile("phases.perf.txt");
    await profile.dragTime(0.55, 0.95);
    await expectText(statusItem(workbench), "filtered");
    const chip = await profile.text(".chip");
    expect(chip).toMatch(/^Time \d.* – \d/);
    await statusItem(workbench).hover();
    await expectText(workbench.page.locator(".workbench-hover"), `Filters: ${chip}`);
  });

  test("costs stay on their lines through edits", async () => {
    const { workbench, profile, index } = await openAtDistance();
    const { keyboard } = workbench.page;
    await index.goTo(48);
    await keyboard.press("Enter");
    await index.expectCosts({ 49: "", 56: "43.7%", 59: "13.7%" });
    await index.goTo(56);
    await keyboard.press("Alt+ArrowDown");
    await index.expectCosts({ 56: "2.4%", 57: "43.7%" });
    await keyboard.press("End");
    await keyboard.type(" // hot");
    await expect.poll(() => index.cellStyle("// hot", "font-style")).toBe("italic");
    await index.expectCosts({ 57: "43.7%" });
    await workbench.screenshot("column-edited");
    await index.goTo(50);
    await profile.click(DISTANCE);
    await index.expectCursor(57);

    await index.goTo(50);
    await workbench.command("File: Revert File");
    await index.expectCosts({ 55: "43.7%", 58: "13.7%" });

    // As a change of branch does.
    const file = path.join(workbench.folder, "go-search/src/index/index.go");
    const text = readFileSync(file, "utf8");
    onTestFinished(() => writeFileSync(file, text));
    writeFileSync(file, `//\n//\n${text.replaceAll("\t", "  ")}`);
    await index.expectCosts({ 57: "43.7%", 60: "13.7%" });
  });

  test("commands and lenses lead back to the profile", async () => {
    const { workbench, profile, index } = await openAtDistance();
    await index.goTo(50);
    await workbench.command("Emberline: Go to Next Hot Line");
    await index.expectCursor(55);
    await workbench.command("Emberline: Go to Previous Hot Line");
    await index.expectCursor(50);
    await workbench.command("Emberline: Go to Hottest Line…");
    await expectText(workbench.page.locator(".quick-input-list"), "self 500 ms (9.2%)");
    await workbench.screenshot("hottest-lines");
    await workbench.endQuickInput("Enter");
    // Nearly all of its cost is in the runtime.
    await index.expectCursor(55);

    await index.goTo(73);
    // VS Code asks for lenses after a delay, and gives up if the editor loses the focus meanwhile.
    const lens = index.lens("80.0 ms (1.5%) total");
    await lens.waitFor();
    await workbench.command("Emberline: Reveal in Flame Graph");
    await expectText(profile.frame.locator(".details-name"), `${INDEX}.smallest`);

    await lens.click();
    await expectText(profile.frame.locator("[role=tab][aria-selected=true]"), "Callers");
    await expectText(statusItem(workbench), "in index.smallest");
    await index.expectCosts({ 58: "1.5%", 73: "1.1%" });

    await workbench.selectTab("index.go");
    await workbench.openFile("go.mod");
    for (const title of ["Reveal in Flame Graph", "Go to Next Hot Line"]) {
      await workbench.command(`Emberline: ${title}`);
      await expectText(workbench.page.locator(".notification-toast"), "go.mod has no samples");
      await workbench.command("Notifications: Clear All Notifications");
    }
  });

  test("settings choose the figures, and a command hides them", async () => {
    const { workbench, index } = await openAtDistance();
    // VS Code drops a refresh of the lenses if the editor loses the focus, until it has it again.
    await index.goTo(58);
    const lens = index.lens("3.81 s (70.3%) total");
    await lens.waitFor();
    await workbench.command("Emberline: Toggle Line Costs");
    await index.expectCosts({ 58: undefined });
    await lens.waitFor({ state: "detached" });
    await workbench.command("Emberline: Toggle Line Costs");
    await index.expectCosts({ 58: "13.7%" });
    await lens.waitFor();

    onTestFinished(() => configure(workbench, {}));
    configure(workbench, { format: "value", cost: "self", threshold: 0.5 });
    await index.expectCosts({ 55: "", 56: "40.0 ms", 58: "500 ms" });
    configure(workbench, { style: "endOfLine" });
    await expect.poll(() => index.cellStyle("row[0]", "content", "::after")).toContain("2.4%");
    await workbench.screenshot("end-of-line");
    configure(workbench, {});
    await index.expectCosts({ 56: "2.4%" });
  });

  test("a comparison shows each line's signed change", async () => {
    const workbench = await openSamples();
    await workbench.openProfile("after.cpu.pb.gz");
    await workbench.command("Emberline: Compare with Baseline…");
    await workbench.pick(BEFORE);
    await expect.poll(() => workbench.page.locator(".tabs-container .tab").count()).toBe(2);
    await expectText(statusItem(workbench), BEFORE);
    await workbench.openFile("index.go");
    const index = new SourceEditor(workbench, "index.go");
    await index.goTo(45);
    await index.expectCosts({ 36: "-31.9%" });
    await expectText(await index.hover("distance(term"), "Total before: 3.81 s, after: 2.08 s");
    // Both runs are of the same code.
    await index.expectCosts({ 29: "+0.2%" });
    await workbench.screenshot("column-comparison");
  });

  test("a profile that is written again keeps its zoom, and half of one is not shown", async () => {
    const testdata = (name: string) => path.join(folder, "go-search", name);
    const { folder } = await openSamples();
    copyFileSync(testdata(BEFORE), testdata("live.pb.gz"));
    const { workbench, profile, index } = await openAtDistance("live.pb.gz");
    await profile.doubleClick(DISTANCE);
    await expectText(statusItem(workbench), "in index.distance");
    const after = readFileSync(testdata("after.cpu.pb.gz"));

    writeFileSync(testdata("live.pb.gz"), after.subarray(0, after.length / 2));
    await expectText(statusItem(workbench), "not reloaded");
    await index.expectCosts({ 58: "13.7%" });
    writeFileSync(testdata("live.pb.gz"), after);
    await index.expectCosts({ 58: "7.2%" });
    await expect.poll(() => statusItem(workbench).innerText()).not.toContain("not reloaded");
    await expectText(statusItem(workbench), "in index.distance");
    expect((await profile.box(DISTANCE)).width).toBe((await profile.box("main.main")).width);
  });

  test("a tie is asked about once, and names stay text", async () => {
    const workbench = await openSamples();
    onTestFinished(() => configure(workbench, {}));
    const name = "[x](command:workbench.action.quit)";
    for (const file of ["a/run.py", "a/step.py", "b/run.py", "b/step.py"]) {
      write(`${workbench.folder}/${file}`, "first()\nsecond()\n");
    }
    write(
      `${workbench.folder}/${name}.folded`,
      `${name} (/app/run.py:1);step (/app/step.py:2) 4\n`,
    );
    const profile = await workbench.openProfile(`${name}.folded`);
    await profile.click(name);
    await expectText(profile.frame.locator(".note"), "/app/run.py could be any of 2 files.");
    await profile.button("Locate…").click();
    await workbench.pick("b/run.py");
    await new SourceEditor(workbench, "b/run.py").expectCosts({ 1: "100%", 2: "" });
    const saved = readFileSync(path.join(workbench.folder, ".vscode/settings.json"), "utf8");
    expect(JSON.parse(saved)).toEqual({ "emberline.pathMappings": [{ from: "/app", to: "b" }] });

    await profile.click("step");
    const hover = await new SourceEditor(workbench, "b/step.py").hover("second()", {
      hasLenses: false,
    });
    await expectText(hover, `in ${name}.folded`);
    await expectText(hover, `Called from ${name} 4`);
    const links = await hover.locator(".hover-contents a").all();
    const targets = await Promise.all(links.map((link) => link.getAttribute("data-href")));
    expect(targets).toEqual([expect.stringMatching(/b\/run\.py#L1$/)]);
    await expectText(hover, "does not tell which version of this file ran");

    await workbench.command("Emberline: Locate File…");
    await workbench.pick("Forget that /app is b");
    await new SourceEditor(workbench, "b/step.py").expectCosts({ 2: undefined });
  });
});
