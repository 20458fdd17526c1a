import { signal, useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { VIEW_FIELDS } from "../../protocol";
import { isCancelled, toFailure } from "../../shared/failure";
import { unitChoices } from "../../shared/format";
import { consume, focusPanel, Select, ToolButton } from "../components/controls";
import { formatRange, parseRange } from "../../shared/moments";
import { Latest, pause } from "../requests/host";
import { changeView, view } from "../state/state";
import { summarize, summary } from "../state/summary";
import { duration } from "../state/time";
import { type Field, type FieldName, tidyView } from "../../shared/view-fields";

/** The field to start in, while the editor is open. */
export const editing = signal<{ field: FieldName } | undefined>();

/** What stands between the items of a list in its input. */
const SEPARATORS: Partial<Record<Field["kind"], string>> = {
  labelKeys: ", ",
  patterns: "\n",
  groupRules: "\n",
  threads: "\n",
};

function parse({ name, kind }: Field, text: string): unknown {
  const separator = SEPARATORS[kind]?.charAt(0);
  if (separator)
    return text
      .split(separator)
      .map((item) => item.trim())
      .filter(Boolean);
  if (kind === "timeRange") {
    if (!text.trim()) return undefined;
    if (name === "baseRange" && !view.peek().timeRange)
      throw new Error("Give the time to keep first.");
    return parseRange(text);
  }
  if (kind !== "number") return text;
  if (!Number.isFinite(Number(text)) || Number(text) < 0)
    throw new Error("Enter a positive number.");
  return Number(text);
}

/** A value takes effect only once the daemon accepts it, so a bad one leaves the picture alone. */
function TextField({ field, id }: { field: Field; id: string }) {
  const { name, kind, example } = field;
  const value = view.value[name];
  const applied = Array.isArray(value)
    ? value.join(SEPARATORS[kind])
    : typeof value === "object"
      ? formatRange(value)
      : String(value ?? "");
  const draft = useSignal(applied);
  const problem = useSignal<string | undefined>(undefined);
  const typing = useMemo(() => new Latest(), []);
  const isOwnChange = useRef(false);

  useLayoutEffect(() => {
    if (!isOwnChange.current) [draft.value, problem.value] = [applied, undefined];
    isOwnChange.current = false;
  }, [applied]);

  async function apply(signal: AbortSignal): Promise<void> {
    await pause(300, signal);
    const change = { [name]: parse(field, draft.value) };
    const next = tidyView({ ...view.peek(), ...change });
    await summarize(next, signal);
    problem.value = undefined;
    isOwnChange.current = JSON.stringify(next[name]) !== JSON.stringify(view.peek()[name]);
    changeView(change, name);
  }

  const Input = SEPARATORS[kind] === "\n" ? "textarea" : "input";
  return (
    <div class="input-box">
      <Input
        id={id}
        aria-invalid={problem.value !== undefined}
        placeholder={example}
        spellcheck={false}
        value={draft.value}
        onInput={(event: Event) => {
          draft.value = (event.currentTarget as HTMLInputElement).value;
          apply(typing.next()).catch((error: unknown) => {
            if (!isCancelled(error)) problem.value = toFailure(error).message;
          });
        }}
      />
      {problem.value && (
        <div class="input-problem" role="alert">
          {problem.value}
        </div>
      )}
    </div>
  );
}

function FieldRow({ field }: { field: Field }) {
  const { name, option, kind, label, choices = {} } = field;
  const id = `field-${name}`;
  const value = view.value[name];
  const units = ["", ...unitChoices(summary.value?.unit ?? "")];
  const options =
    kind === "unit"
      ? units.map((unit): [string, string] => [unit, unit || "Automatic"])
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

function close(): void {
  editing.value = undefined;
  focusPanel();
}

export function FilterEditor() {
  const start = editing.value;
  useLayoutEffect(() => document.getElementById(`field-${start?.field ?? ""}`)?.focus(), [start]);
  if (!start) return null;

  // The metric has its own control in the header, and a time range needs a profile with times.
  const hasTimes = duration.value !== undefined;
  const timeSection = VIEW_FIELDS.find(({ kind }) => kind === "timeRange")?.section;
  const fields = VIEW_FIELDS.filter(
    ({ kind, section }) => kind !== "metric" && (hasTimes || section !== timeSection),
  );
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
