// The main flame graph and its zoom, which is kept as a call path so that it survives a filter.
import { computed, effect, signal, untracked } from "@preact/signals";
import type { BoxRow, Span } from "../../protocol";
import { type Box, contains } from "../flame/layout";
import { Latest, pause, query } from "../requests/host";
import { History } from "../state/history";
import { findPath, keysOf, selected } from "../state/selection";
import { type Basis, basis, panel, recall, remember, report, search } from "../state/state";
import { LayoutLoader } from "./layout-loader";

interface Anchor {
  /** The deepest box that holds all that is in sight. */
  path: number[];
  invert: boolean;
  /** The part of that box, in fractions of its width. */
  within: Span;
}

/** Where an anchor lies in one tree. */
interface Place {
  basis: Basis;
  /** Absent for all of the graph. */
  span?: Span;
  rows: BoxRow[];
}

const ALL: Anchor = { path: [], invert: false, within: { start: 0, width: 1 } };

class Zoom {
  readonly anchor = signal(ALL);
  readonly place = signal<Place | undefined>();

  constructor(anchor = ALL, place?: Place) {
    this.anchor.value = anchor;
    this.place.value = place;
  }

  async placeUnder(under: Basis, signal: AbortSignal): Promise<Place> {
    const known = this.place.peek();
    if (known?.basis === under) return known;
    const { path, invert, within } = this.anchor.peek();
    const place: Place = { basis: under, rows: [] };
    if ((path.length || within.width < 1) && invert === !!under.view.invert) {
      const { box, whole } = await findPath({ view: under.view, selection: { path } }, signal);
      const part = whole ? within : ALL.within;
      place.rows = box.path;
      if (box.width > 0 && (box.depth > 0 || part.width < 1)) {
        place.span = { start: box.start + part.start * box.width, width: part.width * box.width };
      }
    }
    return (this.place.value = place);
  }
}

export const flame = new LayoutLoader();
export const zoomHistory = new History(new Zoom(recall("zoom") as Anchor | undefined));
remember("zoom", () => zoomHistory.current.value.anchor.value);

/** What the picture on the canvas was computed from. */
export const shownBasis = signal<Basis | undefined>();
const place = computed(() => zoomHistory.current.value.place.value);
/** From below the root down to the box that is zoomed to. */
export const crumbs = computed(() => place.value?.rows ?? []);
export const zoomedSpan = computed(() => place.value?.span);

const anchoring = new Latest();

/** Adds where the graph is now heading to the history, and then finds its call path. */
export function recordZoom(box?: Pick<Box, "depth" | "start">, gradual = false): void {
  const under = shownBasis.peek();
  if (!under) return;
  const span = flame.view.span.peek();
  const enclosing = box ?? flame.view.enclosing(span);
  const gesture = gradual ? "gradual" : undefined;
  const signal = gradual ? anchoring.next() : new AbortController().signal;
  if (!box?.depth && span.width === flame.view.whole.width) {
    if (zoomedSpan.peek()) zoomHistory.push(new Zoom(ALL, { basis: under, rows: [] }), gesture);
    return;
  }
  const zoom = new Zoom(zoomHistory.current.peek().anchor.peek(), {
    basis: under,
    span,
    rows: crumbs.peek().filter((row) => contains(row, span)),
  });
  zoomHistory.push(zoom, gesture);

  const findAnchor = async () => {
    if (gradual) await pause(150, signal);
    const at = enclosing && { depth: enclosing.depth, offset: enclosing.start };
    const found = await query("view/box", { view: under.view, at }, signal);
    zoom.anchor.value = {
      path: keysOf(found),
      invert: !!under.view.invert,
      within: { start: (span.start - found.start) / found.width, width: span.width / found.width },
    };
    zoom.place.value = { basis: under, span, rows: found.path };
    // A new view was drawn in the meantime, from the anchor before.
    if (shownBasis.peek() !== under) await followHistory();
  };
  findAnchor().catch(report);
}

export function zoomToRow(row?: Span & { depth: number }): void {
  flame.view.moveTo(row ?? flame.view.whole, true);
  flame.view.revealRow(row?.depth ?? 0, 12);
  recordZoom(row);
}

const following = new Latest();

async function followHistory(): Promise<void> {
  const under = shownBasis.peek();
  if (!under) return;
  const { span, rows } = await zoomHistory.current.peek().placeUnder(under, following.next());
  flame.view.moveTo(span ?? flame.view.whole, true);
  flame.view.revealRow(rows.length);
}

export function stepZoom(way: "back" | "forward"): void {
  zoomHistory[way]();
  followHistory().catch(report);
}

export function bringIntoSight(row: Span & { depth: number }): void {
  if (flame.view.bringIntoSight(row)) recordZoom(undefined, true);
}

effect(() => {
  const [under, sought] = [basis.value, search.value];
  if (!under || panel.value !== "flame") {
    flame.stop();
    if (!under) flame.view.layouts.value = shownBasis.value = undefined;
    return;
  }
  untracked(() => {
    const zoom = zoomHistory.current.value;
    const request = { view: under.view, search: sought.text ? sought : undefined };
    const findZoom = async (signal: AbortSignal) => (await zoom.placeUnder(under, signal)).span;
    void flame.load(request, findZoom, () => {
      const before = shownBasis.value;
      shownBasis.value = under;
      if (zoom !== zoomHistory.current.value) followHistory().catch(report);
      else if (before !== under && crumbs.value.length) flame.view.revealRow(crumbs.value.length);
    });
  });
});

effect(() => {
  const [choice, under] = [selected.value, shownBasis.value];
  const isHere =
    choice?.basis === under &&
    choice?.pivot === undefined &&
    choice?.invert === !!under?.view.invert;
  flame.view.selected.value = isHere ? choice.box : undefined;
  flame.view.litKey.value = choice && !isHere ? choice.box.key : undefined;
});
