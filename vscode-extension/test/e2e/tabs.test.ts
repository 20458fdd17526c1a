// What only real VS Code can show: editors, commands, dialogs, settings and reloads.
import { copyFileSync, existsSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { serve } from "../support/serve";
import { noVsCode, Workbench } from "./workbench";

const CPU = "before.cpu.pb.gz";

/** A path in the workspace, which is removed when the test ends. */
function temporary(workbench: Workbench, name: string): string {
  const file = path.join(workbench.folder, name);
  onTestFinished(() => rmSync(file, { recursive: true, force: true }));
  return file;
}

describe.skipIf(noVsCode)("a profile's tab", () => {
  test("opens from the Explorer, and its zoom survives hiding and a reload", async () => {
    const workbench = await Workbench.open("go-search");
    await workbench.explorerItem(CPU).dblclick();
    let profile = await workbench.profile(CPU);
    await profile.frameMenu("main.rank", "Zoom to this");
    expect(await profile.text(".crumbs")).toMatch(/ rank$/);
    await profile.frameMenu("main.main", "Hide this frame, charge its caller");

    await workbench.explorerItem("before.heap.pb.gz").click();
    await (await workbench.profile("before.heap.pb.gz")).settled();
    await workbench.selectTab(CPU);
    expect(await profile.text(".crumbs")).toMatch(/ rank$/);

    await workbench.reload();
    profile = await workbench.profile(CPU);
    expect(await profile.text(".crumbs")).toMatch(/ rank$/);
    expect(await profile.text(".chip")).toBe("Hidden main.main in main.go");
  });

  test("saves a view in the workspace's settings, and a picture beside the profile", async () => {
    const workbench = await Workbench.open("go-search");
    const settings = path.join(temporary(workbench, ".vscode"), "settings.json");
    const profile = await workbench.openProfile(CPU);
    // At the left, the editor opens at once, and the second click still reaches the graph.
    await profile.page.mouse.dblclick(...(await profile.pointOf("main.serve")), { delay: 60 });
    await workbench.editor("main.go").waitFor();
    expect(await profile.text(".crumbs")).toMatch(/ serve$/);
    await profile.frameMenu("main.serve", "Keep only stacks through this");
    await profile.press("More actions");
    await profile.menuItem("Save this view…");
    await workbench.answer("Serving");
    await expect
      .poll((): unknown => JSON.parse(readFileSync(settings, "utf8")))
      .toMatchObject({
        "emberline.savedViews": {
          Serving: { rowFilters: [{ action: "focus", row: { name: "main.serve" } }] },
        },
      });

    await profile.press("Remove all filters");
    await profile.press("More actions");
    await profile.menuItem("Serving");
    expect(await profile.text(".kept")).toBe("71.0% of the profile remains");

    const png = temporary(workbench, "before.cpu.png");
    await profile.press("Export");
    await profile.menuItem("Picture of this panel");
    await workbench.saveAs(png);
    await expect.poll(() => profile.text(".note")).toBe("Saved before.cpu.png.");
    expect(existsSync(png)).toBe(true);
  });

  test("compares, from the palette and from the Explorer, and merges", async () => {
    const workbench = await Workbench.open("go-search");
    const title = `${CPU} ↔ after.cpu.pb.gz`;
    await workbench.openProfile("after.cpu.pb.gz");
    await workbench.command("Emberline: Compare with Baseline…");
    await workbench.pick(CPU);
    let profile = await workbench.profile(title);
    await profile.hover("example.com/search/index.distance");
    expect(await profile.text(".tooltip")).toContain("Total 3.81 s → 2.08 s -1.73 s -31.9%");
    await workbench.screenshot("comparison");
    await profile.press("Swap before and after");
    await workbench.tab(`after.cpu.pb.gz ↔ ${CPU}`).waitFor();
    await workbench.reload();
    profile = await workbench.profile(`after.cpu.pb.gz ↔ ${CPU}`);
    await expect
      .poll(() => profile.text(".sides"))
      .toMatch(/^after\.cpu\.pb\.gz .* before\.cpu\.pb\.gz 5\.42 s$/);

    utimesSync(path.join(workbench.folder, CPU), 1e9, 1e9);
    await workbench.explorerMenu(["after.cpu.pb.gz", CPU], "Compare Profiles");
    await workbench.profile(title);
    await workbench.explorerMenu(["after.cpu.pb.gz", CPU], "Open Merged…");
    profile = await workbench.profile("after.cpu.pb.gz + 1 more");
    await profile.hover("example.com/search/index.distance");
    expect(await profile.text(".tooltip")).toContain("Total 5.89 s");
  });

  test("opens a URL, and a file of any name, but leaves .txt to the text editor", async () => {
    const workbench = await Workbench.open("go-search");
    const origin = await serve((_, response) =>
      response.end(readFileSync(path.join(workbench.folder, CPU))),
    );
    const { host, port } = new URL(origin);
    for (const [typed, title] of [
      [`${origin}/debug/pprof/heap`, `${host}/heap`],
      [`${host}/debug/pprof/allocs`, `${host}/allocs`],
      [`:${port}/debug/pprof/block`, `localhost:${port}/block`],
    ] as const) {
      await workbench.command("Emberline: Open from URL…");
      await workbench.answer(typed);
      const fetched = await workbench.profile(title);
      expect(await fetched.text(".details-line")).toMatch(/^CPU time \(cpu\) 5\.42 s/);
    }

    writeFileSync(temporary(workbench, "stacks.txt"), "main;work 3\n");
    await workbench.explorerItem("stacks.txt").click();
    await workbench.editor("stacks.txt").waitFor();
    await workbench.explorerMenu(["stacks.txt"], "Open with Emberline");
    await (await workbench.profile("stacks.txt")).box("work");

    // VS Code has a viewer of its own for this name.
    copyFileSync(path.join(workbench.folder, CPU), temporary(workbench, "newest.cpuprofile"));
    await workbench.explorerItem("newest.cpuprofile").click();
    await (await workbench.profile("newest.cpuprofile")).box("main.serve");

    await workbench.command("Emberline: Open Profile…");
    const listed = workbench.page.locator(".quick-input-list .label-name:visible");
    await expect.poll(() => listed.allInnerTexts()).toContain("before.heap.txt.gz");
    const names = await listed.allInnerTexts();
    expect([names[0], names[1], names.at(-1)]).toEqual([
      "newest.cpuprofile",
      "stacks.txt",
      "Browse…",
    ]);
    await workbench.endQuickInput("Escape");
  });

  test("downloads through the proxy in VS Code's settings", async () => {
    const workbench = await Workbench.open("go-search");
    const asked: unknown[] = [];
    const proxy = await serve((request, response) => {
      asked.push(request.url);
      response.end(readFileSync(path.join(workbench.folder, CPU)));
    });
    onTestFinished(async () => {
      workbench.configure({ "http.proxy": undefined });
      await workbench.close();
    });
    workbench.configure({ "http.proxy": proxy });
    await workbench.reload();
    await workbench.command("Emberline: Open from URL…");
    await workbench.answer("http://profiles.invalid/debug/pprof/heap");
    const fetched = await workbench.profile("profiles.invalid/heap");
    expect(await fetched.text(".details-line")).toMatch(/^CPU time \(cpu\) 5\.42 s/);
    expect(asked).toContain("http://profiles.invalid/debug/pprof/heap");
  });
});
