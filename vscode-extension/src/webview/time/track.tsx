import type { Span } from "../../protocol";
import { visibleSpan } from "./timeline-zoom";

interface ActivityProps {
  slices: number[];
  /** The part of each slice that was running. The rest is then drawn as waiting. */
  running?: number[];
  /** The value that has the full height. */
  peak: number;
  range: Span;
  /** The least height of a slice that is not empty, as a share of the full height. */
  least?: number;
}

/**
 * Draws one track as a histogram. The slices divide `range` evenly. During a zoom, `range` lags
 * behind the visible span, and the old slices are stretched to match.
 */
export function Activity({ slices, running, peak, range, least = 0.08 }: ActivityProps) {
  const perNano = slices.length / range.width;
  const { start, width } = visibleSpan.value;
  const outline = (values: number[]) =>
    `M0,1${values
      .map((value) => (value ? Math.max(Math.abs(value) / peak, least) : 0))
      .map((height) => `V${(1 - height).toFixed(2)}h1`)
      .join("")}V1Z`;
  return (
    <svg
      class="track"
      viewBox={`${(start - range.start) * perNano} 0 ${width * perNano} 1`}
      preserveAspectRatio="none"
      aria-hidden="true"
    >
      {running && <path class="waiting" d={outline(slices)} />}
      <path d={outline(running ?? slices)} />
    </svg>
  );
}
