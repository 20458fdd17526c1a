import { formatPercent } from "../../shared/format";
import { ToolButton } from "../components/controls";
import * as state from "../state/state";
import { summary } from "../state/summary";
import { chipsOf } from "../../shared/view-fields";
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
              class="chip-text"
              title={`${label} ${value}`}
              onClick={() => (editing.value = { field })}
            >
              {label}{" "}
              {value && (
                <b class="path">
                  <bdi>{value}</bdi>
                </b>
              )}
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
