// The selected frame, which all panels share, and the way from it to its source.
import { effect, signal, untracked } from "@preact/signals";
import type { BoxDetails, Located, Selection, View } from "../../protocol";
import { isCancelled } from "../../shared/failure";
import type { Click } from "../../shared/messages";
import { tidyView } from "../filters/fields";
import { call, Latest, pause, query } from "../requests/host";
import { type Basis, basis, note, persistent, report, view } from "./state";

/** A box of some tree. */
export interface Target {
  view: View;
  selection: Selection;
}

/** A box as a call path, which survives a filter or a reload. */
interface Mark {
  pivot?: number;
  path: number[];
  invert: boolean;
}

export interface Selected extends Mark {
  box: BoxDetails;
  basis: Basis;
}

const mark = persistent<Mark | undefined>("selection", undefined);
/** Undefined also while the filters hide what is marked. */
export const selected = signal<Selected | undefined>();
export const located = signal<Located | undefined>();

/** How many frames of a path may be missing, hidden by a filter, for it to be found still. */
const MOST_MISSING = 8;

export const keysOf = (box: BoxDetails): number[] => box.path.map((row) => row.key);

export function withInvert(base: View, invert: boolean): View {
  return tidyView({ ...base, invert });
}

/** A function over all its call paths. */
export function functionTarget(key: number): Target {
  return { view: withInvert(view.peek(), false), selection: { pivot: key } };
}

export function targetOf({ pivot, path, invert }: Mark): Target {
  return { view: withInvert(view.peek(), invert), selection: { pivot, path } };
}

/** Follows a path under another view, stepping over hidden frames; else as far as it goes. */
export async function findPath(
  { view, selection }: Target,
  signal: AbortSignal,
): Promise<{ box: BoxDetails; whole: boolean }> {
  let path = selection.path ?? [];
  const first = await query("view/box", { view, ...selection }, signal);
  let box = first;
  for (let missing = 0; box.path.length < path.length; missing++) {
    if (missing === MOST_MISSING || box.path.length === path.length - 1) {
      return { box: first, whole: false };
    }
    path = path.toSpliced(box.path.length, 1);
    box = await query("view/box", { view, ...selection, path }, signal);
  }
  return { box, whole: true };
}

const selecting = new Latest();

async function resolve(target: Target, isNew: boolean): Promise<void> {
  const signal = selecting.next();
  const under = basis.peek();
  if (!under) return;
  const { box, whole } = await findPath(target, signal);
  const found = { pivot: target.selection.pivot, path: keysOf(box), invert: !!target.view.invert };
  if (isNew) mark.value = found;
  const current = targetOf(found);
  // It was picked from a picture that a new view was about to replace.
  if (JSON.stringify(current.view) !== JSON.stringify(target.view)) return resolve(current, false);
  located.value = undefined;
  selected.value = whole && box.width > 0 ? { ...found, box, basis: under } : undefined;
  located.value = await query("source/locate", { view: target.view, ...current.selection }, signal);
}

export function select(target: Target): Promise<void> {
  note.value = undefined;
  return resolve(target, true).catch(report);
}

const relocating = new Latest();

/** Finds the selection's line again, after an edit that may have moved it. */
export async function relocate(): Promise<void> {
  const [choice, signal] = [selected.peek(), relocating.next()];
  if (!choice) return;
  await pause(200, signal);
  const { view, selection } = targetOf(choice);
  const found = await query("source/locate", { view, ...selection }, signal);
  if (selected.peek() === choice) located.value = found;
}

export function deselect(): void {
  selecting.next();
  mark.value = selected.value = note.value = undefined;
}

effect(() => {
  if (!basis.value) return;
  untracked(() => {
    if (!mark.value) return;
    resolve(targetOf(mark.value), false).catch((error: unknown) => {
      // Its function is gone from this view.
      if (!isCancelled(error)) selected.value = undefined;
    });
  });
});

export const jumping = new Latest();

export interface JumpOptions {
  takeFocus?: boolean;
  click?: Click;
  locate?: boolean;
}

export function jump(target: Target, options: JumpOptions = {}): void {
  call("jump", { ...target, takeFocus: false, ...options }, jumping.next()).then(
    ({ reason, canLocate }) => {
      const action = { label: "Locate…", run: () => jump(target, { locate: true }) };
      note.value = reason ? { text: reason, action: canLocate ? action : undefined } : undefined;
    },
    report,
  );
}

/** What a click on a frame or a row does. */
export function selectAndJump(target: Target, options?: JumpOptions): void {
  void select(target);
  jump(target, options);
}
