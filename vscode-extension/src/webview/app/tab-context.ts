// Tells the host about each change of the tab's view and context. The host needs them for the cost
// column and for commands that act on the tab.
import { computed, effect } from "@preact/signals";
import type { TabContext } from "../../shared/messages";
import { pivot } from "../navigation/navigation";
import { vscodeApi } from "../requests/host";
import * as state from "../state/state";
import { zoomPath } from "../zoom/zoom";

const context = computed((): TabContext => {
  if (state.panel.value === "callers") return { pivot: pivot.value?.key, name: pivot.value?.name };
  const boxes = state.panel.value === "flame" ? zoomPath.value : [];
  return boxes.length ? { path: boxes.map((box) => box.key), name: boxes.at(-1)?.name } : {};
});

let lastSent = "";
effect(() => {
  const message = { type: "looking", view: state.view.value, context: context.value } as const;
  if (JSON.stringify(message) === lastSent) return;
  lastSent = JSON.stringify(message);
  vscodeApi.postMessage(message);
});
