import { expect, test } from "vitest";
import { columnWidth, padded, stepToHotLine } from "../../src/host/source/cell-layout";
import { plainText } from "../../src/host/workbench/plain-text";

const cell = (line: number, heat: number, text = "1.0%") => ({
  line,
  heat,
  text,
  stale: false,
  added: false,
});

test("figures are aligned to the right of the widest", () => {
  const width = columnWidth([cell(1, 1, "-12.5 ms"), cell(2, 1)]);
  expect(padded("1.0%", width).replaceAll("\u00a0", "_")).toBe("_____1.0%_");
});

test("stepping goes round the hot lines, or round all if none is hot", () => {
  const cells = [cell(3, 2), cell(5, 1), cell(9, -4)];
  expect([3, 9].map((line) => stepToHotLine(cells, line, "next"))).toEqual([9, 3]);
  expect([3, 9].map((line) => stepToHotLine(cells, line, "previous"))).toEqual([9, 3]);
  expect(stepToHotLine([cell(5, 1)], 1, "next")).toBe(5);
  expect(stepToHotLine([], 1, "next")).toBeUndefined();
});

test("a name cannot be an icon or a link", () => {
  expect(plainText("$(bug) [x](command:y) f()")).toBe("$\u200b(bug) [x]\u200b(command:y) f()");
});
