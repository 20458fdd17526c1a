// The timeline's track of the memory in use, in which a click picks a moment.
import type { HeldTimeline, Span } from "../../protocol";
import { formatValue } from "../../shared/format";
import { formatPoint } from "../../shared/moments";
import { consume } from "../components/controls";
import { opened, view } from "../state/state";
import { placeIn } from "../time/axis";
import { visibleSpan } from "../time/timeline-zoom";
import { Activity } from "../time/track";
import { showMoment } from "./moments";

/** The arrow keys cross the visible span in this many steps. */
const KEY_STEPS = 50;

function heldMetric() {
  return opened.value?.metrics.find(({ name }) => name === opened.value?.heldMetric);
}

function formatHeld(amount: number): string {
  return formatValue(amount, heldMetric() ?? { unit: "bytes", scale: 1 }, view.value);
}

/** Returns the moment before or after the view's, or before or after the peak if it has none. */
function stepFrom(peakTime: number, way: number): number {
  const now = view.peek().heldAt ?? peakTime;
  const times = opened.peek()?.snapshots.map(({ time }) => time) ?? [];
  if (times.length) return times[times.findLastIndex((time) => time <= now) + way] ?? now;
  const { start, width } = visibleSpan.peek();
  return Math.round(Math.min(Math.max(now + (way * width) / KEY_STEPS, start), start + width - 1));
}

export function HeldTrack({ held, range }: { held: HeldTimeline; range: Span }) {
  function onClick({ currentTarget, clientX, detail }: MouseEvent): void {
    const track = (currentTarget as HTMLElement).querySelector("svg")?.getBoundingClientRect();
    // A key has no place, and neither has a click on the track's name.
    if (!track || !detail || clientX < track.left) {
      showMoment(held.peakTime);
      return;
    }
    const { start, width } = visibleSpan.peek();
    const time = start + (width * (clientX - track.left)) / track.width;
    // A slice is drawn as high as its highest moment, so that is the one to show.
    const slice = Math.floor(((time - range.start) / range.width) * held.moments.length);
    showMoment(held.moments[slice] ?? Math.round(time));
  }
  function onKeyDown(event: KeyboardEvent): void {
    const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!way || event.altKey) return;
    consume(event);
    showMoment(stepFrom(held.peakTime, way));
  }
  const title = heldMetric()?.title ?? "";
  const peak = `Peak ${formatHeld(held.peak)}`;
  return (
    <button
      class="thread held"
      aria-label={`${title} ${peak} at ${formatPoint(held.peakTime)}. The arrow keys pick a moment`}
      onClick={onClick}
      onKeyDown={onKeyDown}
    >
      <span class="held-name" title="Show what was held at the peak">
        <span class="ellipsis">{title}</span> <span class="muted ellipsis">{peak}</span>
      </span>
      <Activity slices={held.amounts} peak={held.peak} range={range} least={0.02} />
    </button>
  );
}

/** Marks the peak and the view's moment, over all tracks. */
export function HeldMarks({ held }: { held: HeldTimeline }) {
  const { heldAt } = view.value;
  const at = (moment: number) => placeIn(visibleSpan.value, { start: moment, end: moment });
  return (
    <>
      {held.peak > 0 && <div class="peak-mark" style={at(held.peakTime)} />}
      {heldAt && <div class="moment-mark" style={at(heldAt)} />}
    </>
  );
}
