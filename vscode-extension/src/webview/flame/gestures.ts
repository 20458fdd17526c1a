// What the pointer and the keys do in a flame graph.
import type { Span } from "../../protocol";
import type { FlameView } from "./flame-view";
import { type Box, endOf, sameBox } from "./layout";
import { readWheel } from "./wheel";

export interface Point {
  x: number;
  y: number;
}

export interface FlameActions {
  /** The keys moved to a box. */
  select?: (box: Box) => void;
  /** A click at a point of the window, or Enter. */
  open?: (box: Box, at?: Point) => void;
  /** The view has begun to move: to a box, to a span that the user chose, or with neither back out. */
  zoomed?: (to: { box?: Box; gradual?: boolean }) => void;
  /** At a point of the window. */
  menu?: (box: Box, at: Point) => void;
}

/** A pointer that moves less than this is clicking. */
const DRAG_PIXELS = 5;
const ROWS_AFTER_ZOOM = 12;

export class Gestures {
  /** What the first click of a double click hit; the graph may have another size by the second. */
  private firstHit: Box | undefined;
  private drag: { from: Point; span: Span; pan: boolean; moved: boolean } | undefined;
  private dragged = false;

  constructor(
    private readonly view: FlameView,
    private readonly actions: FlameActions,
  ) {}

  zoomTo(box: Box | undefined): void {
    this.view.moveTo(box ?? this.view.whole, true);
    this.view.revealRow(box?.depth ?? 0, ROWS_AFTER_ZOOM);
    this.actions.zoomed?.({ box });
  }

  readonly onPointerDown = (event: PointerEvent): void => {
    const from = pointOf(event);
    this.dragged = false;
    if (event.button > 1 || from.x >= this.view.target.value.width) return;
    const pan = event.button === 1 || event.shiftKey;
    this.drag = { from, span: this.view.span.value, pan, moved: false };
    if (event.button === 1) event.preventDefault();
  };

