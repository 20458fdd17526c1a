import { useLayoutEffect, useRef } from "preact/hooks";
import { BoxFlag, type SelfTotal } from "../../protocol";
import { countOf, formatDuration, formatLocation } from "../../shared/format";
import { durationRemark } from "../format/duration";
import { Figures } from "../format/figures";
import { formatRange, toRange } from "../../shared/moments";
import { placeName } from "../format/names";
import { type Box, costsOf, hasCost } from "./layout";
import { runtimeKindOf } from "./palette";
import type { FlameRenderer } from "./renderer";

const OFFSET = 14;
const MARGIN = 6;

/** A layout has a verdict only for a box's total, so a change in its self cost gets no colour. */
function CostRow(props: { title: string; of: keyof SelfTotal; box: Box; figures: Figures }) {
  const { title, of, box, figures } = props;
  const costs = costsOf(box);
  const trend = of === "self" && box.judged ? "" : figures.trend(costs[of], box.judged);
  return (
    <tr>
      <th>{title}</th>
      {costs.before && costs.after && (
        <td class="muted">
          {figures.amount(costs.before[of])} → {figures.amount(costs.after[of])}
        </td>
      )}
      <td class={trend}>{figures.cost(costs[of])}</td>
      <td class="muted">{figures.share(costs[of])}</td>
    </tr>
  );
}

/** Describes the box under the pointer. It uses only the layout, so it needs no request. */
export function Tooltip({ renderer }: { renderer: FlameRenderer }) {
  const element = useRef<HTMLDivElement>(null);
  const hover = renderer.hover.value;
  const layout = renderer.layouts.value?.overview;

  useLayoutEffect(() => {
    if (!element.current || !hover) return;
    const { offsetWidth, offsetHeight, style } = element.current;
    const fitsBelow = hover.y + OFFSET + offsetHeight < innerHeight - MARGIN;
    const x = Math.max(Math.min(hover.x + OFFSET, innerWidth - offsetWidth - MARGIN), MARGIN);
    const y = fitsBelow ? hover.y + OFFSET : Math.max(hover.y - OFFSET - offsetHeight, MARGIN);
    style.translate = `${Math.round(x)}px ${Math.round(y)}px`;
  });

  if (!hover || !layout) return null;
  const { box } = hover;
  const { frame } = box;
  const rowProps = {
    box,
    figures: new Figures(layout.flame, renderer.style().printing),
  };
  const inverseTitle = box.self ? "Self" : box.depth ? "Through this caller" : "Total";
  const isChart = layout.request.chart !== undefined;
  return (
    <div class="tooltip" role="tooltip" ref={element}>
      <div class="tooltip-name">
        {frame
          ? placeName(frame)
          : `${countOf(box.merged, isChart ? "sample" : "frame")} too narrow to draw`}
        {(box.flags & BoxFlag.inlined) !== 0 && <span class="muted"> (inlined)</span>}
      </div>
      <div class="tooltip-place muted">
        {frame
          ? formatLocation({ ...frame, line: frame.line || frame.startLine })
          : "Double-click to zoom in."}
      </div>
      <div class="muted">{runtimeKindOf(box)?.label}</div>
      {isChart && <div class="muted">{formatRange(toRange(box))}</div>}
      <table class="figures">
        {hasCost(box) && (
          <CostRow title={layout.inverted ? inverseTitle : "Total"} of="total" {...rowProps} />
        )}
        {frame && !layout.inverted && !isChart && <CostRow title="Self" of="self" {...rowProps} />}
        {isChart && (
          <tr>
            <th>Duration</th>
            <td>{formatDuration(box.width)}</td>
          </tr>
        )}
      </table>
      {box.judged && <div class="tooltip-remark muted">{rowProps.figures.verdict(box.judged)}</div>}
      {isChart && frame && (
        <div class="tooltip-remark muted">{durationRemark(box, layout.flame)}</div>
      )}
    </div>
  );
}
