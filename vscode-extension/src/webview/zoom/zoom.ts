// The main flame graph's loader and its zoom history. A zoom is kept as a call path, because
// offsets change with every filter or reload and call paths do not.
import { computed, effect, signal, untracked } from "@preact/signals";
import type { BoxRow, Span } from "../../protocol";
import { type Box, contains } from "../flame/layout";
import { Latest, pause, query } from "../requests/host";
import { History } from "../state/history";
import { findPath, keysOf, selected } from "../state/selection";
import { type Basis, basis, panel, search, showError } from "../state/state";
import { recall, remember } from "../state/stored";
import { LayoutLoader } from "./layout-loader";

/** A zoom in a form that does not depend on one tree's offsets. */
interface Anchor {
  /** The call path of the deepest box that contains the whole visible span. */
  path: number[];
  invert: boolean;
  /** The visible part of that box, in fractions of its width. */
  within: Span;
}

/** Where an anchor lies in the tree of one basis. */
interface Position {
  basis: Basis;
  /** Undefined if the whole graph is visible. */
  span?: Span;
  /** The boxes along the anchor's path, without the root. */
  boxes: BoxRow[];
}

const ALL: Anchor = { path: [], invert: false, within: { start: 0, width: 1 } };

/** One step of the zoom history: an anchor, and its position in the tree where it was last used. */
class Zoom {
  readonly anchor = signal(ALL);
  readonly position = signal<Position | undefined>();

  constructor(anchor = ALL, position?: Position) {
    this.anchor.value = anchor;
    this.position.value = position;
  }

  /**
   * Finds the anchor in another tree. If only the start of its path exists there, the zoom is to
   * the last box found. If the tree is inverted and the anchor is not, or the reverse, the zoom is
   * reset.
   */
  async positionIn(treeBasis: Basis, signal: AbortSignal): Promise<Position> {
    const known = this.position.peek();
    if (known?.basis === treeBasis) return known;
    const { path, invert, within } = this.anchor.peek();
    const position: Position = { basis: treeBasis, boxes: [] };
    if ((path.length || within.width < 1) && invert === !!treeBasis.view.invert) {
      const { box, whole } = await findPath({ view: treeBasis.view, selection: { path } }, signal);
      const part = whole ? within : ALL.within;
      position.boxes = box.path;
      if (box.width > 0 && (box.depth > 0 || part.width < 1)) {
        position.span = {
          start: box.start + part.start * box.width,
          width: part.width * box.width,
        };
      }
    }
    return (this.position.value = position);
  }
}

export const flame = new LayoutLoader();
export const zoomHistory = new History(new Zoom(recall("zoom") as Anchor | undefined));
remember("zoom", () => zoomHistory.current.value.anchor.value);

/** The basis of the graph on the canvas. It lags behind `basis` while a layout is being fetched. */
export const shownBasis = signal<Basis | undefined>();
const position = computed(() => zoomHistory.current.value.position.value);
/** The boxes from below the root to the box that is zoomed to. Empty if there is no zoom. */
export const zoomPath = computed(() => position.value?.boxes ?? []);
export const zoomedSpan = computed(() => position.value?.span);

/**
 * Returns the zoomed span in the current view. `zoomedSpan` is of the view that the flame graph last
 * showed, which is an earlier one if the filters were changed in another panel.
 */
export async function currentZoom(): Promise<Span | undefined> {
  const [zoom, treeBasis] = [zoomHistory.current.peek(), basis.peek()];
  return treeBasis && (await zoom.positionIn(treeBasis, new AbortController().signal)).span;
}

const latestAnchor = new Latest();

/**
 * Adds the renderer's target span to the history at once, and then fetches its anchor. `box` is the
 * box that was zoomed to, if any. Consecutive `gradual` changes, such as turns of the wheel, make
 * one step.
 */
