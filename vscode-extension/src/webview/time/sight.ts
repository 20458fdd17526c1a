// The stretch of time that the timeline shows. It is no filter, and changes no figure.
import { computed } from "@preact/signals";
import type { Span } from "../../protocol";
import { readWheel } from "../flame/wheel";
import { persistent } from "../state/state";
import { duration } from "../state/time";

const MOST_MAGNIFIED = 100_000;
/** On each side of a range, so that its edges can be gripped. */
const MARGIN = 0.1;

const zoom = persistent<Span | undefined>("timelineZoom", undefined);
const whole = computed(() => duration.value || 1);

function widthWithin(width: number): number {
  return Math.min(Math.max(width, whole.value / MOST_MAGNIFIED, 1), whole.value);
}

export const sight = computed((): Span => {
  const width = widthWithin(zoom.value?.width ?? Infinity);
  return { start: Math.min(Math.max(zoom.value?.start ?? 0, 0), whole.value - width), width };
});

export const isZoomed = computed(() => sight.value.width < whole.value);

export function zoomTo(span?: Span): void {
  const width = widthWithin((span?.width ?? 0) * (1 + 2 * MARGIN));
  zoom.value = span && { start: span.start + (span.width - width) / 2, width };
}

export function onWheel(event: WheelEvent, tracks: DOMRect): void {
  const turn = readWheel(event);
  if (!turn) return;
  const before = sight.peek();
  const width = widthWithin(before.width * turn.factor);
  const about = Math.min(Math.max((event.clientX - tracks.left) / tracks.width, 0), 1);
  const start =
    before.start + (before.width - width) * about + (turn.pixels / tracks.width) * width;
  zoom.value = width < whole.peek() ? { start, width } : undefined;
}
