import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { consume, Icon } from "./controls";
import { isMenuKey } from "./events";
import type { Point } from "./events";
import { ScrollScale } from "./scroll";

export interface Column<Row> {
  id: string;
  title: string;
  /** The column's width, as a CSS grid track such as `minmax(0, 1fr)`. */
  track: string;
  numeric?: boolean;
  /** The column is hidden while the grid is narrower than this many pixels. */
  minGridWidth?: number;
  cell: (row: Row) => ComponentChildren;
}

/** The selected rows run from index `anchor` to index `at`, inclusive. Row `at` has the focus. */
export interface Cursor {
  anchor: number;
  at: number;
}

interface GridProps<Row> {
  name: string;
  columns: Column<Row>[];
  rowCount: number;
  /** Returns undefined for a row that has not been fetched yet, which is drawn empty. */
  rowAt: (index: number) => Row | undefined;
  cursor: Signal<Cursor | undefined>;
  /** If given, the grid is a tree. `expanded` is undefined for a row without children. */
  levelOf?: (row: Row) => { level: number; expanded?: boolean };
  sort?: { id: string; descending: boolean };
  onSort?: (id: string) => void;
  /** Called when the visible rows change. `end` is exclusive, here and in `onCopy`. */
  onRange?: (first: number, end: number) => void;
  /** Called when a key or a right click moves the cursor to a row. */
  onSelect: (row: Row) => void;
  /** Called for a click or Enter. */
  onOpen: (row: Row) => void;
  onMenu: (row: Row, at: Point) => void;
  onCopy: (first: number, end: number) => void;
  /** Called for keys that the grid does not handle. Returns whether it handled the key. */
  onKey?: (key: string, row: Row) => boolean;
}

const ROW_HEIGHT = 22;

/** Returns the index of the first selected row, and the index after the last. */
export function selectedRange({ anchor, at }: Cursor): [number, number] {
  return [Math.min(anchor, at), Math.max(anchor, at) + 1];
}

