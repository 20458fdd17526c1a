// Locating a script makes the daemon read the profile again. Here a rewritten file has that effect.
import { writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { folded, noChromium, Tab } from "./harness";

const stacks = (file: string, parse = "parse") => [
  `main (${file}:1);${parse} (${file}:5) 6`,
  `main (${file}:1);emit (${file}:9) 3`,
];

/** Lets `click` ask for a missing script, and locates it. The profile then has `mapped`. */
async function locate(click: (tab: Tab) => Promise<void>, mapped: string[]): Promise<Tab> {
  const file = folded(stacks("/ci/app.js"));
  const tab = await Tab.open(file);
  tab.jumpResults.push(
    { reason: "Not found.", canLocate: true },
    { reason: "Reading again.", isReadAgain: true },
  );
  await click(tab);
  await tab.press("Locate…");
  await expect.poll(() => tab.text(".note")).toBe("Reading again.");
  writeFileSync(file, mapped.join("\n") + "\n");
  return tab;
}

const clickBox = (tab: Tab) => tab.click("parse");

async function clickRow(tab: Tab): Promise<void> {
  await tab.showPanel("Functions");
  await tab.frame.locator(".grid-body").getByText("parse").click();
}

describe.skipIf(noChromium)("locating a script", () => {
  test.each([
    ["box", clickBox],
    ["row", clickRow],
  ])("leads on to the source of the %s that was clicked", async (_, click) => {
    const tab = await locate(click, stacks("/ci/app.ts"));
    await expect.poll(() => tab.jumps[2]).toMatchObject({ recorded: "/ci/app.ts", line: 5 });
    expect(await tab.text(".details-name")).toBe("parse");
  });

  test("does not guess which frame has been renamed", async () => {
    const tab = await locate(clickBox, stacks("/ci/app.ts", "decode"));
    await expect
      .poll(() => tab.text(".details [role=status]"))
      .toBe("The source map has renamed this frame. Click it again.");
    expect(tab.jumps.length).toBe(2);
  });
});
