// Keeps the current view's summary (its metric, unit, total and warnings) up to date.
import { computed, effect, signal } from "@preact/signals";
import type { Flame, View } from "../../protocol";
import { type Failure, isCancelled, toFailure } from "../../shared/failure";
import { Figures } from "../format/figures";
import { Latest, query } from "../requests/host";
import { basis, view } from "./state";

/** Fetches the cheapest report that has a view's summary. Rejects if the view is invalid. */
export function summarize(candidate: View, signal: AbortSignal): Promise<Flame> {
  return query("view/flame", { view: candidate, width: 1, rowCount: 1 }, signal);
}

/** The summary of the latest valid view. It is undefined until the first has arrived. */
export const summary = signal<Flame | undefined>();
/** Why the daemon refused the current view, if it did. */
export const viewFailure = signal<Failure | undefined>();
/** The warnings of the current view. A view that was refused has none. */
export const viewWarnings = computed(() =>
  viewFailure.value ? [] : (summary.value?.warnings ?? []),
);
export const figures = computed(() => summary.value && new Figures(summary.value, view.value));

const latest = new Latest();
effect(() => {
  const signal = latest.next();
  if (!basis.value) {
    summary.value = viewFailure.value = undefined;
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
