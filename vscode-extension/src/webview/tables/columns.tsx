// The columns that the functions table and the call tree share.
import type { Judgement, Row, SelfTotal } from "../../protocol";
import { baseName, formatDuration, formatLocation } from "../../shared/format";
import type { Column } from "../components/columns";
import { type Figures, mayBeNoise, VERDICTS } from "../format/figures";
import { placeName, splitName } from "../format/names";

/** Shows a cost and its percentage, over a bar whose length is that percentage. */
export function CostCell(props: { value: number; figures: Figures; judged?: Judgement }) {
  const { value, figures, judged } = props;
  // The total is 0 if it is a mean that rounds to 0, and nothing is a percentage of that.
  const { total } = figures.summary;
  const share = total && Math.min(Math.abs(value) / total, 1);
  return (
    <span
      class={`cost ${figures.summary.comparison ? "signed" : ""} ${figures.trend(value, judged)} ${value ? "" : "muted"}`}
      title={figures.verdict(judged)}
      style={{ "--share": share }}
    >
      <span>{figures.cost(value)}</span>{" "}
      <span class="share">{share ? figures.share(value) : ""}</span>
    </span>
  );
}

/** Says in words what the colour of the cost before it shows. */
function verdictColumn<Item>(
  of: keyof SelfTotal,
  figures: Figures,
  rowOf: (item: Item) => Row | undefined,
): Column<Item> {
  return {
    id: "verdict",
    title: of === "self" ? "Self verdict" : "Total verdict",
    width: 124,
    isSortable: false,
    rank: 1.5,
    cell(item) {
      const row = rowOf(item);
      const judged = row?.judged?.[of];
      if (!judged || !(row.before?.[of] || row.after?.[of])) return null;
      return (
        <span class={mayBeNoise(judged) ? "muted" : ""} title={figures.verdict(judged)}>
          {VERDICTS[judged.verdict]}
        </span>
      );
    },
  };
}

/**
 * Returns a column for each cost in `order`, preceded in a comparison by its before and after
 * columns. The narrowest grid shows only the first cost. `rowOf` returns undefined for an item
 * without costs.
 */
export function costColumns<Item>(
  order: (keyof SelfTotal)[],
  figures: Figures,
  rowOf: (item: Item) => Row | undefined,
): Column<Item>[] {
  const { comparison, whole } = figures.summary;
  return order.flatMap((of, index) => {
    const title = of === "self" ? "Self" : "Total";
    const sides = (["Before", "After"] as const).map((side) => ({
      id: of + side,
      title: `${title} ${side.toLowerCase()}`,
      width: 116,
      numeric: true,
      rank: 2 + index,
      cell(item: Item) {
        const costs = rowOf(item)?.[side === "Before" ? "before" : "after"];
        return costs && <span class={costs[of] ? "" : "muted"}>{figures.amount(costs[of])}</span>;
      },
    }));
    const cost = {
      id: of,
      title: comparison ? `${title} change` : title,
      width: comparison ? 132 : 116,
      numeric: true,
      rank: index,
      cell(item: Item) {
        const row = rowOf(item);
        return row && <CostCell value={row[of]} figures={figures} judged={row.judged?.[of]} />;
      },
    };
    const verdicts = index === 0 && whole ? [verdictColumn(of, figures, rowOf)] : [];
    return comparison ? [...sides, cost, ...verdicts] : [cost];
  });
}

/**
 * Returns the columns that split a row's total into running and waiting. One that would repeat the
 * total is left out.
 */
export function timeColumns({ summary }: Figures): Column<Row>[] {
  const repeated =
    summary.metric === "off_cpu" ? "waiting" : summary.metric.startsWith("wall") ? "" : "running";
  return (["running", "waiting"] as const)
    .filter((id) => id !== repeated)
    .map((id) => ({
      id,
      title: id === "running" ? "Running" : "Waiting",
      width: 76,
      numeric: true,
      isSortable: false,
      rank: 2,
      cell: ({ time }) =>
        time && <span class={time[id] ? "" : "muted"}>{formatDuration(time[id])}</span>,
    }));
}

export function fileColumn<Item>(rowOf: (item: Item) => Row | undefined): Column<Item> {
  return {
    id: "file",
    title: "File",
    width: 200,
    grow: 1,
    rank: 4,
    cell(item) {
      const row = rowOf(item);
      const text = row && formatLocation(row);
      return (
        <span class="path muted" title={text}>
          <bdi>{text}</bdi>
        </span>
      );
    },
  };
}

/**
 * Shows a row's name. If it does not fit, the qualifier is cut before the function's own name is.
 */
export function NameCell({ row }: { row: Row }) {
  const name = placeName(row);
  const folder = name.length - baseName(name).length;
  const isFile = row.name === row.file;
  const [qualifier, own] = isFile ? [name.slice(0, folder), name.slice(folder)] : splitName(name);
  return (
    <span class="name" title={name}>
      <span class="path muted">
        <bdi>{qualifier}</bdi>
      </span>
      <span class="ellipsis name-own">{own}</span>
      {row.inlined !== "never" && !isFile && (
        <span class="ellipsis name-remark muted">
          {row.inlined === "always" ? "(inlined)" : "(partly inlined)"}
        </span>
      )}
    </span>
  );
}
