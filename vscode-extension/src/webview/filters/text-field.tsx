// A field of the filter editor whose value is typed.
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { View } from "../../protocol";
import { isCancelled, toFailure } from "../../shared/failure";
import { formatPoint, formatRange, parsePoint, parseRange } from "../../shared/moments";
import { type Field, tidyView } from "../../shared/view-fields";
import { Latest, pause } from "../requests/host";
import { fitView } from "../state/fit";
import { changeView, labelKeys, opened, view } from "../state/state";
import { summarize } from "../state/summary";
import { findLacked } from "./lacked";

/** What is typed applies after a pause of this many milliseconds, as one step of undo. */
const TYPING_PAUSE = 300;

/** What stands between the items of a list in its input. */
const SEPARATORS: Partial<Record<Field["kind"], string>> = {
  labelKeys: ", ",
  labelFilters: "\n",
  patterns: "\n",
  groupRules: "\n",
  threads: "\n",
};

function format({ kind }: Field, value: View[keyof View]): string {
  if (Array.isArray(value))
    return value.filter((item) => typeof item === "string").join(SEPARATORS[kind]);
  if (kind === "moment" && typeof value === "number") return formatPoint(value);
  return typeof value === "object" ? formatRange(value) : String(value ?? "");
}

function parse({ kind, initial }: Field, text: string): unknown {
  const separator = SEPARATORS[kind]?.charAt(0);
  if (separator) {
    const items = text.split(separator).map((item) => item.trim());
    return [...new Set(items.filter(Boolean))];
  }
  if (kind !== "timeRange" && kind !== "moment" && kind !== "number") return text;
  if (!text.trim()) return undefined;
  if (kind === "timeRange") return parseRange(text);
  if (kind === "moment") return parsePoint(text);
  const number = Number(text);
  if (!Number.isFinite(number) || (number <= 0 && number !== initial))
    throw new Error("Enter a positive number.");
  return number;
}

/** Rejects, with a message for the user, if the change is not valid or does not fit the profile. */
async function check(change: View, signal: AbortSignal): Promise<void> {
  const lacked = await findLacked(tidyView(change), signal);
  const [profile, next] = [opened.peek(), tidyView({ ...view.peek(), ...change })];
  const [misfit] = profile ? fitView(next, { profile, lacked }).misfits : [];
  if (misfit) throw new Error(`${misfit.cause}.`);
  await summarize(next, signal);
}

/** A value takes effect only once the daemon accepts it, so a bad one leaves the picture alone. */
export function TextField({ field, id }: { field: Field; id: string }) {
  const { name, kind, example } = field;
  const applied = format(field, view.value[name]);
  const draft = useSignal(applied);
  const isApplied = useSignal(true);
  const problem = useSignal<string | undefined>(undefined);
  const typing = useMemo(() => new Latest(), []);
  /** The value that `draft` stands for, which may be spelled differently: `1-2s` is `1 s – 2 s`. */
  const drafted = useRef(applied);

  useLayoutEffect(() => {
    if (drafted.current === applied) return;
    typing.next();
    drafted.current = draft.value = applied;
    [isApplied.value, problem.value] = [true, undefined];
  }, [applied]);

  function applyAfter(milliseconds: number): void {
    const signal = typing.next();
    const apply = async () => {
      await pause(milliseconds, signal);
      const change: View = { [name]: parse(field, draft.value) };
      await check(change, signal);
      [isApplied.value, problem.value] = [true, undefined];
      drafted.current = format(field, tidyView({ ...view.peek(), ...change })[name]);
      changeView(change);
    };
    apply().catch((error: unknown) => {
      if (!isCancelled(error)) problem.value = toFailure(error).message;
    });
  }

  const Input = SEPARATORS[kind] === "\n" ? "textarea" : "input";
  const lacksRange = name === "baseRange" && !view.value.timeRange;
  const hint = kind === "labelKeys" ? `Any of: ${labelKeys.value.join(", ")}` : example;
  return (
    <div class="input-box">
      <Input
        id={id}
        aria-invalid={problem.value !== undefined}
        // The keys for undo then act on the view, and not on the text.
        data-applied={isApplied.value || undefined}
        disabled={lacksRange}
        placeholder={lacksRange ? "Give the time to keep first" : hint}
        spellcheck={false}
        value={draft.value}
        onInput={(event: Event) => {
          draft.value = (event.currentTarget as HTMLInputElement).value;
          isApplied.value = false;
          applyAfter(TYPING_PAUSE);
        }}
        onChange={() => {
          if (!isApplied.value) applyAfter(0);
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
