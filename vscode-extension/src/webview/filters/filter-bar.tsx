import { useLayoutEffect, useRef } from "preact/hooks";
import type { View } from "../../protocol";
import { formatPercent } from "../../shared/format";
import { ToolButton } from "../components/controls";
import { wellFormed } from "../state/fit";
import * as state from "../state/state";
import { summary, viewFailure } from "../state/summary";
import { chipsOf } from "../../shared/view-fields";
import { editing } from "./filter-editor";

export function clearFilters(): void {
  const { metric, invert } = state.view.peek();
  state.setView({ metric, invert });
}

export function FilterBar() {
  const { view, viewHistory } = state;
  const chips = chipsOf(view.value);
  const [previous, following] = [viewHistory.previous.value, viewHistory.following.value];
  const bar = useRef<HTMLDivElement>(null);
  // A render may remove or disable the button that has the focus, so its place is noted first.
  const focused = bar.current?.contains(document.activeElement) ? document.activeElement : null;
  const focusedChip = [...(bar.current?.querySelectorAll(".chip") ?? [])].findIndex((chip) =>
    chip.contains(focused),
  );
  useLayoutEffect(() => {
    if (!bar.current || !focused || (focused.isConnected && focused.matches(":enabled"))) return;
    // The focus goes to the nearest chip, or else to Undo or Redo.
    const removers = [...bar.current.querySelectorAll<HTMLElement>(".chip .tool")];
    const chip = focusedChip < 0 ? undefined : (removers[focusedChip] ?? removers.at(-1));
    (chip ?? bar.current.querySelector<HTMLElement>(":scope > .tool:enabled"))?.focus();
  });
  const kept = viewFailure.value ? undefined : summary.value?.kept;
  // The bar stays for one more step after the last filter goes, so that this can be undone.
  const hasChips = (step: View = {}) => chipsOf(wellFormed(step).view).length > 0;
  if (![viewHistory.current.value, previous, following].some(hasChips)) return null;
  return (
    <div class="bar filter-bar" role="group" aria-label="Active filters" ref={bar}>
      <ul class="chips">
        {chips.map(({ field, label, value, detail, removal }) => (
          <li class="chip">
            <button
              class="chip-text"
              title={`${label} ${detail}`}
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
        <li class="kept muted">
          <span role="status">
            {chips.length
              ? kept !== undefined && `${formatPercent(kept, 1)} of the profile remains`
              : "No filters"}
          </span>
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
