// The list of a tab's panels, in the order of their tabs.
import { computed, effect } from "@preact/signals";
import type { FunctionComponent } from "preact";
import { GraphPanel } from "../call-graph/graph-panel";
import { CallersPanel, pivotOnSelection } from "../flame-panels/callers-panel";
import { FlamePanel } from "../flame-panels/flame-panel";
import { InfoPanel } from "../info/info-panel";
import { LeaksPanel } from "../memory/leaks-panel";
import { isNewTab, opened, panel, type PanelName } from "../state/state";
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
  leaks: { title: "Leaks", icon: "graph-line", content: LeaksPanel },
  info: { title: "Info", icon: "info", content: InfoPanel },
};

function isSupported(name: PanelName): boolean {
  if (name === "leaks") return Boolean(opened.value?.heldMetric);
  // The samples of a series are differences between snapshots, and no calls in time.
  return name !== "chart" || (duration.value !== undefined && !opened.value?.snapshots.length);
}

/** The panels that the open profile supports. */
export const panelNames = computed(() => (Object.keys(PANELS) as PanelName[]).filter(isSupported));

// A series is opened to find a leak, so that is what a new tab shows first.
let isFirstLoad = isNewTab;
effect(() => {
  if (!opened.value || !isFirstLoad) return;
  isFirstLoad = false;
  if (opened.value.snapshots.length) panel.value = "leaks";
});

// The stored panel may be one that this profile does not support.
effect(() => {
  if (opened.value && !panelNames.value.includes(panel.value)) panel.value = "flame";
});

/** Switches to a panel. The Callers panel starts from the selected function, if there is one. */
export function showPanel(name: PanelName): void {
  if (name === "callers" && panel.peek() !== name) pivotOnSelection();
  panel.value = name;
}
