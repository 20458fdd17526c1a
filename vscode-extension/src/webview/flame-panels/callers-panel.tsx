// The Callers panel. It shows two flame graphs that share one root function, the pivot: its callers
// grow upwards and its callees downwards.
import { effect, untracked } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import type { Direction } from "../../shared/messages";
import { Failed, Notice, ToolButton } from "../components/controls";
import { levelHeightOf } from "../flame/camera";
import { FlameGraph, Legend } from "../flame/flame-graph";
import { Gestures } from "../flame/gestures";
import { jump } from "../navigation/jump";
import { pivot, pivotHistory, setPivot } from "../navigation/navigation";
import { query } from "../requests/host";
import { currentStyle } from "../state/flame-style";
import { functionTarget, select, selected, withInvert } from "../state/selection";
import { basis, panel, showError, view } from "../state/state";
import { LayoutLoader } from "../zoom/layout-loader";
import { boxActions, zoomEntry } from "./box-actions";
import { HistoryButtons, PaletteButton } from "./buttons";

/** Creates one of the two graphs, which reloads whenever the pivot or the basis changes. */
function half(direction: Direction, invert: boolean) {
  const loader = new LayoutLoader(() => ({ ...currentStyle(), direction }));
  const actions = boxActions(
    loader,
    (box) => loader.targetOf(box),
    (box) => [zoomEntry(() => gestures.zoomTo(box))],
  );
  const gestures: Gestures = new Gestures(loader.renderer, {
    ...actions,
    open(box) {
      if (box.frame && box.depth > 0) setPivot(box.frame);
      else actions.open(box);
    },
  });
  effect(() => {
    const [treeBasis, key] = [basis.value, pivot.value?.key];
    if (!treeBasis || key === undefined || panel.value !== "callers") {
      loader.stop();
      return;
    }
    untracked(() => {
      void loader.load({ view: withInvert(treeBasis.view, invert), pivot: key }, undefined, () => {
        const { whole } = loader.renderer;
        loader.renderer.selected.value = invert ? undefined : { ...whole, depth: 0 };
        loader.renderer.revealLevel(0);
      });
    });
  });
  return { loader, gestures };
}

export const callers = half("flame", true);
export const callees = half("icicle", false);
callers.loader.renderer.partner = callees.loader.renderer;
callees.loader.renderer.partner = callers.loader.renderer;

async function pivotOnHottest(): Promise<void> {
  const [hottest] = (await query("view/top", { view: view.peek(), limit: 1 })).rows;
  if (hottest) setPivot(hottest);
}

/** Makes the selected function the pivot. Does nothing if no function is selected. */
export function pivotOnSelection(): void {
  const choice = selected.peek();
  if (choice && (choice.box.depth > 0 || choice.pivot !== undefined)) setPivot(choice.box);
}

export function CallersPanel() {
  const current = pivot.value;
  useLayoutEffect(() => {
    if (current) void select(functionTarget(current.key));
    else pivotOnHottest().catch(showError);
  }, [current]);

  const failure = callees.loader.failure.value ?? callers.loader.failure.value;
  const isGone =
    failure?.field === "pivot" ||
    callees.loader.renderer.layouts.value?.overview.flame.rootWidth === 0;
  return (
    <>
      <div class="bar panel-bar">
        <HistoryButtons history={pivotHistory} step={(way) => pivotHistory[way]()} />
        <b class="path grow pivot-name" title={current?.name}>
          <bdi>{current?.name}</bdi>
        </b>
        <ToolButton
          icon="go-to-file"
          label="Go to source"
          disabled={isGone}
          onClick={() => current && jump(functionTarget(current.key))}
        />
        <PaletteButton renderer={callees.loader.renderer} />
      </div>
      {failure && !isGone ? (
        <Failed message={failure.message} />
      ) : isGone ? (
        <Notice
          icon="filter"
          title="This function is not in the current view"
          text="It has no samples under the current filters and metric. Undo the last change with Ctrl+Z, or show another function."
        >
          <button class="button" onClick={() => void pivotOnHottest().catch(showError)}>
            Show the hottest function
          </button>
        </Notice>
      ) : (
        <div class="halves" style={{ "--level-height": `${levelHeightOf(currentStyle())}px` }}>
          <h3 class="half-title">Callers</h3>
          <FlameGraph
            name="Callers"
            renderer={callers.loader.renderer}
            gestures={callers.gestures}
          />
          <FlameGraph
            name="Callees"
            renderer={callees.loader.renderer}
            gestures={callees.gestures}
          />
          <h3 class="half-title">
            Callees <span class="muted">Click a frame to put it in the middle.</span>
          </h3>
          <Legend renderer={callees.loader.renderer} />
        </div>
      )}
    </>
  );
}
