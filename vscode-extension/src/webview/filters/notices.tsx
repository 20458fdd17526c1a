// What a panel shows in place of its content when the filters are at fault.
import type { Failure } from "../../shared/failure";
import { Notice } from "../components/controls";
import { fieldNamed } from "../../shared/view-fields";
import { clearFilters } from "./filter-bar";

function ClearButton() {
  return (
    <button class="button" onClick={clearFilters}>
      Remove all filters
    </button>
  );
}

/** Says why the daemon refused the current view, and names the filter at fault. */
export function ViewFailureNotice({ failure }: { failure: Failure }) {
  const field = fieldNamed(/^view\.(\w+)/.exec(failure.field ?? "")?.[1] ?? "");
  const filter = field ? `Correct the filter “${field.label}”: ` : "";
  return (
    <Notice icon="error" title="This view cannot be shown" text={filter + failure.message}>
      <ClearButton />
    </Notice>
  );
}

export function FilteredOutNotice() {
  return (
    <Notice
      icon="filter"
      title="The filters leave no samples"
      text="Remove one of them, or undo the last with Ctrl+Z."
    >
      <ClearButton />
    </Notice>
  );
}
