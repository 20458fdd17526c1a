// The text and colours of the cost column. A cell is the figure for one line. Its `heat` runs from 1
// to 5 with the line's share of the cost, and is negative where a comparison shows a decrease.
import type { Cell } from "../../protocol";

export type CellStyle = "column" | "endOfLine";

/** A no-break space. Ordinary spaces collapse in a decoration. */
const SPACE = "\u00a0";
/** The column always has room for `99.9%`, so the code does not shift when the figures change. */
const MIN_WIDTH = 5;
/** A line is hot from this heat on, which means at least 1% of the cost in view. */
const HOT = 2;

/** Returns the width in characters, including a space on each side. */
export function columnWidth(cells: readonly Cell[]): number {
  return cells.reduce((width, cell) => Math.max(width, cell.text.length), MIN_WIDTH) + 2;
}

/** Aligns a cell's text to the right of a column that is `width` characters wide. */
export function padded(text: string, width: number): string {
  return `${text} `.padStart(width).replaceAll(" ", SPACE);
}

/** In a comparison, such a figure is drawn grey. */
export function mayBeNoise({ verdict = "changed" }: Cell): boolean {
  return verdict !== "changed";
}

export function isHot(cell: Cell): boolean {
  return Math.abs(cell.heat) >= HOT && !mayBeNoise(cell);
}

/** Returns the id of the theme colour for a cell's background. */
export function heatColor(cell: Cell): string {
  const { heat, stale } = cell;
  if (stale || mayBeNoise(cell)) return "emberline.staleBackground";
  return heat < 0 ? `emberline.fall${-heat}` : `emberline.heat${heat}`;
}

/**
 * Returns the next or previous hot line, wrapping around at the ends of the file. If no line is hot,
 * every line with a cost counts. `cells` must be sorted by line.
 */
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
