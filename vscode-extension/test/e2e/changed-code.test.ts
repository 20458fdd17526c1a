// The profile is of testdata's index.go, where line 55 has 43.7% and line 58 has 13.7%.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, renameSync, utimesSync } from "node:fs";
import path from "node:path";
import { describe, expect, inject, test } from "vitest";
import { TESTDATA } from "../support/paths";
import { write } from "../support/write";
import { expectText, SourceEditor, statusItem } from "./source-editor";
import { noVsCode, Workbench } from "./workbench";

const DISTANCE = "example.com/search/index.distance";
const BEFORE = "before.cpu.pb.gz";
const INDEX = readFileSync(path.join(TESTDATA, "go-search/src/index/index.go"), "utf8");
const HOT_LINE = INDEX.split("\n")[54] ?? "";
const WITH_TWO_LINES = INDEX.replace(HOT_LINE, `\t\tsteps++\n\t\tcheck(i)\n${HOT_LINE}`);

/** A project of its own, outside any repository until something is committed. */
class Project {
  readonly folder = path.join(inject("codeServer")?.data ?? "", "changing");

  static async open(): Promise<[Project, Workbench]> {
    const project = new Project();
    cpSync(path.join(TESTDATA, "go-search"), project.folder, { recursive: true });
    return [project, await Workbench.open("changing")];
  }

  path(name: string): string {
    return path.join(this.folder, name);
  }

  save(text: string, name = "src/index/index.go"): void {
    write(this.path(name), text);
  }

  /** Returns the commit's short hash. */
  commit(subject: string): string {
    const git = (...words: string[]) =>
      execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...words], {
        cwd: this.folder,
        env: { ...process.env, GIT_CONFIG_GLOBAL: "/dev/null" },
        encoding: "utf8",
      });
    git("init", "--quiet");
    git("add", "--all");
    git("commit", "--quiet", "--allow-empty", "--message", subject);
    return git("rev-parse", "--short=7", "HEAD").trim();
  }

  /** Writes a profile of a Python function with one cost for each of these lines. */
  record(name: string, costs: Record<number, number>): void {
    const stacks = Object.entries(costs).map(([line, cost]) => `score (rank.py:${line}) ${cost}\n`);
    this.save(stacks.join(""), name);
  }
}

