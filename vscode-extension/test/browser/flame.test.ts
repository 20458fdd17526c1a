import { describe, expect, test } from "vitest";
import { screenshot } from "../support/chromium";
import { CPU, folded, noChromium, Tab } from "./harness";

const DISTANCE = "example.com/search/index.distance";

/** Returns the width of a function's widest box, as a fraction of the canvas's width. */
async function shareOfWidth(tab: Tab, name: string): Promise<number> {
  const canvas = await tab.canvas().boundingBox();
  return (await tab.box(name)).width / (canvas?.width ?? NaN);
}

function pixelAt(tab: Tab, x: number, y: number): Promise<string> {
  return tab.canvas().evaluate(
    (canvas: HTMLCanvasElement, [left = 0, top = 0]) => {
      const [ratio, context] = [devicePixelRatio, canvas.getContext("2d")];
      const bytes = [...(context?.getImageData(left * ratio, top * ratio, 1, 1).data ?? [])];
      const hex = bytes.map((byte) => byte.toString(16).padStart(2, "0"));
      return bytes[3] ? `#${hex.slice(0, 3).join("")}` : "nothing";
    },
    [x, y],
  );
}

describe.skipIf(noChromium)("the flame graph", () => {
  test("draws the widest child first, with self cost, inlining and GC marked", async () => {
    const tab = await Tab.open(CPU, { pixelRatio: 2 });
    expect((await tab.level(1)).slice(0, 3)).toEqual([
      "runtime.main",
      "runtime.gcBgMarkWorker",
      "runtime.bgsweep",
    ]);
    expect(await shareOfWidth(tab, DISTANCE)).toBeCloseTo(381 / 542, 2);
    expect(await tab.canvas().evaluate((c: HTMLCanvasElement) => c.width / c.clientWidth)).toBe(2);

    const box = await tab.box(DISTANCE);
    const selfEnd = box.x + (box.width * 69) / 381;
    expect(await pixelAt(tab, selfEnd + 3, box.y + 1)).toBe(box.fill);
    expect((await pixelAt(tab, selfEnd - 3, box.y + 1)) < box.fill).toBe(true);

    const [inlined, called] = [
      await tab.box("runtime.nextFreeFast"),
      await tab.box("runtime.(*mcache).nextFree"),
    ];
    expect(await pixelAt(tab, called.x + 9, inlined.y)).toBe("nothing");
    expect(await pixelAt(tab, inlined.x + 9, inlined.y)).not.toBe("nothing");
    expect((await tab.box("runtime.gcBgMarkWorker")).fill).not.toBe(called.fill);
    expect((await tab.box("runtime.main")).fill).toBe(called.fill);
    expect(await tab.text(".legend")).toMatch(/^Garbage collection runtime main/);

    await tab.doubleClick("runtime.nextFreeFast");
    expect((await tab.box("runtime.nextFreeFast")).label).toBe("runtime.nextFreeFast (inlined)");
  });

  test("describes a frame on hover and on a click, and highlights its other boxes", async () => {
    const tab = await Tab.open(CPU);
    await tab.hover(DISTANCE);
    expect(await tab.text(".tooltip")).toMatch(
      /index\.distance \S+index\.go:\d+ Total 3\.81 s 70\.3% Self 690 ms 12\.7%$/,
    );

    const other = (await tab.boxes()).find(
      (box) => box.name === "runtime.scanObject" && box.depth === 6,
    );
    const atOther = () =>
      pixelAt(tab, (other?.x ?? 0) + (other?.width ?? 0) - 3, (other?.y ?? 0) + 2);
    expect(await atOther()).toBe(other?.fill);
    await tab.hover("runtime.scanObject");
    await expect.poll(atOther).not.toBe(other?.fill);

    await tab.click(DISTANCE);
    expect(await tab.jumpedTo(1)).toBe("index.go:55");
    await tab.frameMenu(DISTANCE, "Copy location");
    await expect.poll(() => tab.clipboard).toBe("example.com/search/index/index.go:55");
    // Only tables show means. The graph's costs and percentages stay those of its widths.
    tab.post({ type: "updateView", change: { mean: true } });
    await tab.frame.locator(".chip").waitFor();
    await tab.hover(DISTANCE);
    expect(await tab.text(".tooltip")).toContain("Total 3.81 s 70.3%");
    await tab.keys("Control+z", "Space");
    await tab.click("runtime.mallocgc");
    await expect.poll(() => tab.text(".details .note")).toMatch(/malloc\.go/);
    expect(await tab.text(".details-line")).toBe("runtime.mallocgc 259 samples");
    expect(await tab.text(".details table")).toBe(
      "This path total 2.59 s 47.8% 68.0% of zoom self 200 ms 3.7% 5.2% of zoom " +
        "All paths total 2.68 s 49.4% self 200 ms 3.7%",
    );
  });

  test("the whole path of a zoom stays in reach in a narrow tab", async () => {
    const names = ["main", "handle_the_request", "parse_its_body", "scan_a_token", "read_a_byte"];
    const tab = await Tab.open(folded([`${names.join(";")} 3`, "idle 1"]), { width: 480 });
    await tab.doubleClick("read_a_byte");
    await tab.settled();
    const isCut = (selector: string) =>
      tab.frame.locator(selector).evaluate((part) => part.scrollWidth > part.clientWidth);
    expect(await isCut(".crumbs")).toBe(false);
    expect(await isCut(".crumbs button:last-of-type")).toBe(false);
  });

  test("zooms by double click, drag and wheel, pans, and goes back", async () => {
    const tab = await Tab.open(CPU);
    const { mouse, keyboard } = tab.page;
    await tab.doubleClick(DISTANCE);
    expect(await shareOfWidth(tab, DISTANCE)).toBeCloseTo(1, 2);
    expect(await tab.text(".crumbs")).toBe("All … main.func2 serve Suggest distance");
    expect(tab.session.context).toMatchObject({ name: DISTANCE, path: { length: 7 } });

    await tab.press("serve");
    expect(await shareOfWidth(tab, DISTANCE)).toBeCloseTo(381 / 385, 2);
    await tab.keys("Alt+ArrowLeft");
    expect(await shareOfWidth(tab, DISTANCE)).toBeCloseTo(1, 2);
    await tab.press("Back");
    expect(await shareOfWidth(tab, DISTANCE)).toBeCloseTo(381 / 542, 2);
    await tab.press("Forward");
    await mouse.dblclick(30, 560);
    expect(await shareOfWidth(tab, DISTANCE)).toBeCloseTo(381 / 542, 2);

    const [x, y] = await tab.pointOf("runtime.gcBgMarkWorker");
    const { width } = await tab.box("runtime.gcBgMarkWorker");
    await mouse.move(x - width, y);
    await mouse.down();
    await mouse.move(x + width, y + 60, { steps: 3 });
    await mouse.up();
    expect(await shareOfWidth(tab, "runtime.gcBgMarkWorker")).toBeCloseTo(0.5, 1);

    const before = await tab.box("runtime.gcBgMarkWorker");
    await keyboard.down("Shift");
    await mouse.down();
    await mouse.move(x + width - 100, y + 60, { steps: 3 });
    await mouse.up();
    await keyboard.up("Shift");
    expect(Math.abs((await tab.box("runtime.gcBgMarkWorker")).x - (before.x - 100))).toBeLessThan(
      2,
    );

    await tab.keys("Escape");
    await tab.hover("runtime.gcBgMarkWorker");
    await keyboard.down("Control");
    await mouse.wheel(0, -100);
    await keyboard.up("Control");
    await expect
      .poll(async () => (await tab.box("runtime.gcBgMarkWorker")).width)
      .toBeGreaterThan(width * 1.3);
    expect(Math.abs((await tab.pointOf("runtime.gcBgMarkWorker"))[0] - x)).toBeLessThan(2);
  });

  test("zooms to what the first click hit, though the graph was resized before the second", async () => {
    const tab = await Tab.open(CPU);
    await tab.page.mouse.move(...(await tab.pointOf("runtime.mallocgcSmallNoscan")));
    await tab.page.mouse.down();
    await tab.page.mouse.up();
    await tab.page.setViewportSize({ width: 550, height: 700 });
    await tab.settled();
    await tab.page.mouse.down({ clickCount: 2 });
    await tab.page.mouse.up({ clickCount: 2 });
    expect(await tab.text(".crumbs")).toMatch(/mallocgcSmallNoscan$/);
  });

  test.each([
    ["no-preference", true],
    ["reduce", false],
  ] as const)("with a motion preference of %s, animates: %s", async (reducedMotion, animates) => {
    const tab = await Tab.open(CPU);
    await tab.page.emulateMedia({ reducedMotion });
    await tab.click(DISTANCE);
    const moves = await tab.frame.getByRole("application").evaluate(async (graph) => {
      graph.dispatchEvent(new KeyboardEvent("keydown", { key: " " }));
      // Wait for the render, which is a microtask, but not for the animation's first frame.
      for (let turn = 0; turn < 10; turn++) await Promise.resolve();
      return graph.parentElement?.getAttribute("aria-busy") === "true";
    });
    expect(moves).toBe(animates);
    expect(await shareOfWidth(tab, DISTANCE)).toBeCloseTo(1, 2);
  });

  test("a double click in Callers does not zoom the graph that its first click brought", async () => {
    const tab = await Tab.open(folded(["main;a 9", "main;b;x 2", "main;b;y 2"]));
    await tab.frameMenu("main", "Show callers and callees");
    await tab.click("b", "Callees");
    await tab.settled();
    await tab.page.mouse.down({ clickCount: 2 });
    await tab.page.mouse.up({ clickCount: 2 });
    expect(await tab.level(1, "Callees")).toEqual(["x", "y"]);
  });

  test("a search gives its share of the zoom", async () => {
    const tab = await Tab.open(folded(["main;a;lex 1", "main;a 3", "main;b;lex 6"]));
    await tab.keys("Control+f");
    await tab.page.keyboard.type("lex");
    expect(await tab.text(".matches")).toBe("2 matches · 7 (70.0%)");
    await tab.doubleClick("a");
    expect(await tab.text(".matches")).toBe("2 matches · 7 (70.0%) · 25.0% of zoom");
  });

  test("hovers and zooms while the daemon does not answer", async () => {
    const tab = await Tab.open(CPU);
    const [x, y] = await tab.pointOf("runtime.gcBgMarkWorker");
    const seen = async (at: number) => {
      await tab.page.mouse.move(at, y + 1);
      await tab.page.mouse.move(at, y);
      return tab.frame.locator(".tooltip-name").innerText({ timeout: 1000 });
    };
    tab.stall = new Promise(() => undefined);
    await tab.page.mouse.dblclick(x, y);
    await expect.poll(() => seen(20)).toBe("runtime.gcBgMarkWorker");
    await tab.page.keyboard.press("Escape");
    await expect.poll(() => seen(400)).toBe("runtime.main");
  });

  test("works from the keyboard, and announces the selection to a screen reader", async () => {
    const tab = await Tab.open(
      folded(["main;parse (a.py:3);lex 6", "main;parse (a.py:3) 1", "main;emit 3"]),
    );
    const spoken = () => tab.text(".details [aria-live]");
    await tab.frame.getByRole("application").focus();
    await tab.keys("ArrowDown", "ArrowDown", "ArrowDown");
    expect(await spoken()).toBe("parse, total 7 (70.0%), self 1 (10.0%), depth 2");
    await tab.keys("ArrowRight");
    expect(await spoken()).toMatch(/^emit,/);
    await tab.keys("ArrowLeft", "ArrowDown", "Space", "Control+c");
    expect(await tab.level(2)).toEqual(["parse"]);
    expect(tab.clipboard).toBe("lex");
    await tab.keys("Escape", "ArrowUp", "Shift+F10", "ArrowUp", "ArrowUp", "Enter");
    expect(tab.clipboard).toBe("parse\ta.py\nmain");

    await tab.keys("?");
    expect(await tab.text("dialog")).toMatch(/self cost.*Zoom to the selection/);
    await tab.keys("Escape", "i");
    expect(await tab.level(1)).toEqual(["lex", "emit", "parse"]);
  });

  test("searches, counting each sample once and boxes too small to draw", async () => {
    const tiny = Array.from({ length: 5000 }, (_, i) => `main;many;tiny${i} 1`);
    const tab = await Tab.open(
      folded(["main;walk;walk;leaf 3000", "main;other;walk 2000", ...tiny]),
    );
    const plain = await tab.box("other");
    expect(await tab.level(3)).toContain("");

    await tab.keys("Control+f");
    await tab.page.keyboard.type("walk");
    expect(await tab.text(".matches")).toBe("2 matches · 5,000 (50.0%)");
    expect((await tab.box("other")).fill).not.toBe(plain.fill);
    await tab.keys("Enter", "Enter");
    expect(await tab.text(".matches")).toMatch(/^2 of 2/);
    expect(await tab.text(".details table")).toMatch(/^This path total 2,000/);

    const input = tab.frame.getByRole("searchbox");
    await tab.press("Use a regular expression");
    await input.fill("tiny4(");
    expect(await tab.text(".input-problem")).toMatch(/\)/);
    expect(await tab.text(".matches")).toMatch(/50\.0%/);
    await input.fill("^tiny49\\d\\d$");
    expect(await tab.text(".matches")).toBe("100 matches · 100 (1.0%)");
    await input.press("Enter");
    expect((await tab.box(await tab.text(".details-name"))).width).toBeGreaterThan(30);
  });

  test.each(["icicle", "flame"] as const)("scrolls to any depth as an %s", async (direction) => {
    const tab = await Tab.open(folded([`${"a;b;".repeat(200_000)}bottom 1`]));
    tab.configure({ direction, fontSize: 20 });
    await expect.poll(async () => (await tab.box("a")).height).toBe(31);
    const [root, first] = await tab.boxes();
    expect((root?.y ?? 0) < (first?.y ?? 0)).toBe(direction === "icicle");
    await tab.frame
      .getByRole("application")
      .evaluate(
        (scroller, way) => scroller.scrollTo(0, way * scroller.scrollHeight),
        direction === "icicle" ? 1 : -1,
      );
    await expect.poll(() => tab.level(400_001)).toEqual(["bottom"]);
  });

  test("offers five palettes, each with its legend", async () => {
    const tab = await Tab.open(CPU);
    const legends = {
      "My code and libraries": /My code Libraries$/,
      "Self-cost heat": /No self cost/,
      "Classic warm": /shades/,
      "Colour-blind safe": /runtime main/,
      "By package": /runtime main/,
    };
    const fills = new Set<string>();
    for (const [palette, legend] of Object.entries(legends)) {
      await tab.press("Colours");
      await tab.menuItem(palette);
      expect(await tab.text(".legend")).toMatch(legend);
      const { fill } = await tab.box(DISTANCE);
      expect((await tab.box("runtime.makeslice")).fill, palette).not.toBe(fill);
      fills.add(fill);
      await screenshot(tab.page, `palette-${palette.toLowerCase().replaceAll(" ", "-")}`);
    }
    expect(fills.size).toBe(5);
  });
});
