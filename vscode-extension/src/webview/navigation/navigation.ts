// Shows a function or a call path in another panel: the Callers panel or the flame graph.
import { effect } from "@preact/signals";
import type { Place, Selection } from "../../protocol";
import { placeName } from "../format/names";
import { query } from "../requests/host";
import { History } from "../state/history";
import { functionTarget, select, selected, type Target } from "../state/selection";
import * as state from "../state/state";
import { recall, remember } from "../state/stored";
import { flame, revealBox, shownBasis } from "../zoom/zoom";

/** The row in the middle of the Callers panel. The name has its line or address, if any. */
export type Pivot = Pick<Place, "key" | "name">;

export const pivotHistory = new History(recall("pivot") as Pivot | undefined);
export const pivot = pivotHistory.current;
remember("pivot", () => pivot.value);

export function setPivot(place: Place): void {
  const { key } = place;
  if (key !== pivot.peek()?.key) pivotHistory.push({ key, name: placeName(place) });
}

export function showCallers(place: Place): void {
  setPivot(place);
  state.panel.value = "callers";
}

/**
 * Like `showCallers`, for a function whose name is not known. Does nothing if the view hides it.
 */
export async function showCallersOfKey(key: number): Promise<void> {
  await select(functionTarget(key));
  const box = selected.peek()?.box;
  if (box) showCallers(box);
}

/** Resolves once the flame graph shows the current view. */
function flameShown(): Promise<void> {
  return new Promise((resolve) => {
    const stop = effect(() => {
      if (!shownBasis.value || shownBasis.value !== state.basis.value) return;
      queueMicrotask(() => stop());
      resolve();
    });
  });
}

/** Switches to the flame graph, selects a box of the current view, and zooms and scrolls to it. */
export async function revealInFlame(selection: Selection): Promise<void> {
  state.panel.value = "flame";
  await flameShown();
  await select({ view: state.view.peek(), selection });
  const box = selected.peek()?.box;
  if (box && flame.renderer.layouts.peek()) revealBox(box);
}

/** Like `revealInFlame`. For a target with a pivot, it reveals the function's widest box. */
export async function showInFlame({ key, name }: Place, { selection }: Target): Promise<void> {
  if (selection.pivot === undefined) return revealInFlame(selection);
  const search = { text: name, key };
  const [box] = (await query("view/search", { view: state.view.peek(), search, limit: 1 })).boxes;
  if (box) await revealInFlame({ at: { depth: box.depth, offset: box.start } });
}
