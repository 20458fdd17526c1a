// The parts of the panels that need real VS Code: its save dialog, and its editors beside the tab.
import { readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { expectText, SourceEditor } from "./source-editor";
import { noVsCode, Workbench } from "./workbench";

const CPU = "before.cpu.pb.gz";

/** Clicks a frame at the right of the tab, where the editor that opens covers the pointer. */
async function openSourceUnderPointer() {
  const workbench = await Workbench.open("go-search");
  const profile = await workbench.openProfile(CPU);
  // The tab's clock stands still, so that a double click has time to end on any machine.
  await profile.frame.evaluate(() => void (Date.now = () => 0));
  const point = await profile.pointOf("main.rank");
  await workbench.page.mouse.click(...point);
  const source = new SourceEditor(workbench, "main.go");
  expect((await source.element.boundingBox())?.x).toBeLessThan(point[0]);
  return { workbench, profile, source, point };
}

describe.skipIf(noVsCode)("a panel", () => {
  test("opens source under the pointer at once, and a second click there still zooms", async () => {
    const { workbench, profile, source, point } = await openSourceUnderPointer();
    const line = await workbench.cursorLine("main.go");

    await workbench.page.mouse.click(...point);
    await expect.poll(() => profile.text(".crumbs")).toMatch(/ rank$/);
    await source.expectCursor(line);
    await workbench.page.keyboard.press("Escape");
    await expect.poll(() => profile.text(".crumbs")).toBe("All");
  });

  test("does not zoom when the focus goes elsewhere after one click", async () => {
    const { workbench, profile } = await openSourceUnderPointer();
    await profile.settled();

    await workbench.page.locator(".part.statusbar").focus();
    await profile.settled();
    expect(await profile.text(".crumbs")).toBe("All");
    expect(await profile.frame.evaluate(() => document.hasFocus())).toBe(false);
  });

  test("exports into a new folder, and reports a failure as one", async () => {
    const workbench = await Workbench.open("go-search");
    const folder = path.join(workbench.folder, "exports");
    onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
    const profile = await workbench.openProfile(CPU);
    await profile.press("Invert: start from the leaves");
    async function exportTo(file: string): Promise<void> {
      await profile.press("Export");
      await profile.menuItem("Folded stacks");
      // The dialog writes its suggestion again once it has listed the folder.
      await workbench.page
        .locator(".quick-input-list .label-name:visible", { hasText: CPU })
        .waitFor();
      await workbench.quickInput.fill(file);
      await workbench.endQuickInput("Enter");
      await expectText(workbench.page.locator(".quick-input-title:visible"), "does not exist");
      await workbench.endQuickInput("Enter");
    }

    await exportTo(path.join(folder, "cpu.folded"));
    await expectText(profile.frame.locator(".note"), "Saved cpu.folded.");
    expect(readFileSync(path.join(folder, "cpu.folded"), "utf8")).toMatch(
      /^runtime\.main;main\.main;/m,
    );

    await exportTo(path.join(folder, "cpu.folded", "under-a-file", "cpu.folded"));
    const failure = "Could not write cpu.folded: not a directory.";
    await expectText(profile.frame.locator(".note.problem"), failure);
    await expectText(workbench.page.locator(".notification-toast"), failure);
    await workbench.screenshot("export-failed");
    await workbench.command("Notifications: Clear All Notifications");
  });
});
