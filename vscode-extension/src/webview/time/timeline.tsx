// The timeline above the panels, which shows activity over time with one track for each thread. A
// drag selects a time range, and a click picks a thread.
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Span, ThreadActivity, Timeline, TimeRange, View } from "../../protocol";
import { countOf, formatDuration } from "../../shared/format";
import { ToolButton } from "../components/controls";
import { Figures } from "../format/figures";
import { formatRange, toRange, toSpan } from "../../shared/moments";
import { threadName } from "../format/names";
import { HeldMarks, HeldTrack } from "../memory/held-track";
import { neverFreed } from "../memory/moments";
import { query } from "../requests/host";
import { useQuery } from "../requests/use-query";
import { changeView, opened, view } from "../state/state";
import { persistent } from "../state/stored";
import { duration, untimedView } from "../state/time";
import { placeIn, TimeAxis } from "./axis";
import { comparing, dragged, shownRanges, startDrag } from "./range-drag";
import { isZoomed, onWheel, visibleSpan, zoomTo } from "./timeline-zoom";
import { Activity } from "./track";

const ROW_HEIGHT = 20;
const VISIBLE_ROWS = 4;
/** Threads are fetched three pages at a time: the visible page and its neighbours. */
const PAGE_SIZE = 16;
const SLICE_PIXELS = 3;
/** Two ranges count as equally long if they differ by no more than this share. */
const LENGTH_TOLERANCE = 0.01;

const showsThreads = persistent("showsThreads", true);

/**
 * Toggles a thread in the view's filter. Unless `adding`, the other threads are removed from it.
 */
function pick({ id, name }: ThreadActivity, adding: boolean): void {
  const { threads = [] } = view.peek();
  const others = threads.filter((thread) => thread !== id && thread !== name);
  const wasPicked = others.length < threads.length;
  if (adding) changeView({ threads: wasPicked ? others : [...others, id] });
  else changeView({ threads: wasPicked && !others.length ? [] : [id] });
}

function ThreadRow(props: {
  thread: ThreadActivity;
  rank: number;
  timeline: Timeline & { range: Span };
}) {
  const { thread, rank, timeline } = props;
  const { threads } = view.value;
  const isPicked = threads?.some((text) => text === thread.id || text === thread.name) ?? false;
  const total = new Figures(timeline, view.value).amount(thread.total);
  return (
    <button
      class={`thread ${threads && !isPicked ? "left-out" : ""}`}
      style={{ top: `${rank * ROW_HEIGHT}px` }}
      aria-label={`${threadName(thread)}, ${total}`}
      aria-pressed={isPicked}
      onClick={(event) => pick(thread, event.ctrlKey || event.metaKey || event.shiftKey)}
    >
      <span class="thread-name" title={`${thread.id}: ${total}. Ctrl+click picks several threads.`}>
        <span class="ellipsis grow">{threadName(thread)}</span>{" "}
        <span class="muted thread-total">{total}</span>
      </span>
      <Activity
        slices={thread.activity}
        running={thread.running}
        peak={timeline.peak}
        range={timeline.range}
      />
    </button>
  );
}

function AllThreads({ timeline }: { timeline: (Timeline & { range: Span }) | undefined }) {
  const hasSeveral = (timeline?.threadCount ?? 0) > 1;
  const title = opened.value?.metrics.find(({ name }) => name === timeline?.metric)?.title;
  return (
    <button
      class="thread all-threads"
      aria-label={hasSeveral ? undefined : `${title ?? ""} of all threads`}
      onClick={() => changeView({ threads: [] })}
    >
      <span class="thread-name">
        <span class="ellipsis">{hasSeveral ? "All threads" : title}</span>
      </span>
      {timeline && (
        <Activity
          slices={timeline.activity}
          running={timeline.running}
          range={timeline.range}
          peak={Math.max(...timeline.activity.map(Math.abs))}
        />
      )}
    </button>
  );
}

function Ranges({ span }: { span: Span }) {
  const { timeRange, baseRange } = shownRanges();
  const mark = (range: TimeRange | undefined, kind: string, label: string) =>
    range && (
      <div class={`range ${kind}`} style={placeIn(span, range)}>
        {label && <span>{label}</span>}
      </div>
    );
  return (
    <>
      {mark(baseRange, "before", "before")}
      {mark(timeRange, baseRange ? "after" : "", baseRange ? "after" : "")}
    </>
  );
}

function hintFor({ timeRange, baseRange, metric }: View, showsHeld: boolean): string {
  if (showsHeld && !timeRange)
    return "Click for what was held at a moment. Drag for what was allocated in a range and never freed";
  if (showsHeld && !baseRange && !comparing.value && metric === neverFreed().metric)
    return "Allocated in this range, and never freed";
  if (!timeRange && opened.value?.hasOnlyOrder)
    return "Each thread's samples are in order, but not at their times. Drag to select some";
  if (!timeRange) return "Drag to select a range of time";
  if (!baseRange) return comparing.value ? "Drag over the range to compare with this one" : "";
  // A longer range has more of everything, which would otherwise be read as a change in the code.
  const [before, after] = [toSpan(baseRange).width, toSpan(timeRange).width];
  if (Math.abs(after - before) <= before * LENGTH_TOLERANCE) return "";
  return `Unequal ranges: ${formatDuration(before)} before, ${formatDuration(after)} after`;
}

