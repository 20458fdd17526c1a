import { signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { VIEW_FIELDS } from "../../protocol";
import { unitChoices } from "../../shared/format";
import { chipsOf, type Field, type FieldName } from "../../shared/view-fields";
import { consume, focusPanel, Select, ToolButton } from "../components/controls";
import { changeView, isComparison, labelKeys, opened, shownMetric, view } from "../state/state";
import { duration, mayHaveIdleTime } from "../state/time";
import { TextField } from "./text-field";

/** The field to start in, while the editor is open. */
export const editing = signal<{ field: FieldName } | undefined>();

/** Lists the filters that were made from rows, with their files' whole paths. */
function RowFilters({ field, id }: { field: Field; id: string }) {
  const chips = chipsOf(view.value).filter((chip) => chip.field === field.name);
  return (
    <ul id={id} class="row-filters" aria-label={field.label} tabIndex={-1}>
      {chips.map(({ label, detail, removal }) => (
        <li>
          <span class="grow">
            {label} <b>{detail}</b>
          </span>
          <ToolButton
            icon="close"
            label={`Remove the filter: ${label} ${detail}`}
            onClick={() => {
              document.getElementById(id)?.focus();
              changeView(removal);
            }}
          />
        </li>
      ))}
      {!chips.length && <li class="muted">Right-click a box or a row to add one.</li>}
    </ul>
  );
}

function FieldRow({ field }: { field: Field }) {
  const { name, option, kind, label, choices = {} } = field;
  const id = `field-${name}`;
  const value = view.value[name];
  // The view's own unit is listed even if it was chosen for another metric.
  const units = new Set(["", ...unitChoices(shownMetric.value?.unit ?? ""), view.value.unit ?? ""]);
  const options =
    kind === "unit"
      ? [...units].map((unit): [string, string] => [unit, unit || "Automatic"])
      : Object.entries(choices);
  return (
    <div class={`field ${kind}-field`}>
      <label for={id}>{label}</label>
      <code title="The same option on the command line">{option}</code>
      {kind === "flag" ? (
        <input
          id={id}
          type="checkbox"
          checked={value === true}
          onChange={() => changeView({ [name]: !value })}
        />
      ) : kind === "rowFilters" ? (
        <RowFilters field={field} id={id} />
      ) : options.length > 0 ? (
        <Select
          id={id}
          label={label}
          value={typeof value === "string" ? value : (options[0]?.[0] ?? "")}
          choices={options}
          onChange={(choice) => changeView({ [name]: choice })}
        />
      ) : (
        <TextField field={field} id={id} />
      )}
    </div>
  );
}

/** Whether a field can have an effect on this profile. One that is set is always offered. */
function isOffered({ name, kind }: Field): boolean {
  // The metric has its own control in the header.
  if (kind === "metric") return false;
  if (view.value[name] !== undefined) return true;
  if (kind.startsWith("label")) return labelKeys.value.length > 0;
  switch (name) {
    case "tagShow":
    case "tagHide":
      return labelKeys.value.length > 0;
    case "timeRange":
    case "baseRange":
      return duration.value !== undefined;
    case "heldAt":
      return Boolean(opened.value?.heldMetric);
    case "dropIdle":
      return mayHaveIdleTime.value;
    case "threads":
      return duration.value !== undefined || labelKeys.value.includes("thread");
    case "dropNegative":
    case "keepUnchanged":
    case "threshold":
      return isComparison.value;
    case "nativeFrames":
      return opened.value?.hasNativeFrames === true;
    case "mean":
      return (opened.value?.metrics.length ?? 0) > 1 && !view.value.baseRange;
    case "unit":
      return unitChoices(shownMetric.value?.unit ?? "").length > 0;
    default:
      return true;
  }
}

function close(): void {
  editing.value = undefined;
  focusPanel();
}

export function FilterEditor() {
  const start = editing.value;
  useLayoutEffect(() => document.getElementById(`field-${start?.field ?? ""}`)?.focus(), [start]);
  if (!start) return null;

  const fields = VIEW_FIELDS.filter(isOffered);
  const sections = new Set(fields.map(({ section }) => section));
  return (
    <aside
      class="filter-editor"
      aria-label="Filters"
      onKeyDown={(event) => {
        if (event.key !== "Escape") return;
        consume(event);
        close();
      }}
    >
      <header class="bar">
        <h2 class="grow">Filters</h2>
        <ToolButton icon="close" label="Close filters" keys="Esc" onClick={close} />
      </header>
      <div class="filter-fields">
        {[...sections].map((section) => (
          <fieldset>
            <legend>{section}</legend>
            {fields
              .filter((field) => field.section === section)
              .map((field) => (
                <FieldRow key={field.name} field={field} />
              ))}
          </fieldset>
        ))}
      </div>
    </aside>
  );
}
