// Turns pointer and keyboard events on a flame graph into zooming, panning and selecting.
import type { Span } from "../../protocol";
import { DOUBLE_CLICK_MS, isMenuKey, type Point } from "../components/events";
import { type Box, endOf, type Layout, sameBox } from "./layout";
import type { FlameRenderer } from "./renderer";
import { readWheel } from "./wheel";

/** What the owner of a graph is told about. Points are in the window's coordinates. */
export interface FlameActions {
  /** A key or a right click moved the selection to a box. */
  select?: (box: Box) => void;
  /** The user clicked a box, or pressed Enter on it. */
  open?: (box: Box) => void;
  /** Calls `then` if the focus has gone to an editor beside the tab. */
  ifFocusIsBeside?: (then: () => void) => void;
  /**
   * A zoom or a pan has started, and the renderer's `span` is its destination. `box` is set for a
   * zoom to a box. `gradual` marks one of many small steps, such as a turn of the wheel.
   */
  zoomed?: (to: { box?: Box; gradual?: boolean }) => void;
  /** The user asked for a box's context menu. */
  menu?: (box: Box, at: Point) => void;
}

/** A press that moves less than this is a click, not a drag. */
const DRAG_PIXELS = 5;
/** How many deeper levels a zoom to a box scrolls into the viewport. */
const LEVELS_AFTER_ZOOM = 12;

/** How many keys and buttons were pressed in the tab. One of them may be what moved the focus. */
let presses = 0;
for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => presses++, true);

/** The event handlers of one graph, which `FlameGraph` attaches. */
export class Gestures {
  /**
   * The box under the first click of a double click. That click may open an editor and so resize
   * the graph, which puts another box under the second click.
   */
  private firstHit: Box | undefined;
  private firstLayout: Layout | undefined;
  /** Where and when that click was, until the second one comes. */
  private firstClick: (Point & { time: number; presses: number }) | undefined;
  private drag: { from: Point; span: Span; pan: boolean; moved: boolean } | undefined;
  /** Whether the last press was a drag. The click event that follows a drag is ignored. */
  private dragged = false;

  constructor(
    private readonly renderer: FlameRenderer,
    private readonly actions: FlameActions,
  ) {}

  /** Zooms to a box, or with undefined to the whole graph. */
  zoomTo(box: Box | undefined): void {
    this.renderer.moveTo(box ?? this.renderer.whole, true);
    this.renderer.revealLevel(box?.depth ?? 0, LEVELS_AFTER_ZOOM);
    this.actions.zoomed?.({ box });
  }

  readonly onPointerDown = (event: PointerEvent): void => {
    const from = pointOf(event);
    this.dragged = false;
    if (event.button > 1 || from.x >= this.renderer.target.value.width) return;
    const pan = event.button === 1 || event.shiftKey;
    this.drag = { from, span: this.renderer.span.value, pan, moved: false };
    if (event.button === 1) event.preventDefault();
  };

