// Opens the source of a box or a function in an editor.
import { effect } from "@preact/signals";
import type { Opened } from "../../protocol";
import { labelKeyOf } from "../../shared/row-filters";
import { call, Latest, query } from "../requests/host";
import { select, type Target } from "../state/selection";
import { note, opened, showError } from "../state/state";
import { findRenamed } from "./renamed";

/** Only the latest jump is carried out. */
const latestJump = new Latest();

/** See `JumpTarget` for the meaning of these. */
export interface JumpOptions {
  takeFocus?: boolean;
  locate?: boolean;
}

/** Asks the host to show the source of `target`. If there is none, the details bar says why. */
export function jump(target: Target, options: JumpOptions = {}): void {
  showSource(target, options, latestJump.next()).catch(showError);
}

/** Selects `target` and shows its source, as a click on a box or a row does. */
export function selectAndJump(target: Target): void {
  void select(target);
  jump(target);
}

async function showSource(target: Target, options: JumpOptions, signal: AbortSignal) {
  const { view, selection } = target;
  const revision = opened.peek();
  // A plain click must not wait for this request.
  const needsBox = options.locate || view.tagRoot?.length || view.tagLeaf?.length;
  const box = needsBox ? await query("view/box", { view, ...selection }, signal) : undefined;
  // The details bar says what a label's box is.
  if (box && labelKeyOf({ file: box.file }, view) !== undefined) return;

  const result = await call("jump", { ...target, takeFocus: false, ...options }, signal);
  const action = { label: "Locate…", run: () => jump(target, { locate: true }) };
  const { reason, canLocate, isReadAgain } = result;
  note.value = reason ? { text: reason, action: canLocate ? action : undefined } : undefined;
  if (!box || !isReadAgain) return;

  await revisionAfter(revision);
  const renamed = await findRenamed(box, target, signal);
  if (renamed) selectAndJump(renamed);
  else note.value = { text: "The source map has renamed this frame. Click it again." };
}

/** Resolves once the tab shows another revision of its profile than `old`. */
function revisionAfter(old: Opened | undefined): Promise<void> {
  return new Promise((resolve) => {
    const stop = effect(() => {
      if (!opened.value || opened.value === old) return;
      queueMicrotask(() => stop());
      resolve();
    });
  });
}
