import { signal, useSignal } from "@preact/signals";
import { useCallback, useLayoutEffect } from "preact/hooks";
import type { Granularity, Row, SortBy, Top, TopParams } from "../../protocol";
import { countOf } from "../../shared/format";
import { Failed, focusPanel, Notice, Select, ToolButton } from "../components/controls";
import { type Column, type Cursor, Grid, selectedRange } from "../components/grid";
import { GRANULARITIES } from "../filters/fields";
import { Figures } from "../format/figures";
import { copy, openFrameMenu } from "../navigation/frame-menu";
import { query } from "../requests/host";
import { useQuery } from "../requests/use-query";
import { SearchInput } from "../search/search-box";
import { functionTarget, select, selectAndJump, selected } from "../state/selection";
import { basis, changeView, persistent, report, search, view } from "../state/state";
import { costColumns, fileColumn, NameCell, rowsAsText } from "./columns";

const PAGE = 200;
const KEPT_PAGES = 50;
const LARGEST_PAGE = 10_000;

const NOUNS: Record<Granularity, [string, string]> = {
  filefunctions: ["function", "functions"],
  functions: ["function", "functions"],
  lines: ["line", "lines"],
  files: ["file", "files"],
  addresses: ["address", "addresses"],
};

const order = persistent<{ sort: SortBy; reverse: boolean }>("order", {
  sort: "self",
  reverse: false,
});

/** The rows of one table, fetched a page at a time as they come into sight. */
class Pages {
  private readonly pages = signal<ReadonlyMap<number, Row[]>>(new Map());
  private wanted: number[] = [];
  private fetching = false;

  constructor(
    readonly top: Top,
    private readonly params: Omit<TopParams, "profile">,
    private readonly signal: AbortSignal,
  ) {
    this.pages.value = new Map([[0, top.rows]]);
  }

  readonly rowAt = (index: number): Row | undefined =>
    this.pages.value.get(Math.floor(index / PAGE))?.[index % PAGE];

  /** One request at a time, so that a drag of the scroll bar skips the pages that it passes. */
  async show(first: number, end: number): Promise<void> {
    const near = [first, end - 1, end + PAGE / 4, first - PAGE / 4];
    this.wanted = near
      .filter((i) => i >= 0 && i < this.top.rowCount)
      .map((i) => Math.floor(i / PAGE));
    if (this.fetching) return;
    this.fetching = true;
    try {
      for (let page; (page = this.wanted.find((p) => !this.pages.peek().has(p))) !== undefined;) {
        const rows = await this.fetch(page * PAGE, PAGE);
        this.pages.value = new Map([...this.pages.peek()].slice(-KEPT_PAGES)).set(page, rows);
      }
    } finally {
      this.fetching = false;
    }
  }

  async range(first: number, end: number): Promise<Row[]> {
    const parts = [];
    for (let offset = first; offset < end; offset += LARGEST_PAGE) {
      parts.push(await this.fetch(offset, Math.min(end - offset, LARGEST_PAGE)));
    }
    return parts.flat();
  }

  private async fetch(offset: number, limit: number): Promise<Row[]> {
    return (await query("view/top", { ...this.params, offset, limit }, this.signal)).rows;
  }
}

export function FunctionsPanel() {
  const cursor = useSignal<Cursor | undefined>(undefined);
  const { granularity = "filefunctions" } = view.value;
  const { sort, reverse } = order.value;
  const { value: pages, failure } = useQuery(
    async (signal) => {
      const params = { view: view.value, search: search.value, sort, reverse };
      return new Pages(await query("view/top", { ...params, limit: PAGE }, signal), params, signal);
    },
    [basis.value, search.value, order.value],
  );

  useLayoutEffect(() => {
    const at = pages?.top.rows.findIndex((row) => row.key === selected.peek()?.box.key) ?? -1;
    document.querySelector(".grid-body")?.scrollTo(0, 0);
    cursor.value = at < 0 ? undefined : { at, anchor: at };
  }, [pages]);
  const onRange = useCallback(
    (first: number, end: number) => void pages?.show(first, end).catch(report),
    [pages],
  );

  const figures = pages && new Figures(pages.top, view.value);
  const rowCount = pages?.top.rowCount ?? 0;
  const [one, many] = NOUNS[granularity];
  function copyRows(first: number, end: number): void {
    if (!pages || !figures) return;
    copy(
      countOf(end - first, "row"),
      pages.range(first, end).then((rows) => rowsAsText(rows, figures)),
    );
  }
  const name: Column<Row> = {
    id: "name",
    title: granularity === "files" ? "File" : "Function",
    track: "minmax(0, 2fr)",
    cell: (row) => <NameCell row={row} />,
  };
  const hasFiles = granularity !== "files" && granularity !== "functions";

  return (
    <>
      <div class="bar panel-bar">
        <Select
          label="Rows"
          value={granularity}
          choices={Object.entries(GRANULARITIES)}
          onChange={(choice) => changeView({ granularity: choice as Granularity })}
        />
        <SearchInput placeholder={`Search ${many}`} onEnter={focusPanel} />
        <span class="muted grow row-count" role="status">
          {pages && countOf(rowCount, one, many)}
        </span>
        <ToolButton
          icon="copy"
          label="Copy all rows"
          disabled={!rowCount}
          onClick={() => copyRows(0, rowCount)}
        />
      </div>
      {failure && <Failed message={failure.message} />}
      {pages && !rowCount && (
        <Notice
          icon="search"
          title={
            search.value.text
              ? `No ${one} matches the search`
              : pages.top.comparison
                ? "Nothing changed"
                : `There are no ${many}`
          }
        />
      )}
      {pages && figures && rowCount > 0 && (
        <Grid
          name="Functions"
          columns={[
            name,
            ...costColumns(["self", "total"], figures, (row: Row) => row),
            ...(hasFiles ? [fileColumn((row: Row) => row, pages.top.comparison ? 1100 : 700)] : []),
          ]}
          rowCount={rowCount}
          rowAt={pages.rowAt}
          cursor={cursor}
          sort={{ id: sort, descending: (sort === "name" || sort === "file") === reverse }}
          onSort={(id) => (order.value = { sort: id as SortBy, reverse: id === sort && !reverse })}
          onRange={onRange}
          onSelect={(row) => void select(functionTarget(row.key))}
          onOpen={(row) => selectAndJump(functionTarget(row.key))}
          onCopy={copyRows}
          onMenu={(row, at) => {
            const run = () => cursor.value && copyRows(...selectedRange(cursor.value));
            openFrameMenu(row, functionTarget(row.key), at, [
              { label: "Copy selected rows", keys: "Ctrl+C", run },
            ]);
          }}
        />
      )}
    </>
  );
}
