// The keyboard shortcuts that work anywhere in a tab. The focused graph or table gets each key
// first, and may stop it from arriving here.
import { focusPanel } from "../components/controls";
import { editing } from "../filters/filter-editor";
import { copy } from "../navigation/copy";
import { pivotHistory } from "../navigation/navigation";
import { closeSearch, openSearch } from "../search/search-input";
import { deselect, selected } from "../state/selection";
import { changeView, opened, panel, type PanelName, view, viewHistory } from "../state/state";
import { chart, stepChartZoom } from "../time/chart-panel";
import { stepZoom, zoomedSpan, zoomToBox } from "../zoom/zoom";
import { helpOpen } from "./help";
import { panelNames, showPanel } from "./panels";

function switchTo(name: PanelName): void {
  showPanel(name);
  requestAnimationFrame(focusPanel);
}

function find(): void {
  if (!["flame", "chart", "functions", "tree"].includes(panel.value)) showPanel("flame");
  openSearch();
}

/** Undoes the first of these that applies: the zoom, the search, the selection. */
function escape(isTyping: boolean): void {
  if (!isTyping && panel.value === "flame" && zoomedSpan.value) zoomToBox();
  else if (!closeSearch()) {
    deselect();
    chart.renderer.selected.value = undefined;
  }
}

function step(way: "back" | "forward"): void {
  if (panel.value === "callers") pivotHistory[way]();
  else if (panel.value === "chart") stepChartZoom(way);
  else if (panel.value === "flame") stepZoom(way);
}

/** Whether the keys for undo belong to a text. A filter that has been applied is the view's. */
function hasOwnUndo(target: EventTarget | null): boolean {
  return (
    target instanceof Element &&
    target.matches(":is(input:not([type=checkbox]), textarea):not([data-applied])")
  );
}

/** Returns the action for a key press, or undefined if the key is not a shortcut of the tab. */
export function actionFor(event: KeyboardEvent): (() => unknown) | undefined {
  if (!opened.value) return undefined;
  const isTyping =
    event.target instanceof Element &&
    event.target.matches("input:not([type=checkbox]), textarea, select");
  const key = event.key.toLowerCase();
  const control = event.ctrlKey || event.metaKey;
  if (control && key === "f" && !event.shiftKey && !event.altKey) return find;
  if (key === "escape") return () => escape(isTyping);
  if (control && event.altKey) return undefined;
  if (control && !hasOwnUndo(event.target)) {
    if (key === "y" || (key === "z" && event.shiftKey)) return () => viewHistory.forward();
    if (key === "z") return () => viewHistory.back();
  }
  if (isTyping) return undefined;

  const name = selected.value?.box.name;
  if (control) {
    const copiesName = key === "c" && !event.shiftKey && getSelection()?.isCollapsed !== false;
    return copiesName && name ? () => copy("the name", name) : undefined;
  }
  if (event.altKey) {
    return { arrowleft: () => step("back"), arrowright: () => step("forward") }[key];
  }
  const numbered = panelNames.value[Number(key) - 1];
  if (numbered) return () => switchTo(numbered);
  return {
    "?": () => (helpOpen.value = true),
    c: () => switchTo("callers"),
    f: () => (editing.value = { field: "focus" }),
    // The other panels look the same either way, so there the key would be a hidden change.
    i: ["flame", "tree"].includes(panel.value)
      ? () => changeView({ invert: !view.value.invert })
      : undefined,
  }[key];
}
