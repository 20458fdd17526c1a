// Views that ask for what a profile lacks, and notes that go with their cause.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { TESTDATA } from "../support/paths";
import { scratchFolder } from "../support/scratch";
import { CPU, folded, noChromium, sample, Tab } from "./harness";

const SHOP = ["main;parse;lex 6", "main;emit;write 3"];
const count = (tab: Tab, selector: string) => tab.frame.locator(selector).count();

async function apply(tab: Tab, view: object): Promise<void> {
  tab.configure({ savedViews: { Saved: view } });
  await tab.press("More actions");
  await tab.menuItem("Saved");
}

describe.skipIf(noChromium)("what does not fit the profile", () => {
  test("is left out of a saved view, with a note that lasts as long as that view", async () => {
    const tab = await Tab.open(CPU);
    await apply(tab, {
      timeRange: { start: 0, end: 1e9 },
      threads: ["worker#7"],
      keepLabels: ["tenant=^acme$", "tenant=^initech$"],
      tagRoot: ["user"],
      rowFilters: [null],
    });
    expect(tab.session.view).toEqual({ keepLabels: ["tenant=^acme$"] });
    expect(await tab.text(".kept")).toBe("45.2% of the profile remains");
    expect(await tab.text(".misfit-bar")).toMatch(
      /“rowFilters” .* have no times, so .* no “user” label, .* “worker#7”, .* “tenant=initech”/,
    );
    await tab.press("Remove all filters");
    expect(await count(tab, ".misfit-bar")).toBe(0);
    await tab.press("Undo");
    await tab.press("Dismiss the note");
    expect(await count(tab, ".misfit-bar")).toBe(0);
  });

  test("is a metric that a reload has lost, until it is back", async () => {
    const file = path.join(scratchFolder(), "latest.pb.gz");
    copyFileSync(CPU, file);
    const tab = await Tab.open(file, { state: { view: { metric: "samples", hide: "^runtime" } } });
    copyFileSync(sample("before.heap.pb.gz"), file);
    expect(await tab.text(".misfit-bar")).toBe(
      "This profile has no “samples” metric, so “inuse_space” is shown.",
    );
    expect(await tab.level(1)).toEqual(["main.build.func1", "main.main"]);
    copyFileSync(CPU, file);
    await expect.poll(() => tab.text(".details-line")).toMatch(/^samples 542/);
    expect(await count(tab, ".misfit-bar")).toBe(0);
  });

  test("is a thread whose id a new recording has changed", async () => {
    const recording = readFileSync(path.join(TESTDATA, "phases/phases.perf.txt"), "utf8");
    const file = folded([recording], "perf.txt");
    const tab = await Tab.open(file, { state: { view: { threads: ["worker#27895"] } } });
    expect(await tab.text(".kept")).toBe("13.2% of the profile remains");
    writeFileSync(file, recording.replaceAll("worker 27895", "worker 31000"));
    expect(await tab.text(".misfit-bar")).toBe(
      "This profile has no thread “worker#27895”, so that filter is left out.",
    );
    expect(await tab.shape()).toContain("parse");
  });

  test("is refused in the field where it is typed", async () => {
    const tab = await Tab.open(path.join(TESTDATA, "phases/phases.perf.txt"));
    await tab.press("Filters");
    for (const [label, text, problem] of [
      ["Keep only these threads", "wroker", "This profile has no thread “wroker”."],
      ["Keep only the time", "5-6s", "This profile ends at 2.00 s, before the time range."],
      ["Split at the root", "user", "This profile has no “user” label."],
      ["Divide values by", "0", "Enter a positive number."],
    ] as const) {
      await tab.frame.getByLabel(label).fill(text);
      expect([await tab.text(".input-problem"), tab.session.view]).toEqual([problem, {}]);
      await tab.frame.getByLabel(label).fill("");
      await tab.settled();
      expect(await count(tab, ".input-problem")).toBe(0);
    }
  });

  test("is the function of Callers, which is selected when it returns", async () => {
    const tab = await Tab.open(folded(SHOP));
    await tab.frameMenu("lex", "Show callers and callees");
    await tab.keys("1", "Escape");
    await apply(tab, { granularity: "files" });
    await tab.showPanel("Callers");
    expect(await tab.text(".notice h2")).toBe("This function is not in the current view");
    expect(await count(tab, ".note")).toBe(0);
    expect(await tab.button("Go to source").isDisabled()).toBe(true);
    await tab.press("Undo");
    expect(await tab.text(".details-name")).toBe("lex");
  });

  test("is a zoomed box that a reload has lost", async () => {
    const file = folded(SHOP);
    const tab = await Tab.open(file);
    await tab.doubleClick("write");
    await tab.settled();
    writeFileSync(file, "main;parse 6\nmain;emit;send 3\n");
    await expect
      .poll(() => tab.text(".note"))
      .toBe("The zoomed box is not in this view, so the zoom is on emit.");
    writeFileSync(file, SHOP.join("\n"));
    await expect.poll(() => tab.text(".crumbs")).toMatch(/write$/);
    expect(await count(tab, ".note")).toBe(0);
  });
});

describe.skipIf(noChromium)("a note", () => {
  test("goes when the panel or the view changes", async () => {
    const tab = await Tab.open(folded(SHOP));
    for (const key of ["i", "2"]) {
      await tab.frameMenu("lex", "Copy name");
      expect(await tab.text(".note")).toBe("Copied the name.");
      await tab.keys(key);
      expect(await count(tab, ".note")).toBe(0);
    }
  });

  test("that was dismissed returns when its cause does", async () => {
    const tab = await Tab.open(folded(SHOP), { state: { view: { hide: "nowhere" } } });
    await tab.press("Dismiss");
    await tab.press("Remove all filters");
    await tab.press("Undo");
    expect(await tab.text(".caution")).toMatch(/matched nothing/);
    await apply(tab, { hide: "(" });
    expect([await count(tab, ".caution"), await tab.text(".kept")]).toEqual([0, ""]);
  });
});
