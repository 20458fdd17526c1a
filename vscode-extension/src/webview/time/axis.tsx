import type { Span } from "../../protocol";
import { ticksOf } from "../../shared/moments";

/** The least distance between two ticks. */
const TICK_PIXELS = 80;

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
