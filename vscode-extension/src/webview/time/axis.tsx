import type { Span } from "../../protocol";
import { ticksOf } from "../format/moments";

const TICK_PIXELS = 80;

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
