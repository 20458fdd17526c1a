// The Flame Chart panel: one thread's stacks in order of time, drawn by the flame graph's renderer.
import { computed, effect, signal, untracked } from "@preact/signals";
import type { ChartBox, Span } from "../../protocol";
import { formatPercent } from "../../shared/format";
import { Failed, ToolButton } from "../components/controls";
import { tidyView } from "../../shared/view-fields";
import { FlameGraph, Legend } from "../flame/flame-graph";
import { Gestures } from "../flame/gestures";
import { boxActions, zoomEntry } from "../flame-panels/box-actions";
import { HistoryButtons, PaletteButton } from "../flame-panels/buttons";
import { toRange, toSpan } from "../../shared/moments";
import { query } from "../requests/host";
import { useQuery } from "../requests/use-query";
import { Finder, type Found, type Match, searchTree } from "../search/finder";
import { currentStyle } from "../state/flame-style";
import { History } from "../state/history";
import { select, selected, type Target } from "../state/selection";
import * as state from "../state/state";
import { recall, remember } from "../state/stored";
import { duration, untimedView } from "../state/time";
import { LayoutLoader } from "../zoom/layout-loader";
import { placeIn, TimeAxis } from "./axis";

export const chart = new LayoutLoader(() => {
  const style = currentStyle();
  // A box of the chart has no self cost to take a heat from.
  const palette = style.palette === "heat" ? "package" : style.palette;
  return { ...style, direction: "icicle", palette };
});

/**
 * The first thread in the view's filter, as an id or a name. Of the threads with that name, or of
 * all threads if there is no filter, the daemon picks the busiest.
 */
const thread = computed(() => state.view.value.threads?.[0]);
const chartParams = () => ({ view: untimedView.peek(), thread: thread.peek() });

/** Returns the id of the thread that the chart shows. */
export async function chartThread(signal?: AbortSignal): Promise<string> {
  const at = { depth: 0, offset: 0 };
  return (await query("view/chartBox", { ...chartParams(), at }, signal)).thread;
}

/** The box that was last selected in the chart. It is one of the boxes of the selected call path. */
const lastBox = signal<ChartBox | undefined>();

/** The selected box, while the chart is shown and nothing else has been selected since. */
export const selectedChartBox = computed(() => {
  const isCurrent = lastBox.value?.path.join() === selected.value?.path.join();
  const isShown = state.panel.value === "chart" && chart.renderer.selected.value;
  return isCurrent && isShown ? lastBox.value : undefined;
});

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
  lastBox.value = box;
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

/** Searches the chart's thread within the view's time range. The cost is that of the tables. */
async function findInChart(signal: AbortSignal): Promise<Found> {
  const { view } = chartParams();
  const { timeRange } = state.view.peek();
  const params = {
    ...chartParams(),
    search: state.search.peek(),
    range: timeRange && toSpan(timeRange),
  };
  const threads = [await chartThread(signal)];
  const [found, { share }] = await Promise.all([
    query("view/chartSearch", params, signal),
    searchTree({ ...view, threads, timeRange }, 0, signal),
  ]);
  return { ...found, share, scope: timeRange && "in the time range" };
}

/** Returns the share of the zoomed time for which the thread had a match on its stack. */
async function shareOfZoom(zoom: Span, signal: AbortSignal): Promise<string> {
  const range = toSpan(toRange(zoom));
  const params = { ...chartParams(), search: state.search.peek(), range };
  const { matched } = await query("view/chartSearch", params, signal);
  return `${formatPercent(matched, range.width)} of the visible time`;
}

function onMatch(box: Match): void {
  chart.renderer.selected.value = box;
  if (chart.renderer.revealBox(box)) recordZoom(true);
  targetOf(box).then(select, state.showError);
}

/** The chart shows one thread, while the view may keep several. */
function whyThisThread(id: string): string {
  const { threads = [] } = state.view.value;
  if (!threads.length) return "(the busiest thread)";
  if (threads.length > 1) return `(the first of ${threads.length} that are picked)`;
  return threads[0] === id ? "" : "(the busiest of that name)";
}

export function ChartPanel() {
  const dependencies = [state.opened.value, untimedView.value, thread.value];
  const { value: shown } = useQuery(chartThread, dependencies);
  const zoom = zooms.current.value;
  return (
    <>
      <div class="bar panel-bar">
        <HistoryButtons history={zooms} step={stepChartZoom} />
        <span
          class="ellipsis grow pivot-name"
          title="Click a thread in the timeline to see its chart."
        >
          <b>{shown}</b> {shown && <span class="muted">{whyThisThread(shown)}</span>}
        </span>
        <Finder
          onMatch={onMatch}
          find={findInChart}
          dependencies={[...dependencies, JSON.stringify(state.view.value.timeRange)]}
          zoom={zoom && { span: zoom, share: shareOfZoom }}
        />
        <ToolButton
          icon="filter"
          label="Keep only the visible time range"
          disabled={!zoom}
          onClick={() => zoom && keepTime(zoom)}
        />
        <PaletteButton renderer={chart.renderer} />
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

/** The chart draws the whole time, so its axis marks the range that the tables and the search keep. */
function ChartAxis() {
  const { span, width } = chart.renderer.target.value;
  const { timeRange } = state.view.value;
  return (
    <div class="chart-axis" style={{ width: `${width}px` }}>
      {timeRange && <div class="chart-range" style={placeIn(span, timeRange)} />}
      {chart.renderer.layouts.value && <TimeAxis span={span} pixels={width} />}
    </div>
  );
}
