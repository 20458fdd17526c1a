// Finds out which threads and label values of a view the open profile lacks, for `fitView`.
import { effect, untracked } from "@preact/signals";
import type { View } from "../../protocol";
import { isCancelled } from "../../shared/failure";
import { Latest } from "../requests/host";
import { type Item, itemsOf, wellFormed } from "../state/fit";
import { lacked, opened, showError, viewHistory } from "../state/state";
import { summarize } from "../state/summary";

/** The daemon warns of a filter that matches nothing, so each item is tried as a view by itself. */
export async function findLacked(view: View, signal: AbortSignal): Promise<Item[]> {
  const items = itemsOf(wellFormed(view).view);
  const isLacked = ({ field, text }: Item) =>
    summarize({ [field]: field === "tagFocus" ? text : [text] }, signal).then(
      ({ warnings }) => warnings.length > 0,
      (error: unknown) => {
        if (isCancelled(error)) throw error;
        // The item is not valid, which is reported when the whole view is applied.
        return false;
      },
    );
  const answers = await Promise.all(items.map(isLacked));
  return items.filter((_, i) => answers[i]);
}

const latest = new Latest();
effect(() => {
  const signal = latest.next();
  if (!opened.value) return;
  untracked(() => {
    findLacked(viewHistory.current.value, signal).then((items) => {
      if (items.length || lacked.peek().length) lacked.value = items;
    }, showError);
  });
});
