import { describe, expect, test } from "vitest";
import { BoxFlag, type Flame, type FlameFrame } from "../../src/protocol";
import type { PaletteName } from "../../src/shared/messages";
import { contrast, fromHex } from "../../src/webview/flame/color";
import { interpolateSpan } from "../../src/webview/flame/renderer";
import { fitLabel } from "../../src/webview/flame/label";
import { splitName } from "../../src/webview/format/names";
import { type Box, costsOf, Layout } from "../../src/webview/flame/layout";
import { Palette, PALETTES } from "../../src/webview/flame/palette";
import { searchLayout } from "../../src/webview/standalone/snapshot";

function frame(name: string, shortNames: string[] = []): FlameFrame {
  return { key: 1, name, file: name, line: 0, startLine: 0, package: name, shortNames };
}

// root(10) has walk(6) and other(4); each of those calls walk(3).
const FLAME: Flame = {
  ...{
    metric: "cpu",
    unit: "count",
    scale: 1,
    total: 10,
    kept: 1,
    comparison: false,
    warnings: [],
  },
  rootWidth: 10,
  depth: 3,
  frames: ["root", "walk", "other"].map((name) => frame(name)),
  boxes: {
    depth: [0, 1, 1, 2, 2],
    start: [0, 0, 6, 3, 7],
    width: [10, 6, 4, 3, 3],
    self: [0, 3, 1, 3, 3],
    frame: [0, 1, 2, 1, 1],
    flags: [0, 0, 0, 0, 0],
  },
};

const box = (fields: Partial<Box>): Box => ({
  depth: 1,
  start: 0,
  width: 6,
  self: 0,
  merged: 0,
  flags: 0,
  ...fields,
});

describe("a layout", () => {
  test("finds the box at an offset, and none in a gap", () => {
    const layout = new Layout(FLAME, {});
    const starts = [2.9, 3, 5.9, 6, 9.9, 10].map((offset) => layout.boxAt(2, offset)?.start);
    expect(starts).toEqual([undefined, 3, 3, undefined, 7, undefined]);
    expect(layout.level(1, { start: 6, width: 1 }).map(({ start }) => start)).toEqual([6]);
  });

  test("when inverted, has self cost only at depth 1", () => {
    const layout = new Layout(FLAME, { view: { invert: true } });
    expect([...layout.boxes()].map(({ self }) => self)).toEqual([0, 6, 4, 0, 0]);
  });

  test("in a comparison, gives the change and both sides", () => {
    expect(costsOf(box({ width: 10, before: 7, self: 3, selfBefore: 1 }))).toEqual({
      total: -4,
      self: 1,
      before: { total: 7, self: 1 },
      after: { total: 3, self: 2 },
    });
  });

  test("is searched offline without counting recursion twice", () => {
    const { flame, matched } = searchLayout(FLAME, { text: "WALK" });
    expect(flame.boxes.flags.map(Boolean)).toEqual([false, true, false, true, true]);
    expect(matched({ start: 0, width: FLAME.rootWidth })).toBe(9);
  });
});

test.each([
  [40, 0, "example.com/index.distance"],
  [20, 0, "index.distance"],
  [20, BoxFlag.inlined, "distance (inlined)"],
  [10, BoxFlag.inlined, "distance"],
  [6, 0, "dista…"],
  [2, 0, ""],
])("with room for %d characters and flags %d, the label is %j", (room, flags, label) => {
  const named = box({
    flags,
    frame: frame("example.com/index.distance", ["index.distance", "distance"]),
  });
  expect(fitLabel(named, room * 7, (text) => text.length * 7)).toBe(label);
});

test.each([
  ["example.com/index.(*Index).Suggest", "Suggest"],
  ["index.merge[go.shape.float64]", "merge[go.shape.float64]"],
  ["std::vector<a::B>::push_back(a::B const&)", "push_back(a::B const&)"],
  ["<a::B as core::Drop>::drop", "drop"],
  ["java.util.HashMap.get(java.lang.Object)", "get(java.lang.Object)"],
  ["gc.compile.func3.1", "compile.func3.1"],
  ["(garbage collector)", "(garbage collector)"],
])("the own name of %s is %s", (name, own) => {
  expect(splitName(name)).toEqual([name.slice(0, -own.length), own]);
});

describe.each([true, false])("text is legible with dark = %s", (dark) => {
  const boxes = Array.from({ length: 400 }, (_, i) =>
    box({
      frame: frame(`p${i}`),
      self: i / 100,
      before: i % 7,
      flags: [BoxFlag.gc, BoxFlag.dispatch][i] ?? 0,
    }),
  );
  test.each([...Object.keys(PALETTES), "comparison"])("on every colour of %s", (name) => {
    const layout = new Layout({ ...FLAME, comparison: name === "comparison" }, {});
    const palette = new Palette(
      name as PaletteName,
      { dark, highContrast: false },
      layout,
      new Set(["p9"]),
    );
    const colors = [
      ...boxes.map((one) => palette.colorsOf(one)),
      palette.dimmed,
      palette.matched,
      palette.neutral,
    ];
    const ratios = colors.flatMap(({ fill, part, text }) =>
      [fill, part].map((under) => contrast(fromHex(under), fromHex(text))),
    );
    expect(Math.min(...ratios)).toBeGreaterThanOrEqual(4.5);
  });
});

test("a zoom scales at a steady rate, about a point that stays in place", () => {
  const [from, to] = [
    { start: 0, width: 1000 },
    { start: 495, width: 10 },
  ];
  expect(interpolateSpan(from, to, 0.5)).toEqual({ start: 450, width: 100 });
  expect(interpolateSpan(to, { start: 595, width: 10 }, 0.25)).toEqual({ start: 520, width: 10 });
});
