// Selects and compares time ranges by dragging over the timeline.
import { signal } from "@preact/signals";
import type { Span, TimeRange, View } from "../../protocol";
import { changeView, view } from "../state/state";

/** A press this close to a range's edge grabs the edge, and a shorter movement is a click. */
const GRIP_PIXELS = 5;

/** Whether the next drag selects an "after" range, making the selected range the baseline. */
export const comparing = signal(false);
/** The range that is being dragged. It enters the view only when the drag ends. */
export const dragged = signal<{ field: "timeRange" | "baseRange"; range: TimeRange } | undefined>();

/** Returns the ranges to draw: those of the view, with any drag in progress applied. */
export function shownRanges(): { timeRange?: TimeRange; baseRange?: TimeRange } {
  const { timeRange, baseRange } = view.value;
  const ranges = comparing.value && timeRange ? { baseRange: timeRange } : { timeRange, baseRange };
  return dragged.value ? { ...ranges, [dragged.value.field]: dragged.value.range } : ranges;
}

/**
 * Follows a drag until it ends. `tracks` is the area of the window that shows `visibleSpan`, and a
 * press outside it is ignored. A drag from a range's edge moves that edge, and any other selects a
 * new range. `also` is a further change to the view, which goes with the range.
 */
export function startDrag(
  down: PointerEvent,
  tracks: DOMRect,
  visibleSpan: Span,
  also?: View,
): void {
  if (down.button !== 0 || down.clientX < tracks.left || down.clientX > tracks.right) return;
  const momentAt = (x: number) =>
    Math.round(
      visibleSpan.start +
        visibleSpan.width * Math.min(Math.max((x - tracks.left) / tracks.width, 0), 1),
    );
  const shown = shownRanges();
  const grips = (["timeRange", "baseRange"] as const).flatMap((field) => {
    const range = comparing.value ? undefined : shown[field];
    return range
      ? [
          { field, edge: range.start, anchor: range.end },
          { field, edge: range.end, anchor: range.start },
        ]
      : [];
  });
  const from = momentAt(down.clientX);
  const { field, anchor } = grips.find(
    ({ edge }) => (Math.abs(edge - from) / visibleSpan.width) * tracks.width < GRIP_PIXELS,
  ) ?? {
    field: "timeRange" as const,
    anchor: from,
  };

  const strip = down.currentTarget as HTMLElement;
  const dragging = new AbortController();
  const listen = (
    type: "pointermove" | "pointerup" | "pointercancel",
    listener: (event: PointerEvent) => void,
  ) => addEventListener(type, listener, { signal: dragging.signal });
  const stop = () => {
    dragging.abort();
    dragged.value = undefined;
  };
  listen("pointermove", ({ clientX }) => {
    if (!dragged.value && Math.abs(clientX - down.clientX) < GRIP_PIXELS) return;
    // Capturing the pointer also stops the click that ends the drag from picking a thread.
    strip.setPointerCapture(down.pointerId);
    const to = momentAt(clientX);
    dragged.value = { field, range: { start: Math.min(anchor, to), end: Math.max(anchor, to) } };
  });
  listen("pointerup", () => {
    const range = dragged.value?.range;
    if (range && range.end > range.start) {
      changeView({ ...also, ...shownRanges() });
      comparing.value = false;
    }
    stop();
  });
  listen("pointercancel", stop);
}
