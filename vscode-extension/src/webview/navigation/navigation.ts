// Going from one panel to another, and telling the host what the tab is looking at.
import { computed, effect } from "@preact/signals";
import type { Place, Selection } from "../../protocol";
import type { TabContext } from "../../shared/messages";
import { exactly } from "../../shared/patterns";
import { editor, query } from "../requests/host";
import { History } from "../state/history";
import { functionTarget, select, selected, type Target } from "../state/selection";
import * as state from "../state/state";
import { bringIntoSight, crumbs, flame, shownBasis } from "../zoom/zoom";

export type Pivot = Pick<Place, "key" | "name">;

export const pivotHistory = new History(state.recall("pivot") as Pivot | undefined);
export const pivot = pivotHistory.current;
state.remember("pivot", () => pivot.value);

export function setPivot({ key, name }: Pivot): void {
  if (key !== pivot.peek()?.key) pivotHistory.push({ key, name });
}

export function showCallers(place: Pivot): void {
  setPivot(place);
  state.panel.value = "callers";
}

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

/** Selects a box of the current view in the flame graph, and makes it easy to see. */
export async function revealInFlame(selection: Selection): Promise<void> {
  state.panel.value = "flame";
  await flameShown();
  await select({ view: state.view.peek(), selection });
  const box = selected.peek()?.box;
  if (box && flame.view.layouts.peek()) bringIntoSight(box);
}

/** Shows a call path in the flame graph, or for a function its widest box. */
export async function showInFlame({ key, name }: Pivot, { selection }: Target): Promise<void> {
  if (selection.pivot === undefined) return revealInFlame(selection);
  const search = { text: exactly(name), regex: true, matchCase: true };
  const { boxes } = await query("view/search", { view: state.view.peek(), search });
  const box = boxes.find((match) => match.key === key) ?? boxes[0];
  if (box) await revealInFlame({ at: { depth: box.depth, offset: box.start } });
}

const context = computed((): TabContext => {
  if (state.panel.value === "callers") return { pivot: pivot.value?.key, name: pivot.value?.name };
  const rows = state.panel.value === "flame" ? crumbs.value : [];
  return rows.length ? { path: rows.map((row) => row.key), name: rows.at(-1)?.name } : {};
});

let told = "";
effect(() => {
  const message = { type: "looking", view: state.view.value, context: context.value } as const;
  if (JSON.stringify(message) === told) return;
  told = JSON.stringify(message);
  editor.postMessage(message);
});
