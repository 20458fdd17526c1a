// The Functions panel: a sortable table of the view's rows, with their self and total costs.
import { computed, useSignal } from "@preact/signals";
import { useCallback, useLayoutEffect } from "preact/hooks";
import type { Granularity, Row, SortBy } from "../../protocol";
import { countOf } from "../../shared/format";
import { Failed, focusPanel, Notice, Select, ToolButton } from "../components/controls";
import type { Column } from "../components/columns";
import { type Cursor, Grid, selectedRange } from "../components/grid";
import { fieldNamed } from "../../shared/view-fields";
import { Figures } from "../format/figures";
import { copy } from "../navigation/copy";
import { openFrameMenu } from "../navigation/frame-menu";
import { selectAndJump } from "../navigation/jump";
import { query } from "../requests/host";
import { useQuery } from "../requests/use-query";
import { SearchInput } from "../search/search-input";
import { functionTarget, select, selected } from "../state/selection";
import { basis, changeView, isComparison, opened, search, showError, view } from "../state/state";
import { persistent } from "../state/stored";
import { costColumns, fileColumn, NameCell, timeColumns } from "./columns";
import { PAGE_SIZE, Pages } from "./pages";
import { rowsAsText } from "./rows-as-text";

const NOUNS: Record<Granularity, [string, string]> = {
  filefunctions: ["function", "functions"],
  functions: ["function", "functions"],
  lines: ["line", "lines"],
  files: ["file", "files"],
  addresses: ["address", "addresses"],
};

const BY_SELF: { sort: SortBy; reverse: boolean } = { sort: "self", reverse: false };
const chosenOrder = persistent("order", BY_SELF);

const hasFiles = computed(() => !["files", "functions"].includes(view.value.granularity ?? ""));

/** The chosen order, while the table has its column. */
const order = computed(() => {
  const { sort } = chosenOrder.value;
  const isLacked =
    sort === "file" ? !hasFiles.value : /Before|After/.test(sort) && !isComparison.value;
  return isLacked ? BY_SELF : chosenOrder.value;
});

export function FunctionsPanel() {
  const cursor = useSignal<Cursor | undefined>(undefined);
  const { granularity = "filefunctions" } = view.value;
  const { sort, reverse } = order.value;
  const { value: pages, failure } = useQuery(
    async (signal) => {
      const params = { view: view.value, search: search.value, sort, reverse };
      return new Pages(
        await query("view/top", { ...params, limit: PAGE_SIZE }, signal),
        params,
        signal,
      );
    },
    [basis.value, search.value, order.value],
  );

  useLayoutEffect(() => {
    document.querySelector(".grid")?.scrollTo(0, 0);
    cursor.value = undefined;
  }, [pages]);
  // The table and the selection are looked up separately after a change of the view.
  const hasSelection = selected.value !== undefined;
  useLayoutEffect(() => {
    if (hasSelection && cursor.peek()) return;
    const at = pages?.top.rows.findIndex((row) => row.key === selected.peek()?.box.key) ?? -1;
    cursor.value = at < 0 ? undefined : { at, anchor: at };
  }, [pages, hasSelection]);
  const onRange = useCallback(
    (first: number, end: number) => void pages?.show(first, end).catch(showError),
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
    width: 150,
    grow: 2,
    rank: 0,
    cell: (row) => <NameCell row={row} />,
  };

  return (
    <>
      <div class="bar panel-bar">
        <Select
          label="Rows"
          value={granularity}
          choices={Object.entries(fieldNamed("granularity")?.choices ?? {})}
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
      {opened.value?.comparison && (granularity === "lines" || granularity === "addresses") && (
        <div class="bar muted" role="note">
          These rows pair lines by their number. If the code changed between the runs, read the
          costs in the source.
        </div>
      )}
      {failure && <Failed message={failure.message} />}
      {pages && !rowCount && (
        <Notice
          icon="search"
          title={
            search.value.text
              ? `No ${one} matches the search`
              : pages.top.comparison
                ? `Nothing ${view.value.dropNegative ? "grew" : "changed"}`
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
            ...(pages.top.rows[0]?.time ? timeColumns(figures) : []),
            ...(hasFiles.value ? [fileColumn((row: Row) => row)] : []),
          ]}
          rowCount={rowCount}
          rowAt={pages.rowAt}
          cursor={cursor}
          sort={{ id: sort, descending: (sort === "name" || sort === "file") === reverse }}
          onSort={(id) =>
            (chosenOrder.value = { sort: id as SortBy, reverse: id === sort && !reverse })
          }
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
