// Records projects in the ways that they are really started, and runs that go wrong.
import * as fs from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { write } from "../support/write";
import { expectHotLine, has, record, recorded } from "./recording";
import { expectText, SourceEditor } from "./source-editor";
import { noVsCode, Workbench } from "./workbench";

const toast = (workbench: Workbench, text: string) =>
  workbench.page.locator(".notification-toast", { hasText: text });

describe.skipIf(noVsCode)("recording a project", () => {
  test("a pytest test from its lens", async ({ skip }) => {
    skip(!has("py-spy", "--version") || !has("pytest", "--version"));
    const workbench = await Workbench.open("record-projects/python");
    await workbench.openFile("test_work.py");
    await new SourceEditor(workbench, "test_work.py").lens("profile CPU").nth(1).click();
    await recorded(workbench, /^test_churns /);
    await expectHotLine(workbench, "/work.py", 9);
    await expectText(workbench.page.locator(".terminal-wrapper.active"), "work.py:9");
    await workbench.screenshot("record-pytest");
  });

  test("a missing tool leads to the settings that a remote window reads", async () => {
    const workbench = await Workbench.open("record-projects/python");
    await record(workbench, "Type a Command…", "julia work.jl");
    await toast(workbench, "julia was not found")
      .getByRole("button", { name: "Name Its Folder…" })
      .click();
    const settings = workbench.page.locator(".settings-editor");
    await expectText(settings.locator(".settings-tabs-widget .action-label.checked"), "Remote");
    await expectText(settings, "Tool Path");
    await workbench.page.keyboard.press("Escape");
  });

  test("a C# project", async ({ skip }) => {
    skip(!has("dotnet", "--list-sdks"));
    const workbench = await Workbench.open("record-projects/dotnet");
    await record(workbench, "dotnet run Work", "");
    const title = await recorded(workbench, /^Work /);
    await expectHotLine(workbench, "Work.cs", 32);
    await (await workbench.profile(title)).settled();
    await workbench.screenshot("record-dotnet");
  });

  test("an npm script", async () => {
    const workbench = await Workbench.open("record-projects/javascript");
    await workbench.openFile("node.test.js");
    await workbench.command("Emberline: Profile…");
    const list = workbench.page.locator(".quick-input-list");
    for (const row of ["churns", "Launch the build", "npm run start"]) await expectText(list, row);
    await workbench.screenshot("record-picker");
    await workbench.pick("npm test");
    await recorded(workbench, /^npm-test /);
    await expectHotLine(workbench, "churn.js", 9);
  });

  test("a launch configuration is built each time, and a failed run is no baseline", async () => {
    const workbench = await Workbench.open("record-projects/javascript");
    const entry = path.join(workbench.folder, "entry.txt");
    const working = fs.readFileSync(entry, "utf8");
    onTestFinished(() => void write(entry, working));
    await record(workbench, "Launch the build");
    const first = await recorded(workbench, /^Launch-the-build /);
    await expectHotLine(workbench, "churn.js", 9);

    await workbench.closeAllEditors();
    write(entry, `${working} console.error("the answer is wrong"); process.exit(3);`);
    await workbench.command("Emberline: Profile Again and Compare");
    await toast(workbench, `The baseline is still ${first}`).waitFor();
    const failed = await workbench.profile(await recorded(workbench, /^Launch-the-build [^↔]*$/));
    expect(await failed.text(".caution-bar")).toMatch(/status 3.*the answer is wrong/);
    await workbench.screenshot("record-failed");
    await failed.button("Show output").click();
    expect(await failed.text("section[aria-label=Run]")).toContain("the answer is wrong");
    await workbench.screenshot("record-failed-info");

    write(entry, working);
    await workbench.command("Emberline: Profile Again and Compare");
    const [before = ""] = (await recorded(workbench, /↔/)).split(" ↔ ");
    expect(`${before}.pb.gz`).toBe(first);

    fs.rmSync(entry);
    await workbench.command("Emberline: Profile Again and Compare");
    await toast(workbench, "because “build it” failed").waitFor();
  });
});
