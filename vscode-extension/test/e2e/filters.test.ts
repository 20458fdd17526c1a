// The tab's filters in real VS Code, where keys, the focus, settings and file watching are its own.
// The browser tests have the finer cases.
import { copyFileSync, rmSync } from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { write } from "../support/write";
import { noVsCode, Workbench } from "./workbench";

const CPU = "before.cpu.pb.gz";
const remains = (share: string) => `${share} of the profile remains`;

describe.skipIf(noVsCode)("filters", () => {
  test("from rows and labels add up, and the keyboard takes them back one by one", async () => {
    const workbench = await Workbench.open("go-search");
    const { keyboard } = workbench.page;
    const profile = await workbench.openProfile(CPU);

    await profile.showPanel("Labels");
    for (const value of ["rank", "build"]) await profile.press(`Drop samples with ${value}`);
    expect(await profile.text(".kept")).toBe(remains("93.5%"));
    await keyboard.press("Control+z");
    expect(await profile.text(".chips")).toBe(`No samples with phase=rank ${remains("94.6%")}`);
    await profile.button("Remove: No samples with phase=rank").press("Enter");
    expect(await profile.focused()).toBe("Undo");

    await profile.press("Split the graph by tenant");
    await profile.frameMenu("(none)", "Keep only stacks through this");
    expect(await profile.text(".kept")).toBe(remains("28.8%"));
    await profile.press("Remove all filters");

    await keyboard.press("2");
    expect(await profile.focused()).toBe("Functions");
    await keyboard.press("End");
    expect(await profile.text(".details-name")).toBe((await profile.rows()).at(-1)?.[0]);

    // The line has 13.7%, and its function 70.3%.
    await profile.frame.getByLabel("Rows", { exact: true }).selectOption("lines");
    await profile.settled();
    await profile.frame.getByRole("row", { name: /distance:58/ }).click({ button: "right" });
    await profile.menuItem("Drop stacks through this");
    expect(await profile.text(".kept")).toBe(remains("86.3%"));
  });

  test("that a profile cannot meet are left out, and Call Tree stays open on a reload", async () => {
    const workbench = await Workbench.open("go-search");
    const [settings, file] = [".vscode/settings.json", "latest.pb.gz"].map((name) =>
      path.join(workbench.folder, name),
    ) as [string, string];
    onTestFinished(async () => {
      await workbench.closeAllEditors();
      for (const made of [path.dirname(settings), file]) rmSync(made, { recursive: true });
    });
    const view = { metric: "samples", timeRange: { start: 0, end: 1e9 }, focus: "^main\\." };
    write(settings, JSON.stringify({ "emberline.savedViews": { Early: view } }));
    copyFileSync(path.join(workbench.folder, CPU), file);
    const profile = await workbench.openProfile("latest.pb.gz");

    // The menu lists the view once VS Code has seen the settings file.
    const menu = async () => {
      await profile.press("More actions");
      const text = await profile.text(".menu");
      await workbench.page.keyboard.press("Escape");
      return text;
    };
    await expect.poll(menu).toContain("Early");
    await profile.press("More actions");
    await profile.menuItem("Early");
    expect(await profile.text(".chip")).toBe("Only stacks through ^main\\.");
    expect(await profile.text(".misfit-bar")).toBe(
      "This profile's samples have no times, so the time range is left out.",
    );

    await profile.showPanel("Call Tree");
    await profile.press("Expand the hot path");
    await workbench.page.keyboard.press("Escape");
    const names = async () => (await profile.rows()).map(([name]) => name);
    const open = await names();
    expect(open).toContain("runtime.makeslice");

    copyFileSync(path.join(workbench.folder, "before.heap.pb.gz"), file);
    await expect
      .poll(() => profile.text(".misfit-bar"))
      .toMatch(/^This profile has no “samples” metric, so “inuse_space” is shown\./);
    copyFileSync(path.join(workbench.folder, CPU), file);
    await expect.poll(names).toEqual(open);
  });
});
