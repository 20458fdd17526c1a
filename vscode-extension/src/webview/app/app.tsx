// The layout of a tab: the header, the bars below it, the current panel and the details bar.
import { useLayoutEffect } from "preact/hooks";
import { focusPanel, Notice } from "../components/controls";
import { Menu } from "../components/menu";
import { chipsOf } from "../../shared/view-fields";
import { FilterBar } from "../filters/filter-bar";
import { FilterEditor } from "../filters/filter-editor";
import { MisfitBar } from "../filters/misfit-bar";
import { FilteredOutNotice, ViewFailureNotice } from "../filters/notices";
import "../filters/lost-zoom";
import { CautionBar } from "../info/caution-bar";
import { busy } from "../requests/host";
import * as state from "../state/state";
import { summary, viewFailure } from "../state/summary";
import { duration, mayHaveIdleTime } from "../state/time";
import { IdleBar } from "../time/idle-bar";
import { TimelineStrip } from "../time/timeline";
import { CompareBar } from "./compare-bar";
import { DetailsBar } from "./details-bar";
import { Header } from "./header";
import { Help } from "./help";
import { LoadNotice } from "./load-notice";
import { PANELS } from "./panels";
import { PartialBar } from "./partial-bar";
import { PyroscopeBar } from "./pyroscope-bar";
import { VerdictBar } from "./verdict-bar";

/** Shows the current panel, or a notice if the view is invalid or has no samples. */
function Panel() {
  const name = state.panel.value;
  const Content = PANELS[name].content;
  // A comparison's total is the baseline's, so it can be 0 although there are samples.
  const hasSamples = state.shownMetric.value?.total !== 0 || state.opened.value?.comparison;
  const isFiltered = hasSamples && chipsOf(state.view.value).length > 0;
  if (name === "info") return <Content />;
  if (viewFailure.value) return <ViewFailureNotice failure={viewFailure.value} />;
  // The flame chart is shown even without samples, because it also shows when a thread was idle.
  // Leaks are found over the whole run, whatever the metric.
  if (summary.value?.rootWidth !== 0 || name === "chart" || name === "leaks")
    return <Content key={name} />;
  if (state.view.value.heldAt && chipsOf(state.view.value).length === 1)
    return <Notice icon="circle-large" title="Nothing was held at this moment" />;
  return isFiltered ? (
    <FilteredOutNotice />
  ) : (
    <Notice
      icon="circle-large"
      title="There are no samples"
      text={`Nothing was recorded for ${summary.value.metric}. The program may have been idle, or have run too briefly. Choose another metric, or record for longer.`}
    />
  );
}

export function App() {
  const status = state.status.value;
  const hasVerdicts = !state.view.value.mean;
  useLayoutEffect(() => {
    if (document.hasFocus()) focusPanel();
  }, [status.kind]);

  return (
    <main aria-label={state.title.value}>
      <h1 class="visually-hidden">{state.title.value}</h1>
      {status.kind === "open" ? (
        <>
          <Header opened={status.opened} isPartial={status.partly !== undefined} />
          <PyroscopeBar opened={status.opened} />
          {status.opened.comparison && hasVerdicts && <VerdictBar />}
          <CompareBar />
          <FilterBar />
          <MisfitBar />
          {status.partly ? (
            <PartialBar partly={status.partly} />
          ) : (
            <CautionBar opened={status.opened} />
          )}
          {mayHaveIdleTime.value && <IdleBar />}
          {duration.value !== undefined && state.panel.value !== "info" && <TimelineStrip />}
          {state.view.value.baseRange && hasVerdicts && <VerdictBar />}
          <div class="workspace">
            <Activity />
            <div
              class="panel"
              role="tabpanel"
              aria-labelledby={`tab-${state.panel.value}`}
              tabIndex={-1}
              data-primary
            >
              <h2 class="visually-hidden">{PANELS[state.panel.value].title}</h2>
              <Panel />
            </div>
            <FilterEditor />
          </div>
          <DetailsBar />
        </>
      ) : (
        <LoadNotice status={status} />
      )}
      <Menu />
      <Help />
    </main>
  );
}

/** A progress line. It is a separate component so that a change of `busy` renders nothing else. */
function Activity() {
  return <div class="activity" aria-busy={busy.value} />;
}
