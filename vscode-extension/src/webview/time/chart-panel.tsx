// One thread's stacks in order of time, in the flame graph's renderer.
import { computed, effect, untracked } from "@preact/signals";
import type { Span } from "../../protocol";
import { formatPercent, formatValue } from "../../shared/format";
import { Failed, ToolButton } from "../components/controls";
import { tidyView } from "../filters/fields";
import { FlameGraph, Legend } from "../flame/flame-graph";
import { Gestures } from "../flame/gestures";
import {
  frameActions,
  HistoryButtons,
  PaletteButton,
  zoomEntry,
} from "../flame-panels/flame-panel";
import { toRange, toSpan } from "../format/moments";
import { query } from "../requests/host";
import { useQuery } from "../requests/use-query";
import { Finder, type Found, type Match } from "../search/search-box";
import { History } from "../state/history";
import { jumping, select, type Target } from "../state/selection";
import * as state from "../state/state";
import { duration, untimedView } from "../state/time";
import { currentStyle, LayoutLoader } from "../zoom/layout-loader";
import { TimeAxis } from "./axis";

// Time is in its own unit, whatever the metric's is printed in.
export const chart = new LayoutLoader(() => ({
  ...currentStyle(),
  direction: "icicle",
  printing: {},
}));

/** The first of the threads that are picked; with none, the daemon takes the busiest. */
const thread = computed(() => state.view.value.threads?.[0]);
const onThread = () => ({ view: untimedView.peek(), thread: thread.peek() });

const zooms = new History(state.recall("chartZoom") as Span | undefined);
state.remember("chartZoom", () => zooms.current.value);

function recordZoom(gradual = false): void {
  const span = chart.view.span.peek();
  zooms.push(
    span.width < chart.view.whole.width ? span : undefined,
    gradual ? "gradual" : undefined,
  );
}

export function stepChartZoom(way: "back" | "forward"): void {
  zooms[way]();
  chart.view.moveTo(zooms.current.peek() ?? chart.view.whole, true);
}

/** The same call path, in a view of only this box's thread and time. */
async function targetOf({ depth, start }: Match): Promise<Target> {
  const { view } = onThread();
  const box = await query("view/chartBox", { ...onThread(), at: { depth, offset: start } });
  const narrowed = tidyView({ ...view, threads: [box.thread], timeRange: toRange(box) });
  return { view: narrowed, selection: { path: box.path } };
}

function keepTime(span: Span): void {
  state.changeView({ timeRange: toRange(span), baseRange: undefined });
}

const gestures: Gestures = new Gestures(chart.view, {
  ...frameActions(chart, targetOf, (box) => [
    zoomEntry(() => gestures.zoomTo(box)),
    { label: "Keep only this stretch of time", run: () => keepTime(box) },
  ]),
  zoomed({ gradual }) {
    jumping.next();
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
    void chart.load(request, findZoom, () => (chart.view.selected.value = undefined));
  });
});

// The chart goes to each range that is selected, and can then be zoomed on its own.
let followed = JSON.stringify(state.view.peek().timeRange);
effect(() => {
  const { timeRange } = state.view.value;
  if (JSON.stringify(timeRange) === followed) return;
  followed = JSON.stringify(timeRange);
  untracked(() => {
    zooms.push(timeRange && toSpan(timeRange));
    chart.view.moveTo(zooms.current.value ?? chart.view.whole, state.panel.value === "chart");
  });
});

async function findInChart(signal: AbortSignal): Promise<Found> {
  const found = await query(
    "view/chartSearch",
    { ...onThread(), search: state.search.peek() },
    signal,
  );
  const time = formatValue(found.matched, { unit: "ns", scale: 1 });
  return { ...found, share: `${time} (${formatPercent(found.matched, duration.peek() ?? 0)})` };
}

function onMatch(box: Match): void {
  chart.view.selected.value = box;
  if (chart.view.bringIntoSight(box)) recordZoom(true);
  targetOf(box).then(select, state.report);
}

export function ChartPanel() {
  const inputs = [state.opened.value, untimedView.value, thread.value];
  const { value: root } = useQuery(
    (signal) => query("view/chartBox", { ...onThread(), at: { depth: 0, offset: 0 } }, signal),
    inputs,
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
        <Finder onMatch={onMatch} find={findInChart} inputs={inputs} />
        <ToolButton
          icon="filter"
          label="Keep only the time in sight"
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
          <FlameGraph name="Flame chart" view={chart.view} gestures={gestures} />
        </>
      )}
      <Legend view={chart.view} />
    </>
  );
}

function ChartAxis() {
  const { span, width } = chart.view.target.value;
  return (
    <div class="chart-axis" style={{ width: `${width}px` }}>
      {chart.view.layouts.value && <TimeAxis span={span} pixels={width} />}
    </div>
  );
}
