// Selecting and comparing ranges of time with the pointer.
import { signal } from "@preact/signals";
import type { Span, TimeRange } from "../../protocol";
import { changeView, view } from "../state/state";

const GRIP_PIXELS = 5;

/** The next drag is to be compared with the range that is selected now. */
export const comparing = signal(false);
export const dragged = signal<{ field: "timeRange" | "baseRange"; range: TimeRange } | undefined>();

export function shownRanges(): { timeRange?: TimeRange; baseRange?: TimeRange } {
  const { timeRange, baseRange } = view.value;
  const ranges = comparing.value && timeRange ? { baseRange: timeRange } : { timeRange, baseRange };
  return dragged.value ? { ...ranges, [dragged.value.field]: dragged.value.range } : ranges;
}

/** Follows a drag that starts over the tracks. One that starts at a range's edge moves that edge. */
export function startDrag(down: PointerEvent, tracks: DOMRect, sight: Span): void {
  if (down.button !== 0 || down.clientX < tracks.left || down.clientX > tracks.right) return;
  const momentAt = (x: number) =>
    Math.round(
      sight.start + sight.width * Math.min(Math.max((x - tracks.left) / tracks.width, 0), 1),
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
    ({ edge }) => (Math.abs(edge - from) / sight.width) * tracks.width < GRIP_PIXELS,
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
    // The capture also keeps the click that follows from picking a thread.
    strip.setPointerCapture(down.pointerId);
    const to = momentAt(clientX);
    dragged.value = { field, range: { start: Math.min(anchor, to), end: Math.max(anchor, to) } };
  });
  listen("pointerup", () => {
    const range = dragged.value?.range;
    if (range && range.end > range.start) {
      changeView(shownRanges());
      comparing.value = false;
    }
    stop();
  });
  listen("pointercancel", stop);
}
