// The Flame Chart panel: one thread's stacks in order of time, drawn by the flame graph's renderer.
import { computed, effect, untracked } from "@preact/signals";
import type { Span } from "../../protocol";
import { formatPercent, formatValue } from "../../shared/format";
import { Failed, ToolButton } from "../components/controls";
import { tidyView } from "../../shared/view-fields";
import { FlameGraph, Legend } from "../flame/flame-graph";
import { Gestures } from "../flame/gestures";
import { boxActions, zoomEntry } from "../flame-panels/box-actions";
import { PaletteButton } from "../flame-panels/buttons";
import { HistoryButtons } from "../flame-panels/buttons";
import { toRange, toSpan } from "../../shared/moments";
import { latestJump } from "../navigation/jump";
import { query } from "../requests/host";
import { useQuery } from "../requests/use-query";
import { Finder, type Found, type Match } from "../search/finder";
import { currentStyle } from "../state/flame-style";
import { History } from "../state/history";
import { select, type Target } from "../state/selection";
import * as state from "../state/state";
import { recall, remember } from "../state/stored";
import { duration, untimedView } from "../state/time";
import { LayoutLoader } from "../zoom/layout-loader";
import { TimeAxis } from "./axis";

// The chart's widths are times, so the view's unit and divisor, which are for the metric, do not
// apply.
export const chart = new LayoutLoader(() => ({
  ...currentStyle(),
  direction: "icicle",
  printing: {},
}));

/** The first thread in the view's filter. If there is none, the daemon picks the busiest thread. */
const thread = computed(() => state.view.value.threads?.[0]);
const chartParams = () => ({ view: untimedView.peek(), thread: thread.peek() });

/** The zoom history, in nanoseconds. Undefined stands for the whole chart. */
const zooms = new History(recall("chartZoom") as Span | undefined);
remember("chartZoom", () => zooms.current.value);

function recordZoom(gradual = false): void {
  const span = chart.renderer.span.peek();
  zooms.push(
    span.width < chart.renderer.whole.width ? span : undefined,
    gradual ? "gradual" : undefined,
  );
}

export function stepChartZoom(way: "back" | "forward"): void {
  zooms[way]();
  chart.renderer.moveTo(zooms.current.peek() ?? chart.renderer.whole, true);
}

/**
 * Returns the target for a box: its call path, in a view of only the box's thread and time range.
 */
async function targetOf({ depth, start }: Match): Promise<Target> {
  const { view } = chartParams();
  const box = await query("view/chartBox", { ...chartParams(), at: { depth, offset: start } });
  const narrowed = tidyView({ ...view, threads: [box.thread], timeRange: toRange(box) });
  return { view: narrowed, selection: { path: box.path } };
}

function keepTime(span: Span): void {
  state.changeView({ timeRange: toRange(span), baseRange: undefined });
}

const gestures: Gestures = new Gestures(chart.renderer, {
  ...boxActions(chart, targetOf, (box) => [
    zoomEntry(() => gestures.zoomTo(box)),
    { label: "Keep only this time range", run: () => keepTime(box) },
  ]),
  zoomed({ gradual }) {
    latestJump.next();
    recordZoom(gradual);
  },
});

effect(() => {
  const search = state.search.value.text ? state.search.value : undefined;
  const request = { view: untimedView.value, chart: { thread: thread.value }, search };
  if (!state.opened.value || duration.value === undefined || state.panel.value !== "chart") {
    chart.stop();
    return;
  }
  untracked(() => {
    const findZoom = () => Promise.resolve(zooms.current.value);
    void chart.load(request, findZoom, () => (chart.renderer.selected.value = undefined));
  });
});

// The chart zooms to each newly selected time range. The user can then zoom it without changing the
// range.
let followed = JSON.stringify(state.view.peek().timeRange);
effect(() => {
  const { timeRange } = state.view.value;
  if (JSON.stringify(timeRange) === followed) return;
  followed = JSON.stringify(timeRange);
  untracked(() => {
    zooms.push(timeRange && toSpan(timeRange));
    chart.renderer.moveTo(
      zooms.current.value ?? chart.renderer.whole,
      state.panel.value === "chart",
    );
  });
});

async function findInChart(signal: AbortSignal): Promise<Found> {
  const found = await query(
    "view/chartSearch",
    { ...chartParams(), search: state.search.peek() },
    signal,
  );
  const time = formatValue(found.matched, { unit: "ns", scale: 1 });
  return { ...found, share: `${time} (${formatPercent(found.matched, duration.peek() ?? 0)})` };
}

function onMatch(box: Match): void {
  chart.renderer.selected.value = box;
  if (chart.renderer.revealBox(box)) recordZoom(true);
  targetOf(box).then(select, state.showError);
}

export function ChartPanel() {
  const dependencies = [state.opened.value, untimedView.value, thread.value];
  const { value: root } = useQuery(
    (signal) => query("view/chartBox", { ...chartParams(), at: { depth: 0, offset: 0 } }, signal),
    dependencies,
  );
  const zoom = zooms.current.value;
  return (
    <>
      <div class="bar panel-bar">
        <HistoryButtons history={zooms} step={stepChartZoom} />
        <span
          class="ellipsis grow pivot-name"
          title="Click a thread in the timeline to see its chart."
        >
          <b>{root?.thread}</b>{" "}
          {root?.thread && !thread.value && <span class="muted">(the busiest thread)</span>}
        </span>
        <Finder onMatch={onMatch} find={findInChart} dependencies={dependencies} />
        <ToolButton
          icon="filter"
          label="Keep only the visible time range"
          disabled={!zoom}
          onClick={() => zoom && keepTime(zoom)}
        />
        <PaletteButton />
      </div>
      {chart.failure.value ? (
        <Failed message={chart.failure.value.message} />
      ) : (
        <>
          <ChartAxis />
          <FlameGraph name="Flame chart" renderer={chart.renderer} gestures={gestures} />
        </>
      )}
      <Legend renderer={chart.renderer} />
    </>
  );
}

function ChartAxis() {
  const { span, width } = chart.renderer.target.value;
  return (
    <div class="chart-axis" style={{ width: `${width}px` }}>
      {chart.renderer.layouts.value && <TimeAxis span={span} pixels={width} />}
    </div>
  );
}