/** A virtualized table or tree: only the visible rows have DOM elements, however many there are. */
export function Grid<Row>(props: GridProps<Row>) {
  const { rowCount, rowAt, cursor, levelOf, sort } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const size = useSignal({ width: innerWidth, height: 0 });
  const scrolled = useSignal(0);

  const { width, height } = size.value;
  const scale = new ScrollScale(rowCount * ROW_HEIGHT, height);
  const top = scale.toContent(Math.min(scrolled.value, Math.max(scale.height - height, 0)));
  const first = Math.floor(top / ROW_HEIGHT);
  const end = Math.min(Math.ceil((top + height) / ROW_HEIGHT), rowCount);
  const indices = Array.from({ length: Math.max(end - first, 0) }, (_, i) => first + i);
  const columns = props.columns.filter(({ minGridWidth = 0 }) => width >= minGridWidth);
  const [from, to] = cursor.value ? selectedRange(cursor.value) : [0, 0];
  const levels = indices
    .map((index) => rowAt(index))
    .map((row) => (row && levelOf?.(row).level) ?? 1);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const measure = () =>
      (size.value = { width: element.clientWidth, height: element.clientHeight });
    const resizing = new ResizeObserver(measure);
    resizing.observe(element);
    measure();
    return () => resizing.disconnect();
  }, []);
  useLayoutEffect(() => props.onRange?.(first, end), [first, end, props.onRange]);
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || !cursor.value || !height) return;
    element.scrollTop = scale.revealing(
      element.scrollTop,
      cursor.value.at * ROW_HEIGHT,
      ROW_HEIGHT,
    );
    scrolled.value = element.scrollTop;
  }, [cursor.value, height > 0]);

  function moveTo(index: number, extend: boolean): Row | undefined {
    const at = Math.min(Math.max(index, 0), rowCount - 1);
    cursor.value = { at, anchor: extend ? (cursor.value?.anchor ?? at) : at };
    return rowAt(at);
  }

  /** Returns whether the key was handled. */
  function handleKey(event: KeyboardEvent): boolean {
    const at = cursor.value?.at ?? -1;
    const row = rowAt(at);
    if (event.ctrlKey || event.metaKey) {
      if (event.key === "a") cursor.value = { anchor: rowCount - 1, at: 0 };
      else if (event.key === "c" && to > from) props.onCopy(from, to);
      else return false;
      return true;
    }
    const page = Math.max(Math.floor(height / ROW_HEIGHT) - 1, 1);
    const moves = {
      ArrowDown: at + 1,
      ArrowUp: at - 1,
      PageDown: at + page,
      PageUp: at - page,
      Home: 0,
      End: rowCount,
    };
    if (event.key in moves) {
      const reached = moveTo(moves[event.key as keyof typeof moves], event.shiftKey);
      if (reached) props.onSelect(reached);
    } else if (row && event.key === "Enter") {
      props.onOpen(row);
    } else if (row && isMenuKey(event)) {
      const { left = 0, bottom = 0 } =
        document.getElementById(`row-${at}`)?.getBoundingClientRect() ?? {};
      props.onMenu(row, { x: left + 40, y: bottom });
    } else {
      return row !== undefined && (props.onKey?.(event.key, row) ?? false);
    }
    return true;
  }

  const tracks = { gridTemplateColumns: columns.map(({ track }) => track).join(" ") };
  // Indentation starts at the shallowest visible row, and the style sheet narrows it when many
  // levels are visible. Otherwise the rows of a deep tree would be pushed out of the grid.
  const shallowest = Math.min(...levels);
  const indents = { "--shallowest": shallowest, "--levels": Math.max(...levels) - shallowest + 1 };
  return (
    <div
      class="grid"
      role={levelOf ? "treegrid" : "grid"}
      aria-label={props.name}
      aria-rowcount={rowCount + 1}
      aria-multiselectable="true"
      aria-activedescendant={cursor.value && `row-${cursor.value.at}`}
      tabIndex={0}
      data-primary
      onKeyDown={(event) => {
        if (event.target === event.currentTarget && rowCount && !event.altKey && handleKey(event))
          consume(event);
      }}
    >
      <div
        class="grid-header"
        role="row"
        aria-rowindex={1}
        style={{ ...tracks, width: `${width}px` }}
      >
        {columns.map(({ id, title, numeric }) => (
          <div
            role="columnheader"
            class={numeric ? "numeric" : ""}
            aria-sort={sort?.id === id ? (sort.descending ? "descending" : "ascending") : undefined}
          >
            <button disabled={!props.onSort} onClick={() => props.onSort?.(id)}>
              <span class="ellipsis">{title}</span>
              {sort?.id === id && (
                <Icon name={sort.descending ? "arrow-small-down" : "arrow-small-up"} />
              )}
            </button>
          </div>
        ))}
      </div>
      <div
        class="grid-body"
        role="rowgroup"
        ref={scroller}
        onScroll={(event) => (scrolled.value = event.currentTarget.scrollTop)}
      >
        <div style={{ height: `${scale.height}px` }}>
          <div class="grid-window" style={{ ...indents, maxHeight: `${height}px` }}>
            {indices.map((index) => {
              const row = rowAt(index);
              const place = row && levelOf?.(row);
              const shift = index === first ? first * ROW_HEIGHT - top : 0;
              return (
                <div
                  key={index}
                  id={`row-${index}`}
                  role="row"
                  class={index === cursor.value?.at ? "focused" : ""}
                  aria-rowindex={index + 2}
                  aria-selected={from <= index && index < to}
                  aria-level={place?.level}
                  aria-expanded={place?.expanded}
                  style={{ ...tracks, marginTop: `${shift}px`, "--level": place?.level }}
                  onClick={(event) => {
                    if (moveTo(index, event.shiftKey) && row && !event.shiftKey) props.onOpen(row);
                  }}
                  onContextMenu={(event) => {
                    consume(event);
                    if (!row) return;
                    if (index < from || index >= to) moveTo(index, false);
                    props.onSelect(row);
                    props.onMenu(row, { x: event.clientX, y: event.clientY });
                  }}
                >
                  {columns.map(({ numeric, cell }) => (
                    <div role="gridcell" class={numeric ? "numeric" : ""}>
                      {row && cell(row)}
                    </div>
                  ))}
                </div>
              );
            })}
          </div>
        </div>
      </div>
    </div>
  );
}