  readonly onPointerMove = (event: PointerEvent): void => {
    const { view } = this;
    const at = pointOf(event);
    if (event.buttons === 0) this.drag = undefined;
    const { drag } = this;
    if (!drag) {
      const box = view.boxUnder(at.x, at.y);
      view.hover.value = box && { box, x: event.clientX, y: event.clientY };
      return;
    }
    const [dx, dy] = [at.x - drag.from.x, at.y - drag.from.y];
    if (!drag.moved && Math.abs(dx) < DRAG_PIXELS && (!drag.pan || Math.abs(dy) < DRAG_PIXELS))
      return;
    if (!drag.moved) (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
    drag.moved = true;
    view.hover.value = undefined;
    const { width } = view.target.value;
    if (drag.pan) {
      view.moveTo({ ...drag.span, start: drag.span.start - (dx / width) * drag.span.width });
      view.scrollBy(-event.movementY);
      return;
    }
    const x = Math.min(Math.max(at.x, 0), width);
    view.band.value = {
      x: Math.min(x, drag.from.x),
      y: Math.min(at.y, drag.from.y),
      width: Math.abs(x - drag.from.x),
      height: Math.max(Math.abs(dy), 2),
    };
  };

  readonly onPointerUp = (): void => {
    const { view, drag } = this;
    const band = view.band.value;
    this.endDrag();
    if (band && band.width >= DRAG_PIXELS) {
      const camera = view.target.value;
      const start = camera.offsetAt(band.x);
      view.moveTo({ start, width: camera.offsetAt(band.x + band.width) - start }, true);
    }
    if (drag?.moved) this.actions.zoomed?.({});
  };

  readonly onPointerLeave = (): void => {
    this.view.hover.value = undefined;
  };

  readonly onClick = (event: MouseEvent): void => {
    const { x, y } = pointOf(event);
    if (this.dragged || x >= this.view.target.value.width) return;
    if (event.detail === 2) {
      this.zoomTo(this.firstHit);
    } else if (event.detail < 2) {
      this.firstHit = this.view.boxUnder(x, y);
      if (!this.firstHit) return;
      this.view.selected.value = this.firstHit;
      this.actions.open?.(this.firstHit, { x: event.clientX, y: event.clientY });
    }
  };

  readonly onContextMenu = (event: MouseEvent): void => {
    if (!this.actions.menu) return;
    event.preventDefault();
    event.stopPropagation();
    const { x, y } = pointOf(event);
    const box = this.view.boxUnder(x, y);
    if (!box) return;
    this.view.hover.value = undefined;
    this.select(box);
    this.actions.menu(box, { x: event.clientX, y: event.clientY });
  };

  readonly onWheel = (event: WheelEvent): void => {
    const { width } = this.view.target.value;
    const turn = readWheel(event);
    if (turn?.pixels) this.pan(turn.pixels / width);
    else if (turn) this.scale(turn.factor, pointOf(event).x / width);
  };

  readonly onKeyDown = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey || !this.press(event)) return;
    event.preventDefault();
    event.stopPropagation();
  };

  /** Whether the key means something here. */
  private press(event: KeyboardEvent): boolean {
    const { view, actions } = this;
    const current = this.current();
    switch (event.key) {
      case "ArrowLeft":
      case "ArrowRight": {
        const way = event.key === "ArrowLeft" ? -1 : 1;
        if (event.shiftKey) this.pan(way / 5);
        else this.select(current ? this.beside(current, way) : this.topInSight());
        return true;
      }
      case "ArrowUp":
      case "ArrowDown": {
        const deeper = (event.key === "ArrowDown") === (view.style().direction === "icicle");
        if (!current) this.select(this.topInSight());
        else if (deeper) this.select(view.row(current.depth + 1, this.inSight(current))[0]);
        else this.select(view.row(current.depth - 1, this.inSight(current))[0]);
        return true;
      }
      case "Home":
        view.revealRow(0);
        this.select(view.row(0, view.span.value)[0]);
        return true;
      case "Enter":
        if (current) actions.open?.(current);
        return true;
      case " ":
        if (current) this.zoomTo(current);
        return true;
      case "+":
      case "=":
      case "-": {
        const span = view.span.value;
        const about = current ? this.inSight(current) : span;
        this.scale(
          event.key === "-" ? 2 : 0.5,
          (about.start + about.width / 2 - span.start) / span.width,
          true,
        );
        return true;
      }
      case "Escape":
        if (view.band.value) this.endDrag();
        else if (view.span.value.width < view.whole.width) this.zoomTo(undefined);
        else return false;
        return true;
    }
    if (!isMenuKey(event) || !current) return false;
    const { x, y, height } = view.target.value.rect(current, current.depth);
    const corner = (event.currentTarget as HTMLElement).getBoundingClientRect();
    actions.menu?.(current, { x: corner.x + x, y: corner.y + y + height });
    return true;
  }

  /** The selected box, if it is within the zoom. */
  private current(): Box | undefined {
    const selected = this.view.selected.value;
    if (!selected) return undefined;
    const row = this.view.row(selected.depth, this.inSight(selected));
    return row.find((box) => sameBox(box, selected)) ?? row[0];
  }

  private inSight(box: Span): Span {
    const span = this.view.span.value;
    const start = Math.max(box.start, span.start);
    return { start, width: Math.min(endOf(box), endOf(span)) - start };
  }

  private topInSight(): Box | undefined {
    return this.view.row(this.view.target.value.rows.first, this.view.span.value)[0];
  }

  private beside(box: Box, way: number): Box | undefined {
    const row = this.view.row(box.depth, this.view.span.value);
    return row[row.findIndex((other) => sameBox(other, box)) + way];
  }

  private select(box: Box | undefined): void {
    if (!box) return;
    this.view.selected.value = box;
    this.view.revealRow(box.depth);
    this.actions.select?.(box);
  }

  /** `about` is the share of the width that stays in place. */
  private scale(factor: number, about: number, animate = false): void {
    const span = this.view.span.value;
    const width = Math.max(span.width * factor, 1);
    this.view.moveTo({ start: span.start + (span.width - width) * about, width }, animate);
    this.actions.zoomed?.({ gradual: true });
  }

  private pan(share: number): void {
    const { start, width } = this.view.span.value;
    if (width >= this.view.whole.width) return;
    this.view.moveTo({ start: start + width * share, width });
    this.actions.zoomed?.({ gradual: true });
  }

  private endDrag(): void {
    this.dragged = this.drag?.moved ?? this.dragged;
    this.drag = undefined;
    this.view.band.value = undefined;
  }
}

export function isMenuKey(event: KeyboardEvent): boolean {
  return event.key === "ContextMenu" || (event.key === "F10" && event.shiftKey);
}

function pointOf(event: MouseEvent): Point {
  const corner = (event.currentTarget as HTMLElement).getBoundingClientRect();
  return { x: event.clientX - corner.x, y: event.clientY - corner.y };
}
