import { computed, effect, signal } from "@preact/signals";
import type { Flame, View } from "../../protocol";
import { type Failure, isCancelled, toFailure } from "../../shared/failure";
import { Figures } from "../format/figures";
import { Latest, query } from "../requests/host";
import { basis, view } from "./state";

/** The smallest report of a view. It fails if the view is bad. */
export function summarize(candidate: View, signal: AbortSignal): Promise<Flame> {
  return query("view/flame", { view: candidate, width: 1, rowCount: 1 }, signal);
}

export const summary = signal<Flame | undefined>();
/** Why the current view cannot be shown. */
export const viewFailure = signal<Failure | undefined>();
export const figures = computed(() => summary.value && new Figures(summary.value, view.value));

const latest = new Latest();
effect(() => {
  const signal = latest.next();
  if (!basis.value) {
    summary.value = undefined;
    return;
  }
  summarize(basis.value.view, signal).then(
    (answer) => {
      summary.value = answer;
      viewFailure.value = undefined;
    },
    (error: unknown) => {
      if (!isCancelled(error)) viewFailure.value = toFailure(error);
    },
  );
});