  readonly onPointerMove = (event: PointerEvent): void => {
    const { renderer } = this;
    const at = pointOf(event);
    if (event.buttons === 0) this.drag = undefined;
    const { drag } = this;
    if (!drag) {
      const box = renderer.boxUnder(at.x, at.y);
      renderer.hover.value = box && { box, x: event.clientX, y: event.clientY };
      return;
    }
    const [dx, dy] = [at.x - drag.from.x, at.y - drag.from.y];
    if (!drag.moved && Math.abs(dx) < DRAG_PIXELS && (!drag.pan || Math.abs(dy) < DRAG_PIXELS))
      return;
    if (!drag.moved) (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
    drag.moved = true;
    renderer.hover.value = undefined;
    const { width } = renderer.target.value;
    if (drag.pan) {
      renderer.moveTo({ ...drag.span, start: drag.span.start - (dx / width) * drag.span.width });
      renderer.scrollBy(-event.movementY);
      return;
    }
    const x = Math.min(Math.max(at.x, 0), width);
    renderer.dragRect.value = {
      x: Math.min(x, drag.from.x),
      y: Math.min(at.y, drag.from.y),
      width: Math.abs(x - drag.from.x),
      height: Math.max(Math.abs(dy), 2),
    };
  };

  readonly onPointerUp = (): void => {
    const { renderer, drag } = this;
    const dragRect = renderer.dragRect.value;
    this.endDrag();
    if (dragRect && dragRect.width >= DRAG_PIXELS) {
      const camera = renderer.target.value;
      const start = camera.offsetAt(dragRect.x);
      renderer.moveTo({ start, width: camera.offsetAt(dragRect.x + dragRect.width) - start }, true);
    }
    if (drag?.moved) this.actions.zoomed?.({});
  };

  readonly onPointerLeave = (): void => {
    this.renderer.hover.value = undefined;
  };

  readonly onClick = (event: MouseEvent): void => {
    const { x, y } = pointOf(event);
    if (this.dragged || x >= this.renderer.target.value.width) return;
    this.firstClick = undefined;
    if (event.detail === 2) {
      // In the Callers panel, the first click may have replaced the graph that had this box.
      if (this.firstLayout === this.renderer.layouts.peek()?.overview) this.zoomTo(this.firstHit);
    } else if (event.detail < 2) {
      this.firstLayout = this.renderer.layouts.peek()?.overview;
      this.firstHit = this.renderer.boxUnder(x, y);
      if (!this.firstHit) return;
      this.renderer.selected.value = this.firstHit;
      this.firstClick = { x: event.clientX, y: event.clientY, time: Date.now(), presses };
      this.actions.open?.(this.firstHit);
    }
  };

  /**
   * Completes a double click whose first click opened an editor under the pointer. That editor gets
   * the second click. The tab sees only a loss of the focus, so it asks where the focus went.
   */
  readonly onBlur = (event: FocusEvent): void => {
    const { firstClick, firstHit } = this;
    this.firstClick = undefined;
    if (!firstClick || !firstHit || Date.now() - firstClick.time > DOUBLE_CLICK_MS) return;
    if (firstClick.presses !== presses) return;
    if (firstClick.x < innerWidth && firstClick.y < innerHeight) return;
    const graph = event.currentTarget as HTMLElement;
    this.actions.ifFocusIsBeside?.(() => {
      this.zoomTo(firstHit);
      // The second click has moved the editor's cursor, and this puts it back.
      this.actions.open?.(firstHit);
      graph.focus({ preventScroll: true });
    });
  };

  readonly onContextMenu = (event: MouseEvent): void => {
    if (!this.actions.menu) return;
    event.preventDefault();
    event.stopPropagation();
    const { x, y } = pointOf(event);
    const box = this.renderer.boxUnder(x, y);
    if (!box) return;
    this.renderer.hover.value = undefined;
    this.select(box);
    this.actions.menu(box, { x: event.clientX, y: event.clientY });
  };

  readonly onWheel = (event: WheelEvent): void => {
    const { width } = this.renderer.target.value;
    const turn = readWheel(event);
    if (turn?.pixels) this.pan(turn.pixels / width);
    else if (turn) this.scale(turn.factor, pointOf(event).x / width);
  };

  readonly onKeyDown = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey || !this.handleKey(event)) return;
    event.preventDefault();
    event.stopPropagation();
  };

  /** Returns whether the key was handled. */
  private handleKey(event: KeyboardEvent): boolean {
    const { renderer, actions } = this;
    const selectedBox = this.selectedBox();
    switch (event.key) {
      case "ArrowLeft":
      case "ArrowRight": {
        const step = event.key === "ArrowLeft" ? -1 : 1;
        if (event.shiftKey) this.pan(step / 5);
        else this.select(selectedBox ? this.neighbor(selectedBox, step) : this.firstVisibleBox());
        return true;
      }
      case "ArrowUp":
      case "ArrowDown": {
        const deeper = (event.key === "ArrowDown") === (renderer.style().direction === "icicle");
        if (!selectedBox) this.select(this.firstVisibleBox());
        else if (deeper)
          this.select(renderer.level(selectedBox.depth + 1, this.visiblePart(selectedBox))[0]);
        else this.select(renderer.level(selectedBox.depth - 1, this.visiblePart(selectedBox))[0]);
        return true;
      }
      case "Home":
        renderer.revealLevel(0);
        this.select(renderer.level(0, renderer.span.value)[0]);
        return true;
      case "Enter":
        if (selectedBox) actions.open?.(selectedBox);
        return true;
      case " ":
        if (selectedBox) this.zoomTo(selectedBox);
        return true;
      case "+":
      case "=":
      case "-": {
        const span = renderer.span.value;
        const about = selectedBox ? this.visiblePart(selectedBox) : span;
        this.scale(
          event.key === "-" ? 2 : 0.5,
          (about.start + about.width / 2 - span.start) / span.width,
          true,
        );
        return true;
      }
      case "Escape":
        if (renderer.dragRect.value) this.endDrag();
        else if (renderer.span.value.width < renderer.whole.width) this.zoomTo(undefined);
        else return false;
        return true;
    }
    if (!isMenuKey(event) || !selectedBox) return false;
    const { x, y, height } = renderer.target.value.rect(selectedBox, selectedBox.depth);
    const corner = (event.currentTarget as HTMLElement).getBoundingClientRect();
    actions.menu?.(selectedBox, { x: corner.x + x, y: corner.y + y + height });
    return true;
  }

  /** Returns the selected box, or undefined if it is outside the visible span. */
  private selectedBox(): Box | undefined {
    const selected = this.renderer.selected.value;
    if (!selected) return undefined;
    const level = this.renderer.level(selected.depth, this.visiblePart(selected));
    return level.find((box) => sameBox(box, selected)) ?? level[0];
  }

  private visiblePart(box: Span): Span {
    const span = this.renderer.span.value;
    const start = Math.max(box.start, span.start);
    return { start, width: Math.min(endOf(box), endOf(span)) - start };
  }

  private firstVisibleBox(): Box | undefined {
    return this.renderer.level(
      this.renderer.target.value.levels.first,
      this.renderer.span.value,
    )[0];
  }

  private neighbor(box: Box, step: number): Box | undefined {
    const level = this.renderer.level(box.depth, this.renderer.span.value);
    return level[level.findIndex((other) => sameBox(other, box)) + step];
  }

  private select(box: Box | undefined): void {
    if (!box) return;
    this.renderer.selected.value = box;
    this.renderer.revealLevel(box.depth);
    this.actions.select?.(box);
  }

  /**
   * Multiplies the visible width by `factor`. The point at the fraction `about` of it stays in
   * place.
   */
  private scale(factor: number, about: number, animate = false): void {
    const span = this.renderer.span.value;
    const width = Math.max(span.width * factor, 1);
    this.renderer.moveTo({ start: span.start + (span.width - width) * about, width }, animate);
    this.actions.zoomed?.({ gradual: true });
  }

  /**
   * Pans to the right by a fraction of the visible width, or to the left if `share` is negative.
   */
  private pan(share: number): void {
    const { start, width } = this.renderer.span.value;
    if (width >= this.renderer.whole.width) return;
    this.renderer.moveTo({ start: start + width * share, width });
    this.actions.zoomed?.({ gradual: true });
  }

  private endDrag(): void {
    this.dragged = this.drag?.moved ?? this.dragged;
    this.drag = undefined;
    this.renderer.dragRect.value = undefined;
  }
}

/** Returns the pointer's position relative to the element that handles the event. */
function pointOf(event: MouseEvent): Point {
  const corner = (event.currentTarget as HTMLElement).getBoundingClientRect();
  return { x: event.clientX - corner.x, y: event.clientY - corner.y };
}
