import { type Signal, useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Column, fittingColumns, tracksOf } from "./columns";
import { consume, Icon } from "./controls";
import { isMenuKey, type Point } from "./events";
import { ScrollScale } from "./scroll";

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
  /** Called when the cursor moves to a row without opening it, once that row has been fetched. */
  onSelect: (row: Row) => void;
  /** Called for a click or Enter. */
  onOpen: (row: Row) => void;
  onMenu: (row: Row, at: Point) => void;
  onCopy: (first: number, end: number) => void;
  /** Called for keys that the grid does not handle. Returns whether it handled the key. */
  onKey?: (key: string, row: Row) => boolean;
}

const ROW_HEIGHT = 22;
const HEADER_HEIGHT = 25;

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
  /** What to do with the cursor's row, which has not been fetched yet, once it arrives. */
  const waiting = useRef<{ cursor: Cursor; use: (row: Row) => void } | undefined>(undefined);

  const { width, height } = size.value;
  const scale = new ScrollScale(rowCount * ROW_HEIGHT, height);
  const top = scale.toContent(Math.min(scrolled.value, Math.max(scale.height - height, 0)));
  const first = Math.floor(top / ROW_HEIGHT);
  const end = Math.min(Math.ceil((top + height) / ROW_HEIGHT), rowCount);
  const indices = Array.from({ length: Math.max(end - first, 0) }, (_, i) => first + i);
  const columns = fittingColumns(props.columns, width, sort?.id);
  const focused = cursor.value?.at ?? -1;
  const [from, to] = cursor.value ? selectedRange(cursor.value) : [0, 0];
  const levels = indices
    .map((index) => rowAt(index))
    .map((row) => (row && levelOf?.(row).level) ?? 1);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const measure = () =>
      (size.value = {
        width: element.clientWidth,
        height: Math.max(element.clientHeight - HEADER_HEIGHT, 0),
      });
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

  useLayoutEffect(() => {
    const [wanted, row] = [waiting.current, rowAt(focused)];
    if (!wanted || row === undefined) return;
    waiting.current = undefined;
    if (wanted.cursor === cursor.value) wanted.use(row);
  });

  function cursorAt(index: number, extend: boolean): Cursor {
    const clamped = Math.min(Math.max(index, 0), rowCount - 1);
    return { at: clamped, anchor: extend ? (cursor.peek()?.anchor ?? clamped) : clamped };
  }

  /** Moves the cursor, and calls `use` with its row as soon as that row is known. */
  function moveTo(next: Cursor, use: (row: Row) => void): void {
    const row = rowAt(next.at);
    waiting.current = row === undefined ? { cursor: next, use } : undefined;
    cursor.value = next;
    if (row !== undefined) use(row);
  }

  /** Returns whether the key was handled. */
  function handleKey(event: KeyboardEvent): boolean {
    const at = cursor.peek()?.at ?? -1;
    const row = rowAt(at);
    if (event.ctrlKey || event.metaKey) {
      if (event.key === "a") moveTo({ anchor: rowCount - 1, at: 0 }, props.onSelect);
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
      moveTo(cursorAt(moves[event.key as keyof typeof moves], event.shiftKey), props.onSelect);
    } else if (cursor.value && event.key === "Enter") {
      moveTo({ ...cursor.value }, props.onOpen);
    } else if (row && isMenuKey(event)) {
      const { left = 0, bottom = 0 } =
        document.getElementById(`row-${at}`)?.getBoundingClientRect() ?? {};
      props.onMenu(row, { x: left + 40, y: bottom });
    } else {
      return row !== undefined && (props.onKey?.(event.key, row) ?? false);
    }
    return true;
  }

  const tracks = { gridTemplateColumns: tracksOf(columns) };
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
      aria-activedescendant={indices.includes(focused) ? `row-${focused}` : undefined}
      tabIndex={0}
      data-primary
      ref={scroller}
      onScroll={(event) => (scrolled.value = event.currentTarget.scrollTop)}
      onKeyDown={(event) => {
        // On a heading, these two keys sort. The others move the focus to the rows.
        if (event.target !== event.currentTarget && ["Enter", " "].includes(event.key)) return;
        if (!rowCount || event.altKey || !handleKey(event)) return;
        consume(event);
        if (!isMenuKey(event)) event.currentTarget.focus({ preventScroll: true });
      }}
    >
      <div
        class="grid-header"
        role="row"
        aria-rowindex={1}
        style={{ ...tracks, height: `${HEADER_HEIGHT}px` }}
      >
        {columns.map(({ id, title, numeric, isSortable = true }) => (
          <div
            role="columnheader"
            class={numeric ? "numeric" : ""}
            aria-sort={sort?.id === id ? (sort.descending ? "descending" : "ascending") : undefined}
          >
            {props.onSort && isSortable ? (
              <button onClick={() => props.onSort?.(id)}>
                <span class="ellipsis">{title}</span>
                {sort?.id === id && (
                  <Icon name={sort.descending ? "arrow-small-down" : "arrow-small-up"} />
                )}
              </button>
            ) : (
              <div>
                <span class="ellipsis">{title}</span>
              </div>
            )}
          </div>
        ))}
      </div>
      <div class="grid-body" role="rowgroup" style={{ height: `${scale.height}px` }}>
        <div
          class="grid-window"
          style={{ ...indents, top: `${HEADER_HEIGHT}px`, maxHeight: `${height}px` }}
        >
          {indices.map((index) => {
            const row = rowAt(index);
            const place = row && levelOf?.(row);
            const shift = index === first ? first * ROW_HEIGHT - top : 0;
            return (
              <div
                key={index}
                id={`row-${index}`}
                role="row"
                class={index === focused ? "focused" : ""}
                aria-rowindex={index + 2}
                aria-selected={from <= index && index < to}
                aria-level={place?.level}
                aria-expanded={place?.expanded}
                style={{ ...tracks, marginTop: `${shift}px`, "--level": place?.level }}
                onClick={({ shiftKey }) =>
                  moveTo(cursorAt(index, shiftKey), shiftKey ? props.onSelect : props.onOpen)
                }
                onContextMenu={(event) => {
                  consume(event);
                  if (!row) return;
                  // Inside several selected rows, the menu is for them all, so they stay selected.
                  if (index < from || index >= to || to - from === 1)
                    moveTo(cursorAt(index, false), props.onSelect);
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
  );
}
