// The selected box or function, which all panels share. It is kept as a call path, and is looked up
// again whenever the view or the profile changes.
import { effect, signal, untracked } from "@preact/signals";
import type { BoxDetails, Located, Selection, View } from "../../protocol";
import { isCancelled, toFailure } from "../../shared/failure";
import { tidyView } from "../../shared/view-fields";
import { Latest, pause, query } from "../requests/host";
import { type Basis, basis, note, showError, view } from "./state";
import { persistent } from "./stored";

/** Identifies a box or a function to the daemon: a view, and a selection within that view. */
export interface Target {
  view: View;
  selection: Selection;
}

/**
 * A box as a call path of function keys. Unlike an offset, it stays valid after a filter or a
 * reload.
 */
interface SelectedPath {
  /** If set, the path starts at this function instead of at the root. */
  pivot?: number;
  path: number[];
  invert: boolean;
}

/** The selected path, with the box that it leads to in the tree of `basis`. */
export interface Selected extends SelectedPath {
  box: BoxDetails;
  basis: Basis;
}

const selectedPath = persistent<SelectedPath | undefined>("selection", undefined);
/** Undefined if nothing is selected, and also while the view hides the selected path. */
export const selected = signal<Selected | undefined>();
/** The source location of the selection. It arrives after `selected` has changed. */
export const located = signal<Located | undefined>();

/** `findPath` skips at most this many frames, since each costs a request. */
const MAX_MISSING_FRAMES = 8;

/** Returns the call path of a box, outermost first and without the root. */
export const keysOf = (box: BoxDetails): number[] => box.path.map((row) => row.key);

export function withInvert(base: View, invert: boolean): View {
  return tidyView({ ...base, invert });
}

/** Returns the target for a function as a whole, summed over all its call paths. */
export function functionTarget(key: number): Target {
  return { view: withInvert(view.peek(), false), selection: { pivot: key } };
}

/** Returns the target for a call path in the current view. */
export function targetOf({ pivot, path, invert }: SelectedPath): Target {
  return { view: withInvert(view.peek(), invert), selection: { pivot, path } };
}

/**
 * Finds the box of a call path that may come from another view. Frames that this view hides are
 * skipped: with `b` hidden, the path a, b, c leads to a, c. If the path's last frame cannot be
 * reached, `whole` is false and `box` is the last box before the first missing frame.
 */
export async function findPath(
  { view, selection }: Target,
  signal: AbortSignal,
): Promise<{ box: BoxDetails; whole: boolean }> {
  let path = selection.path ?? [];
  const first = await query("view/box", { view, ...selection }, signal);
  let box = first;
  for (let missing = 0; box.path.length < path.length; missing++) {
    if (missing === MAX_MISSING_FRAMES || box.path.length === path.length - 1) {
      return { box: first, whole: false };
    }
    path = path.toSpliced(box.path.length, 1);
    box = await query("view/box", { view, ...selection, path }, signal);
  }
  return { box, whole: true };
}

const latestSelect = new Latest();

/** Looks up `target` and publishes it as `selected`. `isNew` also makes it the stored path. */
async function resolve(target: Target, isNew: boolean): Promise<void> {
  const signal = latestSelect.next();
  const treeBasis = basis.peek();
  if (!treeBasis) return;
  const { box, whole } = await findPath(target, signal);
  const found = { pivot: target.selection.pivot, path: keysOf(box), invert: !!target.view.invert };
  if (isNew) selectedPath.value = found;
  const current = targetOf(found);
  // The target is from another view, such as a graph that had not been redrawn yet. Look up the
  // same call path in the current view.
  if (JSON.stringify(current.view) !== JSON.stringify(target.view)) return resolve(current, false);
  located.value = undefined;
  selected.value = whole && box.width > 0 ? { ...found, box, basis: treeBasis } : undefined;
  located.value = await query("source/locate", { view: target.view, ...current.selection }, signal);
}

/**
 * Selects a box or a function, replacing any pending selection. Never rejects: it shows errors
 * itself.
 */
export function select(target: Target): Promise<void> {
  note.value = undefined;
  return resolve(target, true).catch((error: unknown) => {
    if (toFailure(error).field !== "pivot") {
      showError(error);
      return;
    }
    // The function is not in this view. It is selected once a change of the view brings it back.
    selectedPath.value = { pivot: target.selection.pivot, path: [], invert: false };
    selected.value = undefined;
  });
}

const latestRelocate = new Latest();

/** Looks up the selection's source line again, after an edit that may have moved it. Debounced. */
export async function relocate(): Promise<void> {
  const [current, signal] = [selected.peek(), latestRelocate.next()];
  if (!current) return;
  await pause(200, signal);
  const { view, selection } = targetOf(current);
  const found = await query("source/locate", { view, ...selection }, signal);
  if (selected.peek() !== current) return;
  // The note said why there was no source to show.
  if (located.peek()?.reason && !found.reason) note.value = undefined;
  located.value = found;
}

export function deselect(): void {
  latestSelect.next();
  selectedPath.value = selected.value = note.value = undefined;
}

// Finds the selected path again in each new tree.
effect(() => {
  if (!basis.value) return;
  untracked(() => {
    if (!selectedPath.value) return;
    resolve(targetOf(selectedPath.value), false).catch((error: unknown) => {
      // The daemon refuses a pivot whose function is not in this view.
      if (!isCancelled(error)) selected.value = undefined;
    });
  });
});
