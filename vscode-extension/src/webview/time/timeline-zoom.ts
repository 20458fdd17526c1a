// The span of time that the timeline shows. Zooming it is not a filter, and changes no cost.
import { computed } from "@preact/signals";
import type { Span } from "../../protocol";
import { readWheel } from "../flame/wheel";
import { persistent } from "../state/stored";
import { duration } from "../state/time";

const MAX_MAGNIFICATION = 100_000;
/**
 * The share of a range's width that `zoomTo` adds on each side, so that its edges can be dragged.
 */
const MARGIN = 0.1;

const zoom = persistent<Span | undefined>("timelineZoom", undefined);
const whole = computed(() => duration.value || 1);

function clampWidth(width: number): number {
  return Math.min(Math.max(width, whole.value / MAX_MAGNIFICATION, 1), whole.value);
}

/** In nanoseconds. It always lies within the profile, even if the stored zoom does not. */
export const visibleSpan = computed((): Span => {
  const width = clampWidth(zoom.value?.width ?? Infinity);
  return { start: Math.min(Math.max(zoom.value?.start ?? 0, 0), whole.value - width), width };
});

export const isZoomed = computed(() => visibleSpan.value.width < whole.value);

/** Zooms to `span`, or without one to the whole profile. */
export function zoomTo(span?: Span): void {
  const width = clampWidth((span?.width ?? 0) * (1 + 2 * MARGIN));
  zoom.value = span && { start: span.start + (span.width - width) / 2, width };
}

/**
 * Zooms around the pointer or pans. `tracks` is the area of the window that shows the visible span.
 */
export function onWheel(event: WheelEvent, tracks: DOMRect): void {
  const turn = readWheel(event);
  if (!turn) return;
  const before = visibleSpan.peek();
  const width = clampWidth(before.width * turn.factor);
  const about = Math.min(Math.max((event.clientX - tracks.left) / tracks.width, 0), 1);
  const start =
    before.start + (before.width - width) * about + (turn.pixels / tracks.width) * width;
  zoom.value = width < whole.peek() ? { start, width } : undefined;
}
