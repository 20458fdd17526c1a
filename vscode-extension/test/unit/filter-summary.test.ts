import { expect, test } from "vitest";
import { describeFilters } from "../../src/host/source/filter-summary";

test("the status bar describes filters in words", () => {
  const view = {
    timeRange: { start: 250e6, end: 1500e6 },
    baseRange: { start: 0, end: 200e6 },
    focus: "^main\\.serve$",
    onlyMyCode: true,
  };
  expect(describeFilters(view)).toEqual([
    "Only stacks through main.serve",
    "Time 0.25 s – 1.50 s",
    "Compared with 0 ms – 200 ms",
    "Only my code",
  ]);
});

test("what leaves each line's samples alone is not a filter", () => {
  expect(
    describeFilters({ metric: "cpu", granularity: "lines", invert: true, unit: "ms", divideBy: 2 }),
  ).toEqual([]);
});
