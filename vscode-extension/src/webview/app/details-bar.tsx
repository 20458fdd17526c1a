import type { BoxDetails, ChartBox, Costs, SelfTotal } from "../../protocol";
import {
  countOf,
  formatDuration,
  formatLocation,
  formatPercent,
  shortPath,
} from "../../shared/format";
import { metricLabel } from "../../shared/metrics";
import { toSpan } from "../../shared/moments";
import { labelKeyOf } from "../../shared/row-filters";
import { Icon } from "../components/controls";
import { contains } from "../flame/layout";
import { durationRemark, pausesOf } from "../format/duration";
import type { Figures } from "../format/figures";
import { placeName } from "../format/names";
import { jump } from "../navigation/jump";
import { located, type Selected, selected, targetOf } from "../state/selection";
import { note, opened, panel, view } from "../state/state";
import { figures, summary } from "../state/summary";
import { selectedChartBox } from "../time/chart-panel";
import { zoomedSpan } from "../zoom/zoom";
import { wholeText } from "./whole";

/** The cells for one cost. `zoom` is the width of the zoomed span, if a share of it is wanted. */
function CostCells(props: { costs: Costs; of: keyof SelfTotal; zoom?: number; printer: Figures }) {
  const { costs, of, zoom, printer } = props;
  const { before, after } = costs;
  return (
    <>
      <th>{of}</th>
      <td
        class={printer.trend(costs[of], costs.judged?.[of])}
        title={printer.verdict(costs.judged?.[of])}
      >
        {printer.cost(costs[of])}
      </td>
      <td>{printer.share(costs[of])}</td>
      <td class={`muted aside aside-${of}`}>
        {before && after
          ? `${printer.amount(before[of])} → ${printer.amount(after[of])}`
          : zoom && `${formatPercent(costs[of], zoom)} of zoom`}
      </td>
    </>
  );
}

/** Whether a box of the flame chart has samples that the view's time range leaves out. */
function exceedsRange(box: ChartBox): boolean {
  const { timeRange } = view.value;
  return timeRange !== undefined && !contains(toSpan(timeRange), box);
}

/** The cost of a box of the flame chart, which is only one stretch of its call path's time. */
function ChartBoxRow({ box, printer }: { box: ChartBox; printer: Figures }) {
  return (
    <tr>
      <th scope="row">{exceedsRange(box) ? "Whole box" : "This box"}</th>
      <th>total</th>
      <td>{printer.amount(box.cost)}</td>
      <td>{!printer.summary.comparison && printer.share(box.cost)}</td>
    </tr>
  );
}

/** What follows the name: the number of samples, or how long a box of the flame chart lasts. */
function Extent({ box, printer }: { box: BoxDetails; printer: Figures }) {
  const chartBox = selectedChartBox.value;
  // Pyroscope sends sums, and not how many samples went into them.
  const hasCounts = opened.value?.writer !== "Pyroscope";
  const parts = chartBox
    ? [
        `lasts ${formatDuration(chartBox.width)}`,
        pausesOf(chartBox, printer.summary) > 0 && "with pauses",
        exceedsRange(chartBox) && "partly outside the time range",
      ]
    : box.judged
      ? [printer.verdict(box.judged.total)]
      : hasCounts
        ? [countOf(box.samples, "sample"), box.before && "before and after"]
        : [];
  const remark = chartBox && durationRemark(chartBox, printer.summary);
  return (
    <span class="muted ellipsis details-extent" title={remark}>
      {parts.filter(Boolean).join(", ")}
    </span>
  );
}

