import type { Span, TimeRange } from "../../protocol";
import { ticksOf } from "../../shared/moments";

/** The least distance between two ticks. */
const TICK_PIXELS = 80;

/** Returns the style that puts `range` in its place in an element that shows `span`. */
export function placeIn(span: Span, { start, end }: TimeRange) {
  return {
    left: `${(100 * (start - span.start)) / span.width}%`,
    width: `${(100 * (end - start)) / span.width}%`,
  };
}

/**
 * An axis for `span`, in nanoseconds, drawn `pixels` wide. A label that would overflow is left out.
 */
export function TimeAxis({ span, pixels }: { span: Span; pixels: number }) {
  return (
    <div class="axis" aria-hidden="true">
      {ticksOf(span, pixels / TICK_PIXELS).map(({ moment, label }) => {
        const share = (moment - span.start) / span.width;
        const fits = (1 - share) * pixels > 7 * label.length;
        return <span style={{ left: `${100 * share}%` }}>{fits && label}</span>;
      })}
    </div>
  );
}
