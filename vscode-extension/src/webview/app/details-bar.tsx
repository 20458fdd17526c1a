import type { Costs, SelfTotal } from "../../protocol";
import { countOf, formatLocation, formatPercent, formatValue } from "../../shared/format";
import { Icon } from "../components/controls";
import type { Figures } from "../format/figures";
import { placeName } from "../format/names";
import { jump } from "../navigation/jump";
import { located, type Selected, selected, targetOf } from "../state/selection";
import { inputs, note, opened, panel, view } from "../state/state";
import { figures, summary } from "../state/summary";
import { zoomedSpan } from "../zoom/zoom";

/** The cells for one cost. `zoom` is the width of the zoomed span, if a share of it is wanted. */
function CostCells(props: { costs: Costs; of: keyof SelfTotal; zoom?: number; printer: Figures }) {
  const { costs, of, zoom, printer } = props;
  const { before, after } = costs;
  return (
    <>
      <th>{of}</th>
      <td class={printer.trend(costs[of])}>{printer.cost(costs[of])}</td>
      <td>{printer.share(costs[of])}</td>
      <td class="muted aside">
        {before && after
          ? `${printer.amount(before[of])} → ${printer.amount(after[of])}`
          : zoom && `${formatPercent(costs[of], zoom)} of zoom`}
      </td>
    </>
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
  return (
    <table class="figures">
      {!isFunction && (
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
  const { text, action } = note.value;
  return (
    <>
      <Icon name="info" />
      <span class="ellipsis note" title={text}>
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
  const text = formatLocation({
    file: located.value?.recorded ?? box.file,
    line: located.value?.line || box.line,
  });
  return (
    <button
      class="link path"
      title={text}
      hidden={!text}
      onClick={() => jump(targetOf(choice), { takeFocus: true })}
    >
      <bdi>{text}</bdi>
    </button>
  );
}

function screenReaderText({ box, invert }: Selected, printer: Figures): string {
  const self = invert ? "" : `, self ${printer.costAndShare(box.self)}`;
  const inlined = box.inlined === "always" ? ", inlined" : "";
  return `${placeName(box)}${inlined}, total ${printer.costAndShare(box.total)}${self}, depth ${box.depth}`;
}

/**
 * The bar at the bottom of a tab. It describes the selection, or the profile if nothing is
 * selected. Its height is fixed, so that selecting never moves the graph under the pointer.
 */
export function DetailsBar() {
  const [choice, printer] = [selected.value, figures.value];
  const isOfBaseline =
    view.value.baseRange ?? (inputs.value.baseMode !== "subtract" && inputs.value.base);
  const duration = summary.value?.comparison ? 0 : opened.value?.durationNanos;
  return (
    <footer class="details" aria-label="Details">
      <div class="details-head">
        <div class="details-line">
          {choice ? (
            <>
              <b class="ellipsis details-name" title={choice.box.name}>
                {placeName(choice.box)}
              </b>
              {choice.box.inlined === "always" && <span class="muted">(inlined)</span>}
              <span class="muted">
                {countOf(choice.box.samples, "sample")}
                {choice.box.before && ", before and after"}
              </span>
            </>
          ) : (
            summary.value && (
              <>
                <b>{summary.value.metric}</b>
                <span>{printer?.amount(summary.value.total)}</span>
                {isOfBaseline && <span class="muted">in the baseline</span>}
                {!!duration && (
                  <span class="muted ellipsis">
                    recorded over {formatValue(duration, { unit: "ns", scale: 1 })}
                  </span>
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
            <span class="ellipsis">
              Select a frame to see its figures and its source. Press ? for help.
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
