// The columns that the table of functions and the call tree share.
import type { Row, SelfTotal } from "../../protocol";
import { baseName, formatLocation, formatPercent } from "../../shared/format";
import type { Column } from "../components/grid";
import { placeName, splitName } from "../flame/label";
import type { Figures } from "../format/figures";

/** A cost and its share, over a bar as long as the share. */
export function CostCell({ value, figures }: { value: number; figures: Figures }) {
  const share = Math.min(Math.abs(value) / (figures.summary.total || 1), 1);
  return (
    <span
      class={`cost ${figures.trend(value)} ${value ? "" : "muted"}`}
      style={{ "--share": share }}
    >
      <span>{figures.cost(value)}</span>{" "}
      <span class="share">{value ? figures.share(value) : ""}</span>
    </span>
  );
}

/** `rowOf` gives nothing for a line of the grid that has no costs. */
export function costColumns<Line>(
  order: (keyof SelfTotal)[],
  figures: Figures,
  rowOf: (line: Line) => Row | undefined,
): Column<Line>[] {
  const { comparison } = figures.summary;
  return order.flatMap((of, rank) => {
    const title = of === "self" ? "Self" : "Total";
    const sides = (["Before", "After"] as const).map((side) => ({
      id: of + side,
      title: `${title} ${side.toLowerCase()}`,
      track: "minmax(64px, 88px)",
      numeric: true,
      needs: rank ? 900 : 0,
      cell(line: Line) {
        const costs = rowOf(line)?.[side === "Before" ? "before" : "after"];
        return costs && <span class={costs[of] ? "" : "muted"}>{figures.amount(costs[of])}</span>;
      },
    }));
    const cost = {
      id: of,
      title: comparison ? `${title} change` : title,
      track: comparison ? "136px" : "120px",
      numeric: true,
      needs: comparison && rank ? 700 : 0,
      cell(line: Line) {
        const row = rowOf(line);
        return row && <CostCell value={row[of]} figures={figures} />;
      },
    };
    return comparison ? [...sides, cost] : [cost];
  });
}

export function fileColumn<Line>(
  rowOf: (line: Line) => Row | undefined,
  needs: number,
): Column<Line> {
  return {
    id: "file",
    title: "File",
    track: "minmax(0, 1fr)",
    needs,
    cell(line) {
      const row = rowOf(line);
      const text = row && formatLocation(row);
      return (
        <span class="path muted" title={text}>
          <bdi>{text}</bdi>
        </span>
      );
    },
  };
}

/** Where room is short, the start of a name goes before the function's own name does. */
export function NameCell({ row }: { row: Row }) {
  const name = placeName(row);
  const folder = name.length - baseName(name).length;
  const [qualifier, own] =
    row.name === row.file ? [name.slice(0, folder), name.slice(folder)] : splitName(name);
  return (
    <span class="name" title={name}>
      <span class="path muted">
        <bdi>{qualifier}</bdi>
      </span>
      <span class="ellipsis name-own">{own}</span>
      {row.inlined !== "never" && (
        <span class="ellipsis name-remark muted">
          {row.inlined === "always" ? "(inlined)" : "(partly inlined)"}
        </span>
      )}
    </span>
  );
}

/** Rows as tab-separated text with a header, and plain numbers that a spreadsheet can add up. */
export function rowsAsText(
  rows: Row[],
  { summary }: Figures,
  indent?: (index: number) => number,
): string {
  const { unit, scale, total, comparison } = summary;
  const sides = comparison ? (["before", "after"] as const) : [];
  const costs = ["self", "total"] as const;
  // A name must neither split its cell nor run as a formula.
  const text = (cell: string) => cell.replace(/[\t\r\n]/g, " ").replace(/^[=+@"-]/, "'$&");
  const header = costs.flatMap((of) => [
    `${of} (${unit})`,
    `${of} %`,
    ...sides.map((s) => `${of} ${s}`),
  ]);
  const lines = rows.map((row, index) => [
    "  ".repeat(indent?.(index) ?? 0) + text(placeName(row)),
    text(formatLocation(row)),
    ...costs.flatMap((of) => [
      row[of] / scale,
      formatPercent(row[of], total),
      ...sides.map((side) => (row[side]?.[of] ?? 0) / scale),
    ]),
  ]);
  return [["name", "file", ...header.map(text)], ...lines]
    .map((cells) => cells.join("\t"))
    .join("\n");
}