export function recordZoom(box?: Pick<Box, "depth" | "start">, gradual = false): void {
  const treeBasis = shownBasis.peek();
  if (!treeBasis) return;
  const span = flame.renderer.span.peek();
  const enclosing = box ?? flame.renderer.enclosing(span);
  const gesture = gradual ? "gradual" : undefined;
  const signal = gradual ? latestAnchor.next() : new AbortController().signal;
  if (!box?.depth && span.width === flame.renderer.whole.width) {
    if (zoomedSpan.peek())
      zoomHistory.push(new Zoom(ALL, { basis: treeBasis, boxes: [] }), gesture);
    return;
  }
  const zoom = new Zoom(zoomHistory.current.peek().anchor.peek(), {
    basis: treeBasis,
    span,
    boxes: zoomPath.peek().filter((box) => contains(box, span)),
  });
  zoomHistory.push(zoom, gesture);

  const findAnchor = async () => {
    if (gradual) await pause(150, signal);
    const at = enclosing && { depth: enclosing.depth, offset: enclosing.start };
    const found = await query("view/box", { view: treeBasis.view, at }, signal);
    zoom.anchor.value = {
      path: keysOf(found),
      invert: !!treeBasis.view.invert,
      within: { start: (span.start - found.start) / found.width, width: span.width / found.width },
    };
    zoom.position.value = { basis: treeBasis, span, boxes: found.path };
    // Another tree was drawn during the request, using the previous anchor. Apply the new one.
    if (shownBasis.peek() !== treeBasis) await followHistory();
  };
  findAnchor().catch(showError);
}

/** Zooms to a box, or without one to the whole graph, and records the step. */
export function zoomToBox(box?: Span & { depth: number }): void {
  flame.renderer.moveTo(box ?? flame.renderer.whole, true);
  flame.renderer.revealLevel(box?.depth ?? 0, 12);
  recordZoom(box);
}

const latestStep = new Latest();

/** Moves the graph to the current step of the history. */
async function followHistory(): Promise<void> {
  const treeBasis = shownBasis.peek();
  if (!treeBasis) return;
  const { span, boxes } = await zoomHistory.current.peek().positionIn(treeBasis, latestStep.next());
  flame.renderer.moveTo(span ?? flame.renderer.whole, true);
  flame.renderer.revealLevel(boxes.length);
}

export function stepZoom(way: "back" | "forward"): void {
  zoomHistory[way]();
  followHistory().catch(showError);
}

/** Zooms and scrolls just enough to make a box easy to see, and records any zoom. */
export function revealBox(box: Span & { depth: number }): void {
  if (flame.renderer.revealBox(box)) recordZoom(undefined, true);
}

// Loads the graph for each new basis or search, while its panel is shown.
effect(() => {
  const [treeBasis, currentSearch] = [basis.value, search.value];
  if (!treeBasis || panel.value !== "flame") {
    flame.stop();
    if (!treeBasis) flame.renderer.layouts.value = shownBasis.value = undefined;
    return;
  }
  untracked(() => {
    const zoom = zoomHistory.current.value;
    const request = {
      view: treeBasis.view,
      search: currentSearch.text ? currentSearch : undefined,
    };
    const findZoom = async (signal: AbortSignal) => (await zoom.positionIn(treeBasis, signal)).span;
    void flame.load(request, findZoom, () => {
      const before = shownBasis.value;
      shownBasis.value = treeBasis;
      if (zoom !== zoomHistory.current.value) followHistory().catch(showError);
      else if (before !== treeBasis && zoomPath.value.length)
        flame.renderer.revealLevel(zoomPath.value.length);
    });
  });
});

// Outlines the selected box. If the selection belongs to another tree, such as a row of the
// functions table, all the boxes of its function are highlighted instead.
effect(() => {
  const [current, treeBasis] = [selected.value, shownBasis.value];
  const isHere =
    current?.basis === treeBasis &&
    current?.pivot === undefined &&
    current?.invert === !!treeBasis?.view.invert;
  flame.renderer.selected.value = isHere ? current.box : undefined;
  flame.renderer.highlightedKey.value = current && !isHere ? current.box.key : undefined;
});
