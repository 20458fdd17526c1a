// The strips under the tab's header, each shown only when it has something to say.
import type { Opened } from "../../protocol";
import { countOf, formatPercent } from "../../shared/format";
import { sideNames } from "../../shared/inputs";
import { chipsOf } from "../filters";
import { call, query } from "../host";
import * as state from "../state";
import { figures, summary } from "../summary";
import { useQuery } from "../use-query";
import { Icon, Select, ToolButton } from "./controls";
import { editing } from "./filter-editor";

export function clearFilters(): void {
  const { metric, invert } = state.view.peek();
  const known = state.opened.peek()?.metrics.some(({ name }) => name === metric);
  state.setView({ metric: known ? metric : undefined, invert });
}

export function FilterBar() {
  const { view, viewHistory } = state;
  const chips = chipsOf(view.value);
  const [previous, following] = [viewHistory.previous.value, viewHistory.following.value];
  // It stays for one more step after the last filter goes, so that this can be undone.
  if (![view.value, previous, following].some((step) => chipsOf(step).length)) return null;
  return (
    <div class="bar filter-bar" role="group" aria-label="Active filters">
      <ul class="chips">
        {chips.map(({ field, label, value, removal }) => (
          <li class="chip">
            <button
              class="ellipsis"
              title={`${label} ${value}`}
              onClick={() => (editing.value = { field })}
            >
              {label} <b>{value}</b>
            </button>
            <ToolButton
              icon="close"
              label={`Remove: ${label} ${value}`.trim()}
              onClick={() => state.changeView(removal)}
            />
          </li>
        ))}
        <li class="kept muted" role="status">
          {chips.length
            ? summary.value && `${formatPercent(summary.value.kept, 1)} of the profile remains`
            : "No filters"}
        </li>
      </ul>
      <ToolButton
        icon="discard"
        label="Undo"
        keys="Ctrl+Z"
        disabled={!previous}
        onClick={() => viewHistory.back()}
      />
      <ToolButton
        icon="redo"
        label="Redo"
        keys="Ctrl+Shift+Z"
        disabled={!following}
        onClick={() => viewHistory.forward()}
      />
      <ToolButton
        icon="clear-all"
        label="Remove all filters"
        disabled={!chips.length}
        onClick={clearFilters}
      />
    </div>
  );
}

export function CompareBar() {
  const inputs = state.inputs.value;
  const { value: root } = useQuery(
    async (signal) =>
      inputs.base?.length ? query("view/box", { view: state.view.value }, signal) : undefined,
    [state.basis.value],
  );
  if (!inputs.base?.length) return null;
  const { before, after } = sideNames(inputs);
  const printer = figures.value;
  const load = (change: object) => void call("load", change).catch(state.report);
  return (
    <div class="bar compare-bar" role="group" aria-label="Comparison">
      <div class="sides">
        <span class="ellipsis" title={`Baseline: ${inputs.base.join(", ")}`}>
          {before}
        </span>
        <span class="muted">{root?.before && printer?.amount(root.before.total)}</span>
        <Icon name="arrow-right" />
        <span class="ellipsis" title={inputs.sources.join(", ")}>
          {after}
        </span>
        <span class="muted">{root?.after && printer?.amount(root.after.total)}</span>
        {root && printer && (
          <b class={printer.trend(root.total)}>{printer.costAndShare(root.total)}</b>
        )}
      </div>
      <ToolButton
        icon="arrow-swap"
        label="Swap before and after"
        onClick={() => load({ swap: true })}
      >
        Swap
      </ToolButton>
      <ToolButton
        icon="law"
        label="Normalize to the baseline's total"
        pressed={inputs.normalize === true}
        onClick={() => load({ normalize: !inputs.normalize })}
      >
        Normalize
      </ToolButton>
      <Select
        label="What percentages are of"
        value={inputs.baseMode ?? "diff"}
        choices={[
          ["diff", "% of baseline"],
          ["subtract", "% of difference"],
        ]}
        onChange={(baseMode) => load({ baseMode })}
      />
    </div>
  );
}

/** What the user should know before trusting the figures. */
export function cautionsOf(opened: Opened): string[] {
  const byLineQuality = {
    exact: [],
    selfOnly: ["This format gives lines for self cost only, so call sites have no figures."],
    functionStart: ["This format gives only the line where each function starts."],
  };
  return [
    ...opened.warnings,
    ...(opened.estimatedStacks
      ? ["This format records callers, not stacks. Self costs are exact; call paths are estimated."]
      : []),
    ...byLineQuality[opened.lineQuality],
  ];
}

const dismissed = state.persistent<string[]>("dismissed", []);

async function locateBinary(): Promise<void> {
  const file = await call("pickBinary", {});
  if (file) await call("load", { binaries: [file, ...(state.inputs.peek().binaries ?? [])] });
}

export function CautionBar({ opened }: { opened: Opened }) {
  const native = opened.hasNativeFrames && !state.view.value.nativeFrames;
  const nativeNote = "The runtime's native frames are hidden.";
  const warnings = [...(summary.value?.warnings ?? []), ...opened.warnings];
  const all = new Set([...warnings, ...cautionsOf(opened), ...(native ? [nativeNote] : [])]);
  const [first, ...others] = [...all].filter((text) => !dismissed.value.includes(text));
  if (first === undefined) return null;
  // The tab already says which file it is, and the bar has little room.
  const ownName = `${state.title.value}: `;
  return (
    <div class="bar caution-bar" role="status">
      <Icon name={warnings.includes(first) ? "warning" : "info"} />
      <span class="caution" title={first}>
        {first.startsWith(ownName) ? first.slice(ownName.length) : first}
      </span>
      {opened.missingBinaries.length > 0 && (
        <button class="link" onClick={() => void locateBinary().catch(state.report)}>
          Locate binary…
        </button>
      )}
      {first === nativeNote && (
        <button class="link" onClick={() => state.changeView({ nativeFrames: true })}>
          Show them
        </button>
      )}
      {others.length > 0 && (
        <button class="link" onClick={() => (state.panel.value = "info")}>
          {countOf(others.length, "more", "more")}
        </button>
      )}
      <span class="grow" />
      <ToolButton
        icon="close"
        label="Dismiss"
        onClick={() => (dismissed.value = [...dismissed.value, ...all])}
      />
    </div>
  );
}
