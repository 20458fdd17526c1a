import { writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../support/scratch";
import { serve } from "../support/serve";
import { CPU, noChromium, sample, Tab } from "./harness";

describe.skipIf(noChromium)("loading", () => {
  test("a slow load can be cancelled", async () => {
    const silent = await serve(() => undefined);
    const tab = await Tab.open(`${silent}/debug/pprof/profile`, { wait: false });
    await tab.press("Cancel");
    expect(await tab.text(".notice h2")).toBe("Loading was cancelled");
  });

  test("a file that is no profile gets an error, and can be tried again", async () => {
    const file = `${scratchFolder()}/page.pb.gz`;
    writeFileSync(file, "<!DOCTYPE html><html><body>Not found</body></html>");
    const tab = await Tab.open(file);
    expect(await tab.text("[role=alert]")).toMatch(/^Could not open page\.pb\.gz .*HTML/);
    writeFileSync(file, "main;work 3\nthis line is damaged\nmain 1\n");
    await tab.press("Try again");
    await expect.poll(() => tab.shape()).toBe("main / work");
    expect(await tab.text(".caution")).toMatch(/line 2/);
  });

  test("profiles that cannot be compared say what differs", async () => {
    const tab = await Tab.open({ sources: [CPU], base: [sample("before.heap.pb.gz")] });
    expect(await tab.text("[role=alert]")).toMatch(/alloc_space/);
  });
});