function Heading({ timeline }: { timeline: Timeline | undefined }) {
  const { threadCount = 0, held, running } = timeline ?? {};
  const { timeRange, baseRange } = view.value;
  const isComparing = timeRange !== undefined && (comparing.value || baseRange !== undefined);
  const hint = dragged.value ? formatRange(dragged.value.range) : hintFor(view.value, !!held);
  return (
    <div class="bar timeline-heading">
      {threadCount > 1 && (
        <ToolButton
          icon={showsThreads.value ? "chevron-down" : "chevron-right"}
          label={`${showsThreads.value ? "Hide" : "Show"} the ${countOf(threadCount, "thread")}`}
          onClick={() => (showsThreads.value = !showsThreads.value)}
        >
          {countOf(threadCount, "thread")}
        </ToolButton>
      )}
      <span class="muted ellipsis grow timeline-hint" role="status" title={hint}>
        {hint}
      </span>
      {running && (
        <span class="muted time-legend">
          <i /> running <i class="waiting" /> waiting
        </span>
      )}
      {timeRange && (
        <ToolButton
          icon="zoom-in"
          label="Zoom the timeline to the range"
          onClick={() => zoomTo(toSpan(timeRange))}
        />
      )}
      {isZoomed.value && (
        <ToolButton icon="zoom-out" label="Show the whole timeline" onClick={() => zoomTo()} />
      )}
      {baseRange && (
        <ToolButton
          icon="arrow-swap"
          label="Swap the two ranges"
          onClick={() => changeView({ timeRange: baseRange, baseRange: timeRange })}
        >
          Swap
        </ToolButton>
      )}
      {timeRange && (
        <ToolButton
          icon="git-compare"
          label="Compare with another range"
          pressed={isComparing}
          onClick={() => {
            comparing.value = !isComparing;
            changeView({ baseRange: undefined });
          }}
        >
          Compare
        </ToolButton>
      )}
    </div>
  );
}

export function TimelineStrip() {
  const tracks = useRef<HTMLDivElement>(null);
  const pixels = useSignal(0);
  const page = useSignal(0);
  useLayoutEffect(() => {
    const resizing = new ResizeObserver(
      ([entry]) => (pixels.value = entry?.contentRect.width ?? 0),
    );
    if (tracks.current) resizing.observe(tracks.current);
    return () => resizing.disconnect();
  }, []);

  // The number of slices is limited, because slices shorter than the time between samples would
  // alternate between full and empty.
  const visibleSamples =
    ((opened.value?.sampleCount ?? 0) * visibleSpan.value.width) / (duration.value || 1);
  // Memory in use is known for every moment.
  const maxSlices = opened.value?.heldMetric ? Infinity : Math.max(visibleSamples / 4, 10);
  const width =
    Math.ceil(Math.min(Math.max(pixels.value / SLICE_PIXELS, 100), maxSlices) / 10) * 10;
  const range = toSpan(toRange(visibleSpan.value));
  const firstRow = Math.max(page.value - 1, 0) * PAGE_SIZE;
  const { value } = useQuery(
    async (abort) => {
      const params = { view: untimedView.value, range, width, firstRow, rowCount: 3 * PAGE_SIZE };
      return { ...(await query("view/timeline", params, abort)), range, firstRow };
    },
    [opened.value, untimedView.value, range.start, range.width, width, firstRow],
  );
  const threadCount = value?.threadCount ?? 0;
  const listsThreads = value && threadCount > 1 && showsThreads.value;
  const { timeRange } = view.value;
  useLayoutEffect(() => {
    if (!timeRange) comparing.value = false;
  }, [timeRange]);

  return (
    <section class="timeline" aria-label="Timeline">
      <Heading timeline={value} />
      <div
        class="timeline-rows"
        onPointerDown={(event) =>
          tracks.current &&
          startDrag(
            event,
            tracks.current.getBoundingClientRect(),
            visibleSpan.value,
            value?.held && neverFreed(),
          )
        }
        onWheel={(event) =>
          tracks.current && onWheel(event, tracks.current.getBoundingClientRect())
        }
      >
        <div class="timeline-axis">
          <TimeAxis span={visibleSpan.value} pixels={pixels.value} />
        </div>
        {value?.held ? (
          <HeldTrack held={value.held} range={value.range} />
        ) : (
          <AllThreads timeline={value} />
        )}
        {listsThreads && (
          <div
            class="threads"
            style={{ height: `${Math.min(threadCount, VISIBLE_ROWS + 0.5) * ROW_HEIGHT}px` }}
            onScroll={(event) =>
              (page.value = Math.floor(event.currentTarget.scrollTop / ROW_HEIGHT / PAGE_SIZE))
            }
          >
            <div style={{ height: `${threadCount * ROW_HEIGHT}px` }}>
              {value.threads.map((thread, index) => (
                <ThreadRow
                  key={thread.id}
                  thread={thread}
                  rank={value.firstRow + index}
                  timeline={value}
                />
              ))}
            </div>
          </div>
        )}
        <div class="tracks" ref={tracks}>
          <Ranges span={visibleSpan.value} />
        </div>
        {value?.held && (
          <div class="marks">
            <HeldMarks held={value.held} />
          </div>
        )}
      </div>
    </section>
  );
}
