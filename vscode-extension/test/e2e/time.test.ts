import { describe, expect, test } from "vitest";
import { openSamples } from "./source-editor";
import { noVsCode } from "./workbench";

describe.skipIf(noVsCode)("the timeline", () => {
  test("each phase that is selected has its own hottest line in the column", async () => {
    const workbench = await openSamples();
    const profile = await workbench.openProfile("phases.perf.txt");
    // The tab's clock stands still, so the drag follows the click as fast as a second click would.
    // It must not be taken for one, which would zoom.
    await profile.frame.evaluate(() => void (Date.now = () => 0));
    await profile.click("parse");
    await workbench.editor("phases.c").waitFor();
    const hottest = async () => {
      const lines = [18, 25, 32];
      const costs = await Promise.all(
        lines.map(
          async (line) => parseFloat((await workbench.costAt("phases.c", line)) ?? "") || 0,
        ),
      );
      return {
        line: lines[costs.indexOf(Math.max(...costs))],
        cold: lines.filter((_, i) => !costs[i]),
      };
    };

    await profile.dragTime(0.55, 0.95);
    await expect.poll(hottest).toEqual({ line: 25, cold: [18] });
    await profile.dragTime(0.05, 0.45);
    await expect.poll(hottest).toEqual({ line: 18, cold: [25] });
    await workbench.screenshot("timeline-dark-narrow");
    await profile.frame.getByRole("button", { name: /^worker/ }).click();
    await expect.poll(hottest).toEqual({ line: 32, cold: [18, 25] });
  });
});
