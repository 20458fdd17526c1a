import { signal, useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { isCancelled, toFailure } from "../../shared/failure";
import { unitChoices } from "../../shared/format";
import { consume, focusPanel, Select, ToolButton } from "../components/controls";
import { formatRange, parseRange } from "../format/moments";
import { Latest, pause } from "../requests/host";
import { changeView, view } from "../state/state";
import { summarize, summary } from "../state/summary";
import { duration } from "../state/time";
import { FIELD_NAMES, type FieldName, FIELDS, tidyView, TIME } from "./fields";

/** The field to start in, while the editor is open. */
export const editing = signal<{ field: FieldName } | undefined>();

const SEPARATORS: Partial<Record<string, string>> = { keys: ", ", lines: "\n" };

function parse(name: FieldName, text: string): unknown {
  const { kind } = FIELDS[name];
  const separator = SEPARATORS[kind]?.charAt(0);
  if (separator)
    return text
      .split(separator)
      .map((item) => item.trim())
      .filter(Boolean);
  if (kind === "range") {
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
function TextField({ name, id }: { name: FieldName; id: string }) {
  const { kind, example } = FIELDS[name];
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
    const change = { [name]: parse(name, draft.value) };
    const next = tidyView({ ...view.peek(), ...change });
    await summarize(next, signal);
    problem.value = undefined;
    isOwnChange.current = JSON.stringify(next[name]) !== JSON.stringify(view.peek()[name]);
    changeView(change, name);
  }

  const Input = kind === "lines" ? "textarea" : "input";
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

function FieldRow({ name }: { name: FieldName }) {
  const { kind, label, choices = {} } = FIELDS[name];
  const id = `field-${name}`;
  const value = view.value[name];
  const units = name === "unit" ? unitChoices(summary.value?.unit ?? "") : [];
  const options = [...Object.entries(choices), ...units.map((u): [string, string] => [u, u])];
  return (
    <div class={`field ${kind}-field`}>
      <label for={id}>{label}</label>
      <code title="Its name in saved views and on the command line">{name}</code>
      {kind === "flag" ? (
        <input
          id={id}
          type="checkbox"
          checked={value === true}
          onChange={() => changeView({ [name]: !value })}
        />
      ) : kind === "choice" ? (
        <Select
          id={id}
          label={label}
          value={typeof value === "string" ? value : (options[0]?.[0] ?? "")}
          choices={options}
          onChange={(choice) => changeView({ [name]: choice })}
        />
      ) : (
        <TextField name={name} id={id} />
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

  const sections = new Set(FIELD_NAMES.map((name) => FIELDS[name].section));
  if (duration.value === undefined) sections.delete(TIME);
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
            {FIELD_NAMES.filter((name) => FIELDS[name].section === section).map((name) => (
              <FieldRow key={name} name={name} />
            ))}
          </fieldset>
        ))}
      </div>
    </aside>
  );
}
