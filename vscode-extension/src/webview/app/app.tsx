import { useLayoutEffect } from "preact/hooks";
import type { Opened } from "../../protocol";
import { isUrl } from "../../shared/inputs";
import type { EditorCalls, LoadStatus } from "../../shared/messages";
import { consume, focusPanel, Icon, Notice, Select, ToolButton } from "../components/controls";
import { dropDown, Menu, type MenuEntry } from "../components/menu";
import { exportEntries } from "../export/export-menu";
import { chipsOf } from "../filters/fields";
import { FilterBar } from "../filters/filter-bar";
import { editing, FilterEditor } from "../filters/filter-editor";
import { FilteredOutNotice, ViewFailureNotice } from "../filters/notices";
import { CautionBar } from "../info/caution-bar";
import { busy, call } from "../requests/host";
import * as state from "../state/state";
import { summary, viewFailure } from "../state/summary";
import { duration } from "../state/time";
import { TimelineStrip } from "../time/timeline";
import { CompareBar } from "./compare-bar";
import { DetailsBar } from "./details-bar";
import { Help, helpOpen } from "./help";
import { panelNames, PANELS, showPanel } from "./panels";

const run = (action: EditorCalls["run"]["params"]["action"]) => () =>
  void call("run", { action }).catch(state.report);

function moreEntries(opened: Opened): MenuEntry[] {
  const saved = Object.entries(state.settings.peek().savedViews);
  const { metrics } = opened;
  return [
    { label: "Compare with a baseline…", run: run("compare") },
    { label: "Load again", run: () => void call("load", {}).catch(state.report) },
    { heading: "Saved views" },
    ...saved.map(([label, view]) => ({
      label,
      // A view serves profiles that lack its metric too.
      run: () =>
        state.setView(
          metrics.some(({ name }) => name === view.metric)
            ? view
            : { ...view, metric: state.view.peek().metric },
        ),
    })),
    {
      label: "Save this view…",
      run: () => void call("saveView", { view: state.view.peek() }).catch(state.report),
    },
    {
      label: "Delete a saved view…",
      disabled: !saved.length,
      run: () => void call("deleteView", {}).catch(state.report),
    },
    { heading: "" },
    { label: "Settings", run: run("settings") },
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

function Header({ opened }: { opened: Opened }) {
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
                // After a click, the keys go to the panel.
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
        choices={opened.metrics.map(({ name }) => [name, name])}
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
        onClick={(event) => dropDown(event, exportEntries())}
      />
      <ToolButton
        icon="ellipsis"
        label="More actions"
        onClick={(event) => dropDown(event, moreEntries(opened))}
      />
    </header>
  );
}

function Panel() {
  const name = state.panel.value;
  const Content = PANELS[name].content;
  const isFiltered = chipsOf(state.view.value).length > 0;
  if (name === "info") return <Content />;
  if (viewFailure.value) return <ViewFailureNotice failure={viewFailure.value} />;
  // The chart shows a thread's pauses too.
  if (summary.value?.rootWidth !== 0 || name === "chart") return <Content key={name} />;
  return isFiltered ? (
    <FilteredOutNotice />
  ) : (
    <Notice
      icon="circle-large"
      title="There are no samples"
      text={`Nothing was recorded for ${summary.value.metric}. The program may have been idle, or have run too briefly.`}
    />
  );
}

function NotOpen({ status }: { status: Exclude<LoadStatus, { kind: "open" }> }) {
  const name = state.title.value;
  const { sources, base } = state.inputs.value;
  const again = (
    <button class="button" onClick={() => void call("load", {})}>
      Try again
    </button>
  );
  const showLog = (
    <button class="button secondary" onClick={run("showLog")}>
      Show log
    </button>
  );
  if (status.kind === "cancelled")
    return (
      <Notice icon="debug-stop" title="Loading was cancelled">
        {again}
      </Notice>
    );
  if (status.kind === "noDaemon") {
    return (
      <Notice icon="error" title="Emberline's daemon is not running" text={status.message}>
        {again}
        {showLog}
        <button class="button secondary" onClick={run("settings")}>
          Settings
        </button>
      </Notice>
    );
  }
  if (status.kind === "failed") {
    const isOneFile = sources.length === 1 && !base && !sources.some(isUrl);
    return (
      <Notice icon="error" title={`Could not open ${name}`} text={status.message}>
        {again}
        {isOneFile && (
          <button class="button secondary" onClick={run("openAsText")}>
            Open as text
          </button>
        )}
        {showLog}
      </Notice>
    );
  }
  return (
    <div class="loading" aria-busy="true">
      <Notice icon="flame" title={`Loading ${name}`} text={status.message || "\u00a0"}>
        <progress max={100} value={status.percentage} aria-label="Progress" />
        <button class="button secondary" onClick={() => void call("cancelLoad", {})}>
          Cancel
        </button>
      </Notice>
    </div>
  );
}

export function App() {
  const status = state.status.value;
  useLayoutEffect(() => {
    if (document.hasFocus()) focusPanel();
  }, [status.kind]);

  return (
    <main aria-label={state.title.value}>
      {status.kind === "open" ? (
        <>
          <Header opened={status.opened} />
          <CompareBar />
          <FilterBar />
          <CautionBar opened={status.opened} />
          {duration.value !== undefined && state.panel.value !== "info" && <TimelineStrip />}
          <div class="workspace">
            <Activity />
            <div class="panel" role="tabpanel" aria-labelledby={`tab-${state.panel.value}`}>
              <Panel />
            </div>
            <FilterEditor />
          </div>
          <DetailsBar />
        </>
      ) : (
        <NotOpen status={status} />
      )}
      <Menu />
      <Help />
    </main>
  );
}

function Activity() {
  return <div class="activity" aria-busy={busy.value} />;
}