describe.skipIf(noVsCode)("code that has changed since the recording", () => {
  test("saved edits are followed after a touch, a reload and a renamed folder", async () => {
    const [project, workbench] = await Project.open();
    const index = new SourceEditor(workbench, "index.go");
    await (await workbench.openProfile(BEFORE)).click(DISTANCE);
    await index.expectCosts({ 55: "43.7%" });
    project.save(WITH_TWO_LINES);
    await index.expectCosts({ 55: "", 57: "43.7%" });

    utimesSync(project.path(BEFORE), 2e9, 2e9);
    await workbench.reload();
    await index.expectCosts({ 55: "", 57: "43.7%", 60: "13.7%" });
    await expectText(statusItem(workbench), "cpu · from text of");

    renameSync(project.path("src/index"), project.path("src/lookup"));
    await (await workbench.profile(BEFORE)).click(DISTANCE);
    await new SourceEditor(workbench, "lookup/index.go").expectCosts({ 55: "", 57: "43.7%" });
    renameSync(project.path("src/lookup"), project.path("src/index"));
  });

  test("a renamed file, a moved function and a formatter are followed", async () => {
    const [project, workbench] = await Project.open();
    const profile = await workbench.openProfile(BEFORE);
    await profile.click(DISTANCE);
    await new SourceEditor(workbench, "index.go").expectCosts({ 55: "43.7%" });

    renameSync(project.path("src/index/index.go"), project.path("src/index/terms.go"));
    await profile.click(DISTANCE);
    await new SourceEditor(workbench, "terms.go").expectCosts({ 55: "43.7%", 58: "13.7%" });
    renameSync(project.path("src/index/terms.go"), project.path("src/index/index.go"));

    const [distance = ""] = /^func distance[^]*?^}\n/m.exec(INDEX) ?? [];
    project.save(INDEX.replace(distance, ""));
    project.save(`package index\n\n${distance}`, "src/index/metric.go");
    const metric = new SourceEditor(workbench, "metric.go");
    await workbench.closeAllEditors();
    await (await workbench.openProfile(BEFORE)).click(DISTANCE);
    await metric.expectCursor(9);
    await metric.expectCosts({ 9: "43.7%", 12: "13.7%" });
    await expectText(await metric.hover("smallest(prev"), "followed the code here from index.go");
    project.save("package index\n", "src/index/metric.go");

    const says = (quote: string) =>
      `def score():\n${Array.from({ length: 600 }, (_, n) => `    say(${quote}${n}${quote})\n`).join("")}`;
    project.save(says("'"), "rank.py");
    project.record("says.folded", { 300: 3, 301: 1 });
    await (await workbench.openProfile("says.folded")).click("score");
    const rank = new SourceEditor(workbench, "rank.py");
    await rank.expectCosts({ 300: "75.0%" });
    project.save(`# Formatted.\n${says('"')}`, "rank.py");
    await rank.expectCosts({ 300: "", 301: "75.0%", 302: "25.0%" });
  });

  test("a comparison across an edit, its recorded text, and a named version", async () => {
    const [project, workbench] = await Project.open();
    const head = "def score(items):\n    total = 0\n    for item in items:\n";
    const tail = "        total += lookup(item)\n    return total\n";
    project.save(`${head}        weight = weigh(item)\n${tail}`, "rank.py");
    const first = project.commit("Score the items");
    project.record("old.folded", { 4: 20, 5: 70, 6: 10 });
    const fastPath =
      "\n        # Most items repeat.\n        if item in cache:\n            total += cache[item]\n            continue\n";
    project.save(head + fastPath + tail, "rank.py");
    project.commit("Add a fast path");
    project.record("new.folded", { 7: 5, 9: 40, 10: 10 });

    await workbench.openProfile("new.folded");
    await workbench.command("Emberline: Compare with Baseline…");
    await workbench.pick("old.folded");
    await (await workbench.profile("old.folded ↔ new.folded")).click("score");
    const rank = new SourceEditor(workbench, "rank.py");
    await rank.expectCursor(9);
    await rank.expectCosts({ 5: "", 7: "+5.0%", 9: "-30.0%" });
    await expect.poll(() => rank.cellStyle("cache[item]", "content", "::after")).toContain("added");
    await expectText(statusItem(workbench), `baseline from commit ${first} (20% changed)`);
    await rank.goTo(1);
    await workbench.page.mouse.move(0, 0);
    await expect.poll(() => rank.notesAfterLines()).toContain("-20.0% in lines removed above");
    await workbench.screenshot("changed-code");
    await expectText(await rank.hover("lookup(item)"), '"Score the items"');

    await rank.goTo(9);
    await workbench.command("Emberline: Open Recorded Text");
    await workbench.pick("Baseline");
    await workbench.tab("rank.py (as in the baseline)").waitFor();
    const recorded = new SourceEditor(workbench, "rank.py");
    await recorded.expectCursor(5);
    await recorded.expectCosts({ 4: "-20.0%", 5: "-30.0%" });
    await expectText(recorded.element, "weigh(item)");
    await expect.poll(() => recorded.notesAfterLines()).toContain("+5.0% in lines added above");
    await expectText(statusItem(workbench), `showing commit ${first}`);
    await workbench.screenshot("recorded-text");

    await workbench.closeAllEditors();
    await (await workbench.openProfile("new.folded")).click("score");
    await rank.expectCosts({ 9: "72.7%" });
    await workbench.command("Emberline: Choose Recorded Version…");
    await workbench.pick('Use the revision "HEAD~1"', "HEAD~1");
    await expectText(statusItem(workbench), "lines may be off");
    await workbench.reload();
    await expectText(statusItem(workbench), "lines may be off");
    await workbench.command("Emberline: Choose Recorded Version…");
    await workbench.screenshot("choose-version");
    await workbench.pick("Find It Automatically");
    await rank.expectCosts({ 9: "72.7%" });
  });
});
