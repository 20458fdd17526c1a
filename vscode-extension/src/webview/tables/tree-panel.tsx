// The Call Tree panel: the view's call tree as an expandable table, top-down or bottom-up.
import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { countOf } from "../../shared/format";
import { Failed, focusPanel, Icon, Notice, ToolButton } from "../components/controls";
import type { Column } from "../components/columns";
import { type Cursor, Grid, selectedRange } from "../components/grid";
import { copy } from "../navigation/copy";
import { openFrameMenu } from "../navigation/frame-menu";
import { selectAndJump } from "../navigation/jump";
import { query } from "../requests/host";
import { useQuery } from "../requests/use-query";
import { Finder } from "../search/finder";
import { select, selected } from "../state/selection";
import { basis, changeView, showError, view } from "../state/state";
import { figures as currentFigures } from "../state/summary";
import { CallTree, type TreeItem, type TreeNode } from "./call-tree";
import { costColumns, fileColumn, NameCell } from "./columns";
import { rowsAsText } from "./rows-as-text";

const rowOf = ({ node, more }: TreeItem) => (more ? undefined : node.row);

export function TreePanel() {
  const cursor = useSignal<Cursor | undefined>(undefined);
  const invert = view.value.invert === true;
  const { value: tree, failure } = useQuery(
    async (signal) => {
      const current = view.value;
      const next = new CallTree(
        await query("view/box", { view: current }, signal),
        current,
        signal,
      );
      await next.restore();
      return next;
    },
    [basis.value],
  );
  const items = tree?.items.value ?? [];
  const figures = currentFigures.value;
  const choice = selected.value;

  function moveTo(node: TreeNode): void {
    const at = tree?.items.peek().findIndex((item) => item.node === node && !item.more) ?? -1;
    if (at !== cursor.value?.at) cursor.value = at < 0 ? undefined : { at, anchor: at };
  }
  function goTo(node: TreeNode): void {
    moveTo(node);
    if (tree) void select(tree.targetOf(node));
  }
  // Follows a selection that was made elsewhere: in another panel, or by the search.
  useLayoutEffect(() => {
    if (choice?.pivot === undefined && choice?.invert === !!tree?.view.invert) {
      tree?.reveal(choice.path).then(moveTo, showError);
    } else {
      cursor.value = undefined;
    }
  }, [tree, choice]);

  function setExpanded(node: TreeNode, expanded: boolean): void {
    tree?.setExpanded(node, expanded).then(() => goTo(node), showError);
  }
  /** There is no path below a leaf, so from there the whole tree's hot path is expanded. */
  function expandHotPath(from?: TreeNode): void {
    tree?.expandHotPath(from?.row.hasChildren ? from : undefined).then(goTo, showError);
    focusPanel();
  }
  /** The selection moves to its outermost caller, which is the row that stays in sight. */
  function collapseAll(): void {
    let node = items[cursor.value?.at ?? -1]?.node;
    while (node && node.row.depth > 1) node = node.parent;
    tree?.collapseAll();
    if (node) goTo(node);
  }
  function copyRows(first: number, end: number): void {
    const rows = items.slice(first, end).flatMap((item) => rowOf(item) ?? []);
    const top = rows.reduce((least, row) => Math.min(least, row.depth), Infinity);
    if (figures)
      copy(
        countOf(rows.length, "row"),
        rowsAsText(rows, figures, (i) => (rows[i]?.depth ?? top) - top),
      );
  }
  function onKey(key: string, { node, more }: TreeItem): boolean {
    if (key === "ArrowLeft" && node.expanded && !more) setExpanded(node, false);
    else if (key === "ArrowLeft" && (more || node.row.depth > 1))
      goTo(more ? node : (node.parent ?? node));
    else if (key === "ArrowRight" && node.expanded && node.children[0]) goTo(node.children[0]);
    else if (key === "ArrowRight") setExpanded(node, true);
    else if (key === " ") setExpanded(node, !node.expanded);
    else if (key === "h") expandHotPath(node);
    else return false;
    return true;
  }

  const name: Column<TreeItem> = {
    id: "name",
    title: invert ? "Function, and its callers" : "Function, and its callees",
    width: 240,
    grow: 3,
    rank: 0,
    cell: ({ node, more }) => (
      <span class="tree-cell">
        <span
          class="twistie"
          onClick={(event) => {
            if (more) return;
            event.stopPropagation();
            setExpanded(node, !node.expanded);
          }}
        >
          {!more && node.row.hasChildren && (
            <Icon name={node.expanded ? "chevron-down" : "chevron-right"} />
          )}
        </span>
        {more ? (
          <span class="link">{countOf(more, "more", "more")}…</span>
        ) : (
          <NameCell row={node.row} />
        )}
      </span>
    ),
  };

  return (
    <>
      <div class="bar panel-bar">
        <ToolButton
          label="Top-down"
          pressed={!invert}
          onClick={() => changeView({ invert: false })}
        >
          Top-down
        </ToolButton>
        <ToolButton label="Bottom-up" pressed={invert} onClick={() => changeView({ invert: true })}>
          Bottom-up
        </ToolButton>
        <span class="grow" />
        <Finder
          onMatch={({ depth, start }) =>
            void select({ view: view.value, selection: { at: { depth, offset: start } } })
          }
        />
        <ToolButton
          icon="flame"
          label="Expand the hot path"
          keys="H"
          onClick={() => expandHotPath(items[cursor.value?.at ?? -1]?.node)}
        >
          Hot path
        </ToolButton>
        <ToolButton icon="collapse-all" label="Collapse all" onClick={collapseAll} />
      </div>
      {failure && <Failed message={failure.message} />}
      {tree && !items.length && <Notice icon="filter" title="The filters leave no frames" />}
      {tree && figures && items.length > 0 && (
        <Grid
          // The other direction is another table, which starts at its top.
          key={String(tree.view.invert)}
          name="Call tree"
          columns={[
            name,
            // In a bottom-up tree, a node's total is the part of the top-level function's self cost
            // that came through that caller. It is the only cost, and is titled "Self".
            ...costColumns(tree.view.invert ? ["total"] : ["total", "self"], figures, rowOf).map(
              (column) =>
                tree.view.invert
                  ? { ...column, title: column.title.replace("Total", "Self") }
                  : column,
            ),
            fileColumn(rowOf),
          ]}
          rowCount={items.length}
          rowAt={(index) => items[index]}
          cursor={cursor}
          levelOf={({ node, more }) => ({
            level: node.row.depth + (more ? 1 : 0),
            expanded: !more && node.row.hasChildren ? node.expanded : undefined,
          })}
          onSelect={({ node, more }) => {
            if (!more) void select(tree.targetOf(node));
          }}
          onOpen={({ node, more }) =>
            more ? void tree.showMore(node).catch(showError) : selectAndJump(tree.targetOf(node))
          }
          onKey={onKey}
          onCopy={copyRows}
          onMenu={({ node, more }, at) => {
            if (more) return;
            openFrameMenu(node.row, tree.targetOf(node), at, [
              { label: "Expand the hot path", keys: "H", run: () => expandHotPath(node) },
              {
                label: "Copy selected rows",
                keys: "Ctrl+C",
                run: () => cursor.value && copyRows(...selectedRange(cursor.value)),
              },
            ]);
          }}
        />
      )}
    </>
  );
}
