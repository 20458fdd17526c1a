import { batch } from "@preact/signals";
import type { View } from "../../protocol";
import { tidyView } from "../../shared/view-fields";
import type { MenuEntry } from "../components/menu";
import { call, Latest } from "../requests/host";
import { lacked, settings, setView, showError, spareMetric, view } from "../state/state";
import { findLacked } from "./lacked";

const latest = new Latest();

/**
 * Replaces the view with a saved one, as one step of undo. The current metric stays if the saved
 * view names none, or one that the profile lacks.
 */
async function applySavedView(saved: View): Promise<void> {
  const { metric } = view.peek();
  const wanted = { metric, ...saved };
  const items = await findLacked(wanted, latest.next());
  batch(() => {
    lacked.value = [...lacked.peek(), ...items];
    spareMetric.value = metric;
    setView(wanted);
  });
}

/** The menu's section on saved views. The one that the tab shows has a check mark. */
export function savedViewEntries(): MenuEntry[] {
  const current = view.peek();
  const saved = Object.entries(settings.peek().savedViews).map(([label, wanted]) => ({
    label,
    checked:
      JSON.stringify(tidyView({ metric: current.metric, ...wanted })) === JSON.stringify(current),
    run: () => void applySavedView(wanted).catch(showError),
  }));
  return [
    ...(saved.length ? [{ heading: "Saved views" }, ...saved] : []),
    { heading: "" },
    {
      label: "Save this view…",
      run: () => void call("saveView", { view: current }).catch(showError),
    },
    {
      label: "Delete a saved view…",
      disabled: !saved.length,
      run: () => void call("deleteView", {}).catch(showError),
    },
  ];
}
