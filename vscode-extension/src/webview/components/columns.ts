// The columns of a grid, and which of them a narrow grid shows.
import type { ComponentChildren } from "preact";

export interface Column<Row> {
  id: string;
  title: string;
  /** In pixels. For a column that grows, it is the least width that is still legible. */
  width: number;
  /** The column's part of the spare width, as in CSS's `fr`. */
  grow?: number;
  numeric?: boolean;
  /** In a grid that can be sorted, a column can be unless this is false. */
  isSortable?: boolean;
  /** A narrow grid leaves out the columns with the highest rank first, but never those of rank 0. */
  rank: number;
  cell: (row: Row) => ComponentChildren;
}

/** The first column, which holds the names, keeps at least this share of a grid's width. */
const NAME_SHARE = 0.35;

/**
 * Returns the columns that fit in `width` pixels, in their order. Columns of one rank are shown or
 * left out together. The column `sortedBy` is always shown, because it explains the order of rows.
 */
export function fittingColumns<Row>(
  columns: Column<Row>[],
  width: number,
  sortedBy?: string,
): Column<Row>[] {
  const upTo = (highest: number) =>
    columns.filter(({ id, rank }) => rank <= highest || id === sortedBy);
  const needs = (shown: Column<Row>[]) =>
    shown.reduce((sum, column, i) => sum + Math.max(column.width, i ? 0 : NAME_SHARE * width), 0);
  const fitting = columns.map(({ rank }) => rank).filter((rank) => needs(upTo(rank)) <= width);
  return upTo(Math.max(0, ...fitting));
}

/** Returns the value of `grid-template-columns`. */
export function tracksOf<Row>(columns: Column<Row>[]): string {
  return columns.map(({ width, grow }) => (grow ? `minmax(0, ${grow}fr)` : `${width}px`)).join(" ");
}
