import { describe, expect, test } from "vitest";
import { CPU, noChromium, sample, Tab } from "./harness";

const remains = (share: string) => `${share} of the profile remains`;

describe.skipIf(noChromium)("labels", () => {
  test("drops add up, over values and keys, and each can be taken back", async () => {
    const tab = await Tab.open(CPU);
    await tab.showPanel("Labels");
    for (const value of ["rank", "build", "globex"]) await tab.press(`Drop samples with ${value}`);
    expect(await tab.text(".chips")).toBe(
      "No samples with phase=rank No samples with phase=build No samples with tenant=globex " +
        remains("67.5%"),
    );
    expect(await tab.text("[aria-label=tenant] ul")).toBe(
      "acme 2.45 s 45.2% globex 1.41 s left out",
    );
    await tab.press("Drop samples with rank");
    expect(await tab.text(".kept")).toBe(remains("72.9%"));
  });

  test("kept values of a key add up, and another key narrows them", async () => {
    const tab = await Tab.open(CPU);
    await tab.showPanel("Labels");
    for (const value of ["rank", "query"]) await tab.press(`Keep only samples with ${value}`);
    expect(await tab.text(".kept")).toBe(remains("76.6%"));
    await tab.press("Keep only samples with acme");
    expect(await tab.text(".kept")).toBe(remains("45.2%"));
  });

  test("drops of numbers add up", async () => {
    const tab = await Tab.open(sample("before.heap.pb.gz"));
    await tab.showPanel("Labels");
    for (const value of ["48kB", "16B"]) await tab.press(`Drop samples with ${value}`);
    expect(await tab.text(".kept")).toBe(remains("21.8%"));
  });

  test("a split puts the samples that lack the label under (none)", async () => {
    const tab = await Tab.open(CPU, { state: { view: { tagRoot: ["tenant"] } } });
    expect(await tab.level(1)).toEqual(["acme", "(none)", "globex"]);
    await tab.frameMenu("(none)", "Drop stacks through this");
    expect(await tab.text(".chips")).toBe(
      `No stacks through tenant=(none) Split by tenant ${remains("71.2%")}`,
    );
    await tab.press("Undo");
    await tab.frameMenu("(none)", "Keep only stacks through this");
    expect(await tab.text(".kept")).toBe(remains("28.8%"));
  });

  test("a value's frame has no code to show", async () => {
    const tab = await Tab.open(CPU, { state: { view: { tagRoot: ["tenant"] } } });
    await tab.rightClick("acme");
    expect(await tab.text(".menu")).not.toMatch(/Go to source|disassembly/);
    expect(await tab.frame.locator(".menu :disabled").allInnerTexts()).toEqual(["Copy location"]);
  });

  test("costs are shares of the sum, even where tables show means", async () => {
    const state = { panel: "labels", view: { mean: true } };
    const tab = await Tab.open(CPU, { state });
    expect(await tab.text("[aria-label=tenant] li")).toBe("acme 2.45 s 45.2%");
  });

  test("a click on a value's frame does not take the label's key for a file", async () => {
    const tab = await Tab.open(CPU, { state: { view: { tagRoot: ["tenant"] } } });
    await tab.click("acme");
    expect(await tab.text(".details [role=status]")).toBe(
      "A value of the label “tenant”, which has no source.",
    );
    await tab.click("main.serve");
    expect(await tab.jumpedTo(1)).toMatch(/^main\.go:/);
  });

  test("a comparison does not list the mark of its baseline", async () => {
    const tab = await Tab.open({ sources: [sample("after.cpu.pb.gz")], base: [CPU] });
    await tab.showPanel("Labels");
    expect(await tab.frame.locator(".label h3").allInnerTexts()).toEqual(["phase", "tenant"]);
    await tab.showPanel("Info");
    expect(await tab.text(".document")).toContain("Labels phase, tenant");
  });
});
