import { writeFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { describe, expect, test, vi } from "vitest";
import { screenshot } from "../support/chromium";
import { scratchFolder } from "../support/scratch";
import { serve } from "../support/serve";
import { write } from "../support/write";
import { CPU, noChromium, sample, Tab } from "./harness";

describe.skipIf(noChromium)("loading", () => {
  test("a slow load can be cancelled", async () => {
    const silent = await serve(() => undefined);
    const tab = await Tab.open(`${silent}/debug/pprof/profile`, { wait: false });
    await tab.press("Cancel");
    expect(await tab.text(".notice h2")).toBe("Loading was cancelled");
  });

  test("the beginning of a slow load is drawn and marked, until the whole replaces it", async () => {
    const waiting: ServerResponse[] = [];
    const slow = await serve((_, response) => waiting.push(response));
    const tab = await Tab.open(`${slow}/big.folded`, { wait: false });
    await expect.poll(() => waiting.length).toBe(1);
    const part = write(`${scratchFolder()}/part.folded`, "main;early 1\n");
    const opened = await tab.daemon.request("profile/open", { sources: [part] });
    tab.loadListener.onPartial({ token: 1, opened, share: 0.25 });
    tab.loadListener.onProgress({ kind: "report", percentage: 80 });
    await expect.poll(() => tab.text(".partial-bar")).toMatch(/^Partial: .* first 25% of the file/);
    await expect.poll(() => tab.shape()).toBe("main / early");
    expect([tab.session.opened, await tab.button("Export").isDisabled()]).toEqual([
      undefined,
      true,
    ]);
    await screenshot(tab.page, "partial");
    waiting[0]?.end("main;early 1\nmain;late 3\n");
    await expect.poll(() => tab.shape()).toBe("main / late early");
    expect(await tab.frame.locator(".partial-bar").count()).toBe(0);
  });

  test("being told its status again makes a tab ask for nothing", async () => {
    const tab = await Tab.open(CPU);
    const request = vi.spyOn(tab.daemon, "request");
    tab.session.receive({ type: "ready" });
    // Messages arrive in order, so a request that the status caused would be the first.
    tab.post({ type: "updateView", change: { focus: "main" } });
    await expect.poll(() => request.mock.calls.length).toBeGreaterThan(0);
    expect(request.mock.calls[0]?.[1]).toMatchObject({ view: { focus: "main" } });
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
