import type { Row } from "../../protocol";
import { formatLocation, formatPercent } from "../../shared/format";
import { type Figures, VERDICTS } from "../format/figures";
import { placeName } from "../format/names";

/**
 * Formats rows as tab-separated text with a header, for pasting into a spreadsheet. Costs are plain
 * numbers in the metric's unit. `indent` gives the nesting level of the row at an index.
 */
export function rowsAsText(
  rows: Row[],
  { summary }: Figures,
  indent?: (index: number) => number,
): string {
  const { unit, scale, total, comparison, whole } = summary;
  const sides = comparison ? (["before", "after"] as const) : [];
  const costs = ["self", "total"] as const;
  // A name must not split its cell, and a spreadsheet must not evaluate it as a formula.
  const text = (cell: string) => cell.replace(/[\t\r\n]/g, " ").replace(/^[=+@"-]/, "'$&");
  const header = costs.flatMap((of) => [
    `${of} (${unit})`,
    `${of} %`,
    ...sides.map((s) => `${of} ${s}`),
  ]);
  const parts = rows[0]?.time ? (["running", "waiting"] as const) : [];
  header.push(...parts.map((part) => `${part} (nanoseconds)`));
  const judged = whole ? costs : [];
  header.push(...judged.map((of) => `${of} verdict`));
  const lines = rows.map((row, index) => [
    "  ".repeat(indent?.(index) ?? 0) + text(placeName(row)),
    text(formatLocation(row)),
    ...costs.flatMap((of) => [
      row[of] / scale,
      formatPercent(row[of], total),
      ...sides.map((side) => (row[side]?.[of] ?? 0) / scale),
    ]),
    ...parts.map((part) => row.time?.[part] ?? 0),
    ...judged.map((of) => (row.judged ? VERDICTS[row.judged[of].verdict] : "")),
  ]);
  return [["name", "file", ...header.map(text)], ...lines]
    .map((cells) => cells.join("\t"))
    .join("\n");
}
