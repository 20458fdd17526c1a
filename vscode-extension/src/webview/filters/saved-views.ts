import { batch } from "@preact/signals";
import type { View } from "../../protocol";
import { Latest } from "../requests/host";
import { lacked, setView, spareMetric, view } from "../state/state";
import { findLacked } from "./lacked";

const latest = new Latest();

/**
 * Replaces the view with a saved one, as one step of undo. The current metric stays if the saved
 * view names none, or one that the profile lacks.
 */
export async function applySavedView(saved: View): Promise<void> {
  const { metric } = view.peek();
  const wanted = { metric, ...saved };
  const items = await findLacked(wanted, latest.next());
  batch(() => {
    lacked.value = [...lacked.peek(), ...items];
    spareMetric.value = metric;
    setView(wanted);
  });
}
