// The Flame Graph panel.
import type { Span } from "../../protocol";
import { formatPercent } from "../../shared/format";
import { forWidths } from "../../shared/view-fields";
import { Failed, ToolButton } from "../components/controls";
import { FlameGraph, Legend } from "../flame/flame-graph";
import { Gestures } from "../flame/gestures";
import { query } from "../requests/host";
import { Finder } from "../search/finder";
import { currentStyle } from "../state/flame-style";
import { select } from "../state/selection";
import * as state from "../state/state";
import { wholeUnits } from "../zoom/layout-loader";
import {
  flame,
  recordZoom,
  revealBox,
  stepZoom,
  zoomedSpan,
  zoomHistory,
  zoomToBox,
} from "../zoom/zoom";
import { boxActions, zoomEntry } from "./box-actions";
import { Breadcrumbs } from "./breadcrumbs";
import { HistoryButtons, PaletteButton } from "./buttons";

const gestures: Gestures = new Gestures(flame.renderer, {
  ...boxActions(
    flame,
    (box) => flame.targetOf(box),
    (box) => [zoomEntry(() => zoomToBox(box))],
  ),
  zoomed({ box, gradual }) {
    recordZoom(box?.frame && box, gradual);
  },
});

async function shareOfZoom(zoom: Span, signal: AbortSignal): Promise<string> {
  const range = wholeUnits(zoom);
  const params = {
    view: forWidths(state.view.peek()),
    search: state.search.peek(),
    range,
    limit: 0,
  };
  const { matchedInRange = 0 } = await query("view/search", params, signal);
  return `${formatPercent(matchedInRange, range.width)} of zoom`;
}

export function FlamePanel() {
  const { direction } = currentStyle();
  const invert = state.view.value.invert === true;
  const zoom = zoomedSpan.value;
  return (
    <>
      <div class="bar panel-bar">
        <HistoryButtons history={zoomHistory} step={stepZoom} />
        <Breadcrumbs />
        <Finder
          onMatch={(box) => {
            void select(flame.targetOf(box));
            revealBox(box);
          }}
          zoom={zoom && { span: zoom, share: shareOfZoom }}
        />
        <ToolButton
          icon="call-incoming"
          label="Invert: start from the leaves"
          keys="I"
          pressed={invert}
          onClick={() => state.changeView({ invert: !invert })}
        >
          <span class="when-wide">Invert</span>
        </ToolButton>
        <ToolButton
          icon="fold-up"
          label="Root at the bottom"
          pressed={direction === "flame"}
          onClick={() => (state.chosenDirection.value = direction === "flame" ? "icicle" : "flame")}
        />
        <PaletteButton renderer={flame.renderer} />
      </div>
      {flame.failure.value ? (
        <Failed message={flame.failure.value.message} />
      ) : (
        <FlameGraph name="Flame graph" renderer={flame.renderer} gestures={gestures} />
      )}
      <Legend renderer={flame.renderer} />
    </>
  );
}
