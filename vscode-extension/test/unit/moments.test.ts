import { expect, test } from "vitest";
import { tidyView } from "../../src/shared/view-fields";
import {
  formatPoint,
  parsePoint,
  formatRange,
  parseRange,
  ticksOf,
} from "../../src/shared/moments";

test.each([
  [250e6, 1.5e9, "0.25 s – 1.50 s"],
  [60e9, 60.001e9, "60.00000 s – 60.00100 s"],
  [0, 800e3, "0 µs – 800 µs"],
])("%d to %d ns is printed, and read back, as %s", (start, end, text) => {
  expect(formatRange({ start, end })).toBe(text);
  expect(parseRange(text)).toEqual({ start, end });
});

test("a range may share its unit, and must have two ends", () => {
  expect(parseRange("250-500ms")).toEqual({ start: 250e6, end: 500e6 });
  expect(parseRange("250ms:2")).toEqual({ start: 250e6, end: 2e9 });
  expect(() => parseRange("2s")).toThrow("a start and an end");
});

test("ticks are round, and told apart at any zoom", () => {
  const labels = ticksOf({ start: 61.0013e9, width: 7e6 }, 4).map(({ label }) => label);
  expect(labels).toEqual(["61.002 s", "61.004 s", "61.006 s", "61.008 s"]);
});

test("a baseline range is dropped when there is no range to compare with it", () => {
  expect(tidyView({ baseRange: { start: 0, end: 1 } })).toEqual({});
});

test.for<[number, string]>([
  [1, "0 s"],
  [1.5e9, "1.5 s"],
  [100e6, "100 ms"],
  [12_340_000, "12.34 ms"],
])("the moment %i is %s, and back", ([moment, text]) => {
  expect([formatPoint(moment), parsePoint(text)]).toEqual([text, moment]);
});