function Table({ choice, printer }: { choice: Selected; printer: Figures }) {
  const { box, pivot, invert } = choice;
  const span =
    panel.value === "flame" && pivot === undefined && !view.value.mean
      ? zoomedSpan.value
      : undefined;
  // An ancestor of the zoomed box is wider than the zoom, so its share would exceed 100%.
  const zoom = span && box.width <= span.width * (1 + 1e-9) ? span.width : undefined;
  const isFunction = pivot !== undefined && box.depth === 0;
  const everywhere = box.everywhere ?? (isFunction ? box : undefined);
  const chartBox = selectedChartBox.value;
  return (
    <table class="figures">
      {chartBox && <ChartBoxRow box={chartBox} printer={printer} />}
      {!isFunction && !chartBox && (
        <tr>
          <th scope="row">{box.depth ? "This path" : "All stacks"}</th>
          <CostCells costs={box} of="total" zoom={zoom} printer={printer} />
          {!invert && <CostCells costs={box} of="self" zoom={zoom} printer={printer} />}
        </tr>
      )}
      {everywhere && (
        <tr>
          <th scope="row">All paths</th>
          <CostCells costs={everywhere} of="total" printer={printer} />
          <CostCells costs={everywhere} of="self" printer={printer} />
        </tr>
      )}
    </table>
  );
}

function Note() {
  if (!note.value) return null;
  const { text, isError, action } = note.value;
  return (
    <>
      <Icon name={isError ? "error" : "info"} />
      <span class={`ellipsis note ${isError ? "problem" : ""}`} title={text}>
        {text}
      </span>
      {action && (
        <button class="link" onClick={action.run}>
          {action.label}
        </button>
      )}
    </>
  );
}

function Location({ choice }: { choice: Selected }) {
  const { box } = choice;
  const label = labelKeyOf({ file: box.file }, view.value);
  if (label !== undefined) {
    return <span class="ellipsis">A value of the label “{label}”, which has no source.</span>;
  }
  const file = located.value?.recorded ?? box.file;
  const line = located.value?.line || box.line;
  return (
    <button
      class="link path"
      title={formatLocation({ file, line })}
      hidden={!file}
      onClick={() => jump(targetOf(choice), { takeFocus: true })}
    >
      <bdi>{formatLocation({ file: shortPath(file), line })}</bdi>
    </button>
  );
}

function screenReaderText({ box, invert }: Selected, printer: Figures): string {
  const self = invert ? "" : `, self ${printer.costAndShare(box.self)}`;
  const inlined = box.inlined === "always" ? ", inlined" : "";
  const verdict = box.judged ? `, ${printer.verdict(box.judged.total)}` : "";
  return `${placeName(box)}${inlined}, total ${printer.costAndShare(box.total)}${verdict}${self}, depth ${box.depth}`;
}

/**
 * The bar at the bottom of a tab. It describes the selection, or the profile if nothing is
 * selected. Its height is fixed, so that selecting never moves the graph under the pointer.
 */
export function DetailsBar() {
  const [choice, printer] = [selected.value, figures.value];
  const metric = opened.value?.metrics.find(({ name }) => name === summary.value?.metric);
  const duration = summary.value?.comparison ? 0 : opened.value?.durationNanos;
  return (
    <footer
      class={`details ${summary.value?.comparison ? "of-comparison" : ""}`}
      aria-label="Details"
    >
      <div class="details-head">
        <div class="details-line">
          {choice ? (
            <>
              <b class="path details-name" title={choice.box.name}>
                <bdi>{placeName(choice.box)}</bdi>
              </b>
              {choice.box.inlined === "always" && <span class="muted">(inlined)</span>}
              {printer && <Extent box={choice.box} printer={printer} />}
            </>
          ) : (
            summary.value && (
              <>
                <b class="ellipsis">{metric ? metricLabel(metric) : summary.value.metric}</b>
                <span>{wholeText.value}</span>
                {!!duration && (
                  <span class="muted ellipsis">recorded over {formatDuration(duration)}</span>
                )}
              </>
            )
          )}
        </div>
        <div class="details-line muted" role="status">
          {note.value ? (
            <Note />
          ) : choice ? (
            <Location choice={choice} />
          ) : (
            <span class="ellipsis" title={metric?.description}>
              {metric?.description} Select a frame to see its figures and its source. Press ? for
              help.
            </span>
          )}
        </div>
      </div>
      {choice && printer && <Table choice={choice} printer={printer} />}
      <div class="visually-hidden" aria-live="polite" aria-atomic="true">
        {choice && printer && screenReaderText(choice, printer)}
      </div>
    </footer>
  );
}
