// What a newcomer sees: the installed package, in a window with no folder.
import { describe, expect, test } from "vitest";
import { daemonOf } from "./processes";
import { expectText, SourceEditor, statusItem } from "./source-editor";
import { noVsCode, Workbench } from "./workbench";

const WALKTHROUGH = "Get Started with Emberline";

describe.skipIf(noVsCode)("a new installation", () => {
  test("has a walkthrough with pictures, which leads through the sample", async () => {
    const workbench = await Workbench.open();
    const { page } = workbench;
    const follow = async (title: string, button: string) => {
      const step = page.locator(".getting-started-step", { hasText: title });
      await workbench.command("Welcome: Open Walkthrough...");
      await workbench.pick(WALKTHROUGH);
      // A real click waits for ever on the step that is already open, which counts as disabled.
      await step.dispatchEvent("click");
      await step.and(page.locator(".expanded")).waitFor();
      const picture = page.locator(".getting-started-media img");
      await expect
        .poll(() => picture.evaluate((img: HTMLImageElement) => img.naturalWidth))
        .toBeGreaterThan(500);
      await workbench.screenshot(`walkthrough-${button.replaceAll(" ", "-")}`);
      await page
        .locator(".getting-started-step.expanded .monaco-button", { hasText: button })
        .click();
    };

    await follow("Open the sample", "Open Sample Profile");
    const profile = await workbench.profile("before.cpu.pb.gz");
    await profile.click("example.com/search/index.distance");
    const index = new SourceEditor(workbench, "index.go");
    await index.expectCosts({ 55: "43.7%", 58: "13.7%" });
    expect(await statusItem(workbench).innerText()).not.toContain("may be off");
    const { command } = await daemonOf(workbench.server);
    expect(command).toContain(`${workbench.server.home}/extensions/`);

    // The cursor must leave the hottest line, or its return there would prove nothing.
    await profile.click("example.com/search/index.(*Index).Suggest");
    await index.expectCursor(36);
    await follow("Find the hot line", "Go to Hottest Line");
    await workbench.pick("");
    await index.expectCursor(55);

    await follow("See what a change did", "Open Sample Comparison");
    const comparison = await workbench.profile("before.cpu.pb.gz ↔ after.cpu.pb.gz");
    await expectText(comparison.frame.locator(".sides"), "before.cpu.pb.gz 5.42 s");
  });
});
