// The list of a tab's panels, in the order of their tabs.
import { computed, effect } from "@preact/signals";
import type { FunctionComponent } from "preact";
import { GraphPanel } from "../call-graph/graph-panel";
import { CallersPanel, pivotOnSelection } from "../flame-panels/callers-panel";
import { FlamePanel } from "../flame-panels/flame-panel";
import { InfoPanel } from "../info/info-panel";
import { opened, panel, type PanelName } from "../state/state";
import { duration } from "../state/time";
import { FunctionsPanel } from "../tables/functions-panel";
import { LabelsPanel } from "../tables/labels-panel";
import { TreePanel } from "../tables/tree-panel";
import { ChartPanel } from "../time/chart-panel";

export const PANELS: Record<
  PanelName,
  { title: string; icon: string; content: FunctionComponent }
> = {
  flame: { title: "Flame Graph", icon: "flame", content: FlamePanel },
  chart: { title: "Flame Chart", icon: "history", content: ChartPanel },
  functions: { title: "Functions", icon: "table", content: FunctionsPanel },
  tree: { title: "Call Tree", icon: "list-tree", content: TreePanel },
  callers: { title: "Callers", icon: "references", content: CallersPanel },
  graph: { title: "Call Graph", icon: "type-hierarchy", content: GraphPanel },
  labels: { title: "Labels", icon: "tag", content: LabelsPanel },
  info: { title: "Info", icon: "info", content: InfoPanel },
};

/** The panels that the open profile supports. The flame chart needs samples with timestamps. */
export const panelNames = computed(() =>
  (Object.keys(PANELS) as PanelName[]).filter(
    (name) => name !== "chart" || duration.value !== undefined,
  ),
);

// The stored panel may be one that this profile does not support.
effect(() => {
  if (opened.value && !panelNames.value.includes(panel.value)) panel.value = "flame";
});

/** Switches to a panel. The Callers panel starts from the selected function, if there is one. */
export function showPanel(name: PanelName): void {
  if (name === "callers" && panel.peek() !== name) pivotOnSelection();
  panel.value = name;
}
