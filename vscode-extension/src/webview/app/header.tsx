// The top bar of a tab: the panel tabs, the metric, and the filter, export and "more" buttons.
import type { Opened } from "../../protocol";
import { consume, focusPanel, Icon, Select, ToolButton } from "../components/controls";
import { dropDown, type MenuEntry } from "../components/menu";
import { exportEntries } from "../export/export-menu";
import { metricLabel } from "../../shared/metrics";
import { chipsOf } from "../../shared/view-fields";
import { editing } from "../filters/filter-editor";
import { savedViewEntries } from "../filters/saved-views";
import { copyAsMarkdown } from "../navigation/copy";
import { call } from "../requests/host";
import { selected, targetOf, withInvert } from "../state/selection";
import * as state from "../state/state";
import { helpOpen } from "./help";
import { panelNames, PANELS, showPanel } from "./panels";
import { hostAction } from "./run-action";

function copySelection(): void {
  const choice = selected.peek();
  copyAsMarkdown(
    choice ? targetOf(choice) : { view: withInvert(state.view.peek(), false), selection: {} },
  );
}

function moreEntries(): MenuEntry[] {
  return [
    { label: "Compare with a baseline…", run: hostAction("compare") },
    { label: "Copy as Markdown", run: copySelection },
    { label: "Load again", run: () => void call("load", {}).catch(state.showError) },
    ...savedViewEntries(),
    { heading: "" },
    { label: "Settings", run: hostAction("settings") },
    { label: "Help and keys", keys: "?", run: () => (helpOpen.value = true) },
  ];
}

function onTabKey(event: KeyboardEvent): void {
  const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!way) return;
  consume(event);
  const next =
    panelNames.value.at(
      (panelNames.value.indexOf(state.panel.value) + way) % panelNames.value.length,
    ) ?? "flame";
  showPanel(next);
  document.getElementById(`tab-${next}`)?.focus();
}

export function Header({ opened, isPartial }: { opened: Opened; isPartial: boolean }) {
  return (
    <header class="bar header">
      <div class="tabs" role="tablist" aria-label="Panels" onKeyDown={onTabKey}>
        {panelNames.value.map((name, index) => {
          const { title, icon } = PANELS[name];
          const isCurrent = name === state.panel.value;
          return (
            <button
              id={`tab-${name}`}
              role="tab"
              aria-label={title}
              aria-selected={isCurrent}
              tabIndex={isCurrent ? 0 : -1}
              title={`${title} (${index + 1})`}
              onClick={(event) => {
                showPanel(name);
                // A mouse click (`detail` is 0 for a key) moves the focus to the panel.
                if (event.detail) requestAnimationFrame(focusPanel);
              }}
            >
              <Icon name={name === "info" && opened.warnings.length ? "warning" : icon} />
              <span class="tab-title">{title}</span>
            </button>
          );
        })}
      </div>
      <Select
        label="Metric"
        value={state.view.value.metric ?? opened.defaultMetric}
        choices={opened.metrics.map((metric) => [metric.name, metricLabel(metric)])}
        onChange={(metric) => state.changeView({ metric })}
      />
      <ToolButton
        icon={chipsOf(state.view.value).length ? "filter-filled" : "filter"}
        label="Filters"
        keys="F"
        pressed={!!editing.value}
        onClick={() => (editing.value = editing.value ? undefined : { field: "focus" })}
      />
      <ToolButton
        icon="export"
        label="Export"
        disabled={isPartial}
        onClick={(event) => dropDown(event, exportEntries())}
      />
      <ToolButton
        icon="ellipsis"
        label="More actions"
        onClick={(event) => dropDown(event, moreEntries())}
      />
    </header>
  );
}
