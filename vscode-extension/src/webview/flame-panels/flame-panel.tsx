// The Flame Graph panel.
import { Failed, ToolButton } from "../components/controls";
import { FlameGraph, Legend } from "../flame/flame-graph";
import { Gestures } from "../flame/gestures";
import { latestJump } from "../navigation/jump";
import { Finder } from "../search/finder";
import { currentStyle } from "../state/flame-style";
import { select } from "../state/selection";
import * as state from "../state/state";
import { flame, recordZoom, revealBox, stepZoom, zoomHistory, zoomToBox } from "../zoom/zoom";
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
    // The first click of a double click has asked to open an editor. Cancel that if it is pending.
    latestJump.next();
    recordZoom(box?.frame && box, gradual);
  },
});

export function FlamePanel() {
  const { direction } = currentStyle();
  const invert = state.view.value.invert === true;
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
        <PaletteButton />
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
