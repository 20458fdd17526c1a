import type { Cell } from "../../protocol";

export type CellStyle = "column" | "endOfLine";

/** Plain spaces collapse in a decoration. */
const SPACE = "\u00a0";
/** Room for `99.9%`, so that the code does not move sideways from one zoom to the next. */
const LEAST_WIDTH = 5;
/** The heat of a line with at least 1% of what is in view. */
const HOT = 2;

/** In characters, with a space on each side. */
export function columnWidth(cells: readonly Cell[]): number {
  return cells.reduce((width, cell) => Math.max(width, cell.text.length), LEAST_WIDTH) + 2;
}

/** A cell's text, aligned to the right of a column `width` wide. */
export function padded(text: string, width: number): string {
  return `${text} `.padStart(width).replaceAll(" ", SPACE);
}

export function isHot(cell: Cell): boolean {
  return Math.abs(cell.heat) >= HOT;
}

/** The id of a cell's background colour. */
export function heatColor({ heat, stale }: Cell): string {
  if (stale) return "emberline.staleBackground";
  return heat < 0 ? `emberline.fall${-heat}` : `emberline.heat${heat}`;
}

/** The hot line after or before `line`, going round. In a file with none, any line with a cost. */
export function stepToHotLine(
  cells: readonly Cell[],
  line: number,
  direction: "next" | "previous",
): number | undefined {
  const lines = (cells.some(isHot) ? cells.filter(isHot) : cells).map((cell) => cell.line);
  return direction === "next"
    ? (lines.find((other) => other > line) ?? lines[0])
    : (lines.findLast((other) => other < line) ?? lines.at(-1));
}
