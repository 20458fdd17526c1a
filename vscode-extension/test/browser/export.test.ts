import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { newPage, screenshot } from "../support/chromium";
import { ProfilePage } from "../support/profile-page";
import { CPU, folded, noChromium, Tab } from "./harness";

const HOSTILE = "</script><img src=x onerror=alert(1)>";
const HTML = "Flame graph that zooms and searches";

/**
 * Opens a file that the tab exported. `trouble` collects the page's errors and network requests.
 */
async function openExport(tab: Tab, extension: string) {
  const page = await newPage(1100, 600);
  onTestFinished(() => page.context().close());
  const url = pathToFileURL(tab.saved.get(extension) ?? "").href;
  const trouble: string[] = [];
  page.on("request", (request) => request.url() === url || trouble.push(request.url()));
  page.on("pageerror", (error) => trouble.push(error.message));
  await page.goto(url);
  return { profile: new ProfilePage(page), page, trouble };
}

describe.skipIf(noChromium)("export", () => {
  test("the HTML page has the view, and zooms and searches offline", async () => {
    const tab = await Tab.open(CPU);
    await tab.frameMenu("main.serve", "Start stacks here, drop the others");
    await tab.exported(HTML, "html");
    const { profile, page, trouble } = await openExport(tab, "html");
    expect(await profile.text("h1")).toBe(
      "before.cpu.pb.gz · cpu 5.42 s · Stacks start at main.serve in main.go",
    );
    await profile.doubleClick("runtime.gcAssistAlloc");
    expect((await profile.box("runtime.gcAssistAlloc")).width).toBeGreaterThan(1050);
    await profile.press("Reset zoom");
    await page.getByRole("searchbox").fill("MAKESLICE");
    expect(await profile.text(".matches")).toBe("50.2% matched");
    await profile.doubleClick("runtime.makeslice");
    expect(await profile.text(".matches")).toBe("50.2% matched · 100% of zoom");
    await screenshot(page, "export-html");
    expect(trouble).toEqual([]);
  });

  test("the HTML page keeps the zoom after a change of filters in another panel", async () => {
    const tab = await Tab.open(folded(["main;a 6", "main;b 3", "main;c 1"]));
    await tab.frameMenu("a", "Drop stacks through this");
    await tab.doubleClick("b");
    await tab.showPanel("Functions");
    await tab.press("Undo");
    await tab.exported(HTML, "html");
    const { profile } = await openExport(tab, "html");
    expect((await profile.boxes()).map((box) => box.name)).toEqual(["root", "main", "b"]);
  });

  test("pictures show the zoom, and the daemon writes each of its formats", async () => {
    const tab = await Tab.open(CPU);
    await tab.doubleClick("runtime.gcBgMarkWorker");
    const svg = (await tab.exported("Drawing of this panel", "svg")).toString();
    expect(svg).toContain("<title>runtime.gcBgMarkWorker: 650 ms (12.0%)</title>");
    expect(svg).not.toContain("main.serve");
    const png = await tab.exported("Picture of this panel", "png");
    expect(png.toString("latin1", 1, 4)).toBe("PNG");
    expect(png.readUInt32BE(16)).toBe(2 * Number(/width="(\d+)"/.exec(svg)?.[1]));

    await tab.keys("Escape");
    await tab.frameMenu("main.serve", "Keep only stacks through this");
    for (const [item, extension] of [
      ["pprof", "pb.gz"],
      ["pprof, one sample for each function", "top.pb.gz"],
      ["Folded stacks", "folded"],
      ["speedscope", "speedscope.json"],
      ["callgrind", "callgrind"],
      ["Call graph, for Graphviz", "dot"],
      ["Whole flame graph, with tooltips", "svg"],
      ["Annotated source", "source.html"],
    ] as const) {
      const bytes = await tab.exported(item, extension);
      const text = (extension.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString();
      expect(text, item).toContain("distance");
      expect(text, item).not.toContain("bgsweep");
    }
  });

  test("a data file keeps the order of calls while the tab is inverted", async () => {
    const tab = await Tab.open(folded(["main;parse;lex 5", "main;emit 2"]));
    const files = async () => [
      await tab.exported("Folded stacks", "folded"),
      await tab.exported("pprof", "pb.gz"),
      await tab.exported("speedscope", "speedscope.json"),
    ];
    const upright = await files();
    await tab.press("Invert: start from the leaves");
    expect(await files()).toEqual(upright);
    expect(String(upright[0])).toContain("main;parse;lex 5");
    expect(String(await tab.exported("Whole flame graph, with tooltips", "svg"))).toContain(
      "Inverted",
    );
  });

  test("a picture of Callers has the pivot once, between its headings", async () => {
    const tab = await Tab.open(folded(["main;parse;lex 5"]));
    await tab.frameMenu("parse", "Show callers and callees");
    await tab.exported("Drawing of this panel", "svg");
    const { page } = await openExport(tab, "svg");
    const fromTop = await page
      .locator("text")
      .evaluateAll((texts) =>
        texts
          .sort((a, b) => a.getBoundingClientRect().y - b.getBoundingClientRect().y)
          .map((text) => text.textContent),
      );
    expect(fromTop.filter((text) => text !== "5").slice(0, 6)).toEqual([
      "test.folded · samples 5 · callers and callees of parse",
      ...["Callers", "main", "parse", "lex", "Callees"],
    ]);
  });

  test("a picture names every filter, and there is none of a panel without a graph", async () => {
    const hide = ["a", "b", "c"].map((letter) => letter.repeat(90));
    const view = { hide: hide[0], ignore: hide[1], collapse: hide[2] };
    const tab = await Tab.open(folded(["main;parse 5"]), { state: { view } });
    const svg = String(await tab.exported("Drawing of this panel", "svg"));
    for (const pattern of hide) expect(svg).toContain(pattern);

    await tab.frameMenu("main", "Drop stacks through this");
    await tab.press("Export");
    const entry = tab.frame.getByRole("menuitem", { name: "Picture of this panel" });
    expect(await entry.isDisabled()).toBe(true);
  });

  test("a name that looks like markup is text in every panel and export", async () => {
    const tab = await Tab.open(folded([`main;${HOSTILE};leaf 5`, `main;${HOSTILE} 9`]));
    const elements = () => tab.frame.locator("img, main script").count();
    await tab.click(HOSTILE);
    await tab.hover(HOSTILE);
    expect(await tab.text(".tooltip-name")).toBe(HOSTILE);
    expect(await tab.text(".details-name")).toBe(HOSTILE);
    await tab.frameMenu(HOSTILE, "Keep only stacks through this");
    expect(await tab.text(".chip b")).toBe(HOSTILE);

    for (const panel of ["Functions", "Call Tree", "Callers", "Call Graph", "Flame Graph"]) {
      await tab.showPanel(panel);
      if (panel !== "Flame Graph")
        expect(await tab.frame.locator(".panel").textContent(), panel).toContain(HOSTILE);
      expect(await elements(), panel).toBe(0);
      if (panel === "Functions" || panel === "Call Tree") continue;
      await tab.exported("Drawing of this panel", "svg");
      const { page, trouble } = await openExport(tab, "svg");
      expect((await page.locator("g > title").allTextContents()).join(), panel).toContain(HOSTILE);
      expect([await page.locator("img, script, parsererror").count(), trouble]).toEqual([0, []]);
    }

    await tab.exported(HTML, "html");
    const { profile, page, trouble } = await openExport(tab, "html");
    await profile.hover(HOSTILE);
    expect(await profile.text(".tooltip-name")).toBe(HOSTILE);
    expect([await page.locator("img").count(), trouble]).toEqual([0, []]);
  });
});
