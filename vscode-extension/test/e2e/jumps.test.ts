// From the graph to the source, where the file or the line is not the obvious one.
import { cpSync, rmSync } from "node:fs";
import path from "node:path";
import { describe, onTestFinished, test } from "vitest";
import { TESTDATA } from "../support/paths";
import { write } from "../support/write";
import { expectText, openSamples, SourceEditor, statusItem } from "./source-editor";
import { noVsCode } from "./workbench";

describe.skipIf(noVsCode)("from the graph to the source", () => {
  test("profiles of one name are told apart, and a last line reveals its function", async () => {
    const workbench = await openSamples();
    const at = (name: string) => path.join(workbench.folder, "twins", name);
    write(at("lap.c"), "void lap(void) {\n  run();\n}\n");
    write(at("old/laps.folded"), "lap (twins/lap.c:2) 4\n");
    write(at("new/laps.folded"), "lap (twins/lap.c:2) 3\n");
    await workbench.command("Emberline: Open Profile…");
    await workbench.pick("laps.folded", "twins/new");
    // Both pages have the file's name as their title, so this one is found while it is alone.
    const profile = await workbench.profile("laps.folded");
    await workbench.command("Emberline: Open Profile…");
    await workbench.pick("laps.folded", "twins/old");
    await expectText(statusItem(workbench), "old/laps.folded");
    await workbench.selectTab("/new");
    await expectText(statusItem(workbench), "new/laps.folded");

    await profile.click("lap");
    const editor = new SourceEditor(workbench, "lap.c");
    await expectText(await editor.hover("run()"), "Line 2 in new/laps.folded");
    await statusItem(workbench).click();
    await expectText(workbench.page.locator(".quick-input-list"), "old/laps.folded");
    await workbench.screenshot("namesake-profiles");
    await workbench.endQuickInput("Escape");

    await profile.showPanel("Functions");
    await editor.goTo(3);
    await workbench.command("Emberline: Reveal in Flame Graph");
    await expectText(profile.frame.locator("[role=tab][aria-selected=true]"), "Flame Graph");
  });

  test("locating a script leads on to the files that it was compiled from", async () => {
    const workbench = await openSamples();
    onTestFinished(() => void write(`${workbench.folder}/.vscode/settings.json`, "{}"));
    // With a second copy of the project, the scripts could be in either.
    const copy = path.join(workbench.folder, "sheets");
    cpSync(path.join(TESTDATA, "node-ts/dist"), path.join(copy, "dist"), { recursive: true });
    cpSync(path.join(TESTDATA, "node-ts/src"), path.join(copy, "src"), { recursive: true });
    onTestFinished(() => rmSync(copy, { recursive: true }));
    cpSync(
      path.join(TESTDATA, "node-ts/main-noinline.cpuprofile"),
      path.join(workbench.folder, "from-ci.cpuprofile"),
    );
    const profile = await workbench.openProfile("from-ci.cpuprofile");
    await profile.click("sumRange");
    await expectText(profile.frame.locator(".note"), "formula.js could be any of 2 files.");
    await profile.button("Locate…").click();
    await workbench.pick("Browse…");
    for (const name of ["sheets", "src", "formula.ts"]) await workbench.browseTo(name);
    const toasts = workbench.page.locator(".notifications-toasts");
    await expectText(toasts, "Choose the compiled formula.js");
    await workbench.command("Notifications: Clear All Notifications");

    await profile.button("Locate…").click();
    await workbench.pick("sheets/dist/formula.js");
    const editor = new SourceEditor(workbench, "sheets/src/formula.ts");
    await editor.expectCursor(15);
    await editor.expectCosts({ 15: "70.7%" });
    await expectText(profile.frame.locator(".details"), "formula.ts:15");
    await workbench.screenshot("located-script");
  });
});
