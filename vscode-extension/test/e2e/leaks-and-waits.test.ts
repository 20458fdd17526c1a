// From recording to the line of a planted leak or wait, with the real profilers.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, inject, test } from "vitest";
import { TESTDATA } from "../support/paths";
import { expectHotLine, has, recorded } from "./recording";
import { expectText, SourceEditor } from "./source-editor";
import { noVsCode, Workbench } from "./workbench";

const PROJECT = "record-projects/planted";

function lineOf(file: string, mark: string): number {
  const lines = readFileSync(path.join(TESTDATA, PROJECT, file), "utf8").split("\n");
  return lines.findIndex((line) => line.endsWith(`// ${mark}`)) + 1;
}

function buildShop(): string {
  const cwd = path.join(inject("codeServer")?.data ?? "", PROJECT);
  execFileSync("g++", ["-O2", "-g", "shop.cc", "-o", "till"], { cwd });
  return cwd;
}

describe.skipIf(noVsCode)("leaks and waits", () => {
  test("a C++ program's leak, and the column at a moment", async ({ skip }) => {
    if (!has("heaptrack", "--version")) skip();
    buildShop();
    const workbench = await Workbench.open(PROJECT);
    await workbench.command("Emberline: Profile…");
    await workbench.pick("Memory…");
    await workbench.page.locator(".quick-input-title", { hasText: "Profile Memory" }).waitFor();
    await workbench.pick("till");
    await workbench.answer("");
    const profile = await workbench.profile(await recorded(workbench, /^till/));
    const leak = lineOf("shop.cc", "leak");
    await expectHotLine(workbench, "shop.cc", leak);
    const source = new SourceEditor(workbench, "shop.cc");
    await source.goTo(1);

    await profile.showPanel("Leaks");
    await profile.frame.locator(".leak.growing").first().click();
    await source.expectCursor(leak);
    await workbench.screenshot("leaks-beside-source");

    // The catalogue is loaded after a fifth of the orders.
    const catalogue = lineOf("shop.cc", "cache");
    await expect.poll(() => workbench.costAt("shop.cc", catalogue)).toMatch(/%$/);
    await profile.frame.locator(".held svg").click({ position: { x: 0, y: 20 } });
    await expect.poll(() => workbench.costAt("shop.cc", catalogue)).toBeFalsy();
  });

  test("snapshots from the Explorer", async () => {
    const cwd = buildShop();
    const env = {
      LD_PRELOAD: "libjemalloc.so.2",
      MALLOC_CONF: "prof:true,lg_prof_sample:0,lg_prof_interval:22,prof_prefix:dump",
    };
    execFileSync("./till", { cwd, env });
    const workbench = await Workbench.open(PROJECT);
    const dumps = readdirSync(cwd).filter((name) => name.endsWith(".heap"));
    await workbench.reload();
    await workbench.explorerMenu(dumps, "Find a Leak…");
    const profile = await workbench.profile(await recorded(workbench, /^Leaks in dump/));
    await profile.frame.locator(".leak.growing").first().click();
    await expectHotLine(workbench, "shop.cc", lineOf("shop.cc", "leak"));
  });

  test("a Java program's wait, with running and waiting in the hover", async ({ skip }) => {
    if (!has("javac", "-version")) skip();
    const workbench = await Workbench.open(PROJECT);
    execFileSync("javac", ["Shop.java"], { cwd: workbench.folder });
    await workbench.command("Emberline: Profile Waiting…");
    await workbench.pick("Type a Command…");
    await workbench.answer("java Shop");
    const profile = await workbench.profile(await recorded(workbench, /^java/));
    await expectHotLine(workbench, "Shop.java", lineOf("Shop.java", "wait"));
    await profile.frame.getByRole("checkbox", { name: "Leave out idle threads" }).click();
    await profile.settled();
    const hover = await new SourceEditor(workbench, "Shop.java").hover("Thread.sleep(5)");
    await expectText(hover, ", waiting ");
    await workbench.screenshot("waiting-beside-source");
  });
});
