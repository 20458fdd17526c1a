import { effect, untracked } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import type { Direction } from "../../shared/messages";
import { Failed, Notice, ToolButton } from "../components/controls";
import { FlameGraph, Legend } from "../flame/flame-graph";
import { Gestures } from "../flame/gestures";
import { rowHeightOf } from "../flame/paint";
import { pivot, pivotHistory, setPivot } from "../navigation/navigation";
import { query } from "../requests/host";
import { functionTarget, jump, select, selected, withInvert } from "../state/selection";
import { basis, panel, report, view } from "../state/state";
import { currentStyle, LayoutLoader } from "../zoom/layout-loader";
import { frameActions, HistoryButtons, PaletteButton, zoomEntry } from "./flame-panel";

function half(direction: Direction, invert: boolean) {
  const loader = new LayoutLoader(() => ({ ...currentStyle(), direction }));
  const actions = frameActions(
    loader,
    (box) => loader.targetOf(box),
    (box) => [zoomEntry(() => gestures.zoomTo(box))],
  );
  const gestures: Gestures = new Gestures(loader.view, {
    ...actions,
    open(box, at) {
      if (box.frame && box.depth > 0) setPivot(box.frame);
      else actions.open(box, at);
    },
  });
  effect(() => {
    const [under, key] = [basis.value, pivot.value?.key];
    if (!under || key === undefined || panel.value !== "callers") {
      loader.stop();
      return;
    }
    untracked(() => {
      void loader.load({ view: withInvert(under.view, invert), pivot: key }, undefined, () => {
        const { whole } = loader.view;
        loader.view.selected.value = invert ? undefined : { ...whole, depth: 0 };
        loader.view.revealRow(0);
      });
    });
  });
  return { loader, gestures };
}

export const callers = half("flame", true);
export const callees = half("icicle", false);
callers.loader.view.partner = callees.loader.view;
callees.loader.view.partner = callers.loader.view;

async function pivotOnHottest(): Promise<void> {
  const [hottest] = (await query("view/top", { view: view.peek(), limit: 1 })).rows;
  if (hottest) setPivot(hottest);
}

/** For a switch to this panel: it starts from the selection, if that is a function. */
export function pivotOnSelection(): void {
  const choice = selected.peek();
  if (choice && (choice.box.depth > 0 || choice.pivot !== undefined)) setPivot(choice.box);
}

export function CallersPanel() {
  const current = pivot.value;
  useLayoutEffect(() => {
    if (current) void select(functionTarget(current.key));
    else pivotOnHottest().catch(report);
  }, [current]);

  const failure = callees.loader.failure.value ?? callers.loader.failure.value;
  const isGone =
    failure?.field === "pivot" || callees.loader.view.layouts.value?.overview.flame.rootWidth === 0;
  return (
    <>
      <div class="bar panel-bar">
        <HistoryButtons history={pivotHistory} step={(way) => pivotHistory[way]()} />
        <b class="ellipsis grow pivot-name" title={current?.name}>
          {current?.name}
        </b>
        <ToolButton
          icon="go-to-file"
          label="Go to source"
          onClick={() => current && jump(functionTarget(current.key))}
        />
        <PaletteButton />
      </div>
      {failure && !isGone ? (
        <Failed message={failure.message} />
      ) : isGone ? (
        <Notice
          icon="filter"
          title="This function is not in the current view"
          text="A filter or another metric leaves it no samples."
        >
          <button class="button" onClick={() => void pivotOnHottest().catch(report)}>
            Show the hottest function
          </button>
        </Notice>
      ) : (
        <div class="halves" style={{ "--row-height": `${rowHeightOf(currentStyle())}px` }}>
          <h3 class="half-title">Callers</h3>
          <FlameGraph name="Callers" view={callers.loader.view} gestures={callers.gestures} />
          <FlameGraph name="Callees" view={callees.loader.view} gestures={callees.gestures} />
          <h3 class="half-title">
            Callees <span class="muted">Click a frame to put it in the middle.</span>
          </h3>
          <Legend view={callees.loader.view} />
        </div>
      )}
    </>
  );
}
