// Fits a view to a profile. A saved view, or the view of a tab whose file was recorded again, may
// ask for what the profile lacks. Those parts are left out, and the rest applies.
import type { Info, View } from "../../protocol";
import { formatValue } from "../../shared/format";
import { describeLabelFilter } from "../../shared/label-filters";
import { type Field, fieldNamed, tidyView } from "../../shared/view-fields";

/** Something that a profile may lack, which only the daemon can tell: an item of a view's field. */
export interface Item {
  field: "threads" | "keepLabels" | "tagFocus";
  text: string;
}

/** Why a part of a view was left out, and what is shown instead. Neither ends with a full stop. */
export interface Misfit {
  cause: string;
  effect: string;
}

export interface Fitted {
  /** The same object as the given view, if that fits. */
  view: View;
  misfits: Misfit[];
}

export interface Known {
  profile: Pick<Info, "metrics" | "defaultMetric" | "labelKeys" | "timelineNanos" | "heldMetric">;
  lacked: Item[];
  /** Replaces a metric that the profile lacks, in place of the default. */
  spareMetric?: string;
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

function isRowFilter(item: unknown): boolean {
  const hasOwnType = ([part, value]: [string, unknown]) =>
    typeof value === (["line", "column", "startLine"].includes(part) ? "number" : "string");
  return isObject(item) && isObject(item.row) && Object.entries(item.row).every(hasOwnType);
}

/** Whether a value from the settings has the type of its field. */
function hasType({ kind, initial, choices }: Field, value: unknown): boolean {
  if (kind === "timeRange")
    return isObject(value) && Number.isInteger(value.start) && Number.isInteger(value.end);
  if (kind === "moment") return Number.isInteger(value) && Number(value) >= 0;
  if (choices) return typeof value === "string" && Object.hasOwn(choices, value);
  if (!Array.isArray(initial)) return typeof value === typeof initial;
  const isItem = kind === "rowFilters" ? isRowFilter : (item: unknown) => typeof item === "string";
  return Array.isArray(value) && value.every(isItem);
}

/** Leaves out the fields that do not exist or have the wrong type, as after a typing mistake. */
export function wellFormed(view: View): Fitted {
  const misfits: Misfit[] = [];
  const fields = Object.entries(view).filter(([name, value]) => {
    const field = fieldNamed(name);
    if (field && hasType(field, value)) return true;
    const cause = field
      ? `The view's “${name}” cannot be ${JSON.stringify(value)}`
      : `There is no filter “${name}”`;
    misfits.push({ cause, effect: "it is left out" });
    return false;
  });
  return { view: misfits.length ? Object.fromEntries(fields) : view, misfits };
}

/** Returns the items of a well-formed view that would leave no samples if the profile lacked them. */
export function itemsOf({ threads = [], keepLabels = [], tagFocus }: View): Item[] {
  const lists = { threads, keepLabels, tagFocus: tagFocus ? [tagFocus] : [] };
  return (["threads", "keepLabels", "tagFocus"] as const).flatMap((field) =>
    lists[field].map((text) => ({ field, text })),
  );
}

export function fitView(wanted: View, { profile, lacked, spareMetric }: Known): Fitted {
  const fitted = wellFormed(wanted);
  function change(to: View, cause: string, effect = "that filter is left out"): void {
    fitted.view = tidyView({ ...fitted.view, ...to });
    fitted.misfits.push({ cause, effect });
  }

  const names = profile.metrics.map(({ name }) => name);
  const { metric, timeRange, baseRange } = fitted.view;
  if (metric && !names.includes(metric)) {
    const numbered = /^\d+$/.test(metric) ? names[Number(metric)] : undefined;
    const spare = names.find((name) => name === spareMetric);
    const shown = `“${spare ?? profile.defaultMetric}” is shown`;
    if (numbered) fitted.view = { ...fitted.view, metric: numbered };
    else change({ metric: spare }, `This profile has no “${metric}” metric`, shown);
  }

  if (fitted.view.heldAt && !profile.heldMetric) {
    const cause = "This profile does not say when memory was freed";
    change({ heldAt: undefined }, cause, "the moment is left out");
  } else if (fitted.view.heldAt && fitted.view.metric !== profile.heldMetric) {
    fitted.view = tidyView({ ...fitted.view, metric: profile.heldMetric });
  }

  const shownName = fitted.view.metric ?? profile.defaultMetric;
  const isSummed = profile.metrics.some(({ name, hasTimes }) => name === shownName && !hasTimes);
  const end = profile.timelineNanos;
  const endsAt = `This profile ends at ${formatValue(end ?? 0, { unit: "ns", scale: 1 })}`;
  if (timeRange && end === undefined) {
    const cause = "This profile's samples have no times";
    change({ timeRange: undefined }, cause, "the time range is left out");
  } else if (timeRange && isSummed) {
    const cause = `“${shownName}” is summed over the whole run`;
    change({ timeRange: undefined }, cause, "the time range is left out");
  } else if (timeRange && timeRange.start >= (end ?? 0)) {
    change({ timeRange: undefined }, `${endsAt}, before the time range`, "the range is left out");
  } else if (baseRange && baseRange.start >= (end ?? 0)) {
    const cause = `${endsAt}, before the range to compare with`;
    change({ baseRange: undefined }, cause, "that range is left out");
  } else if (baseRange && fitted.view.mean) {
    change({ mean: false }, "Two time ranges cannot be compared as means", "sums are shown");
  }

  for (const field of ["tagRoot", "tagLeaf"] as const) {
    for (const key of fitted.view[field] ?? []) {
      if (profile.labelKeys.includes(key)) continue;
      const others = fitted.view[field]?.filter((other) => other !== key);
      change({ [field]: others }, `This profile has no “${key}” label`, "it is not split by that");
    }
  }

  for (const { field, text } of itemsOf(fitted.view)) {
    if (!lacked.some((item) => item.field === field && item.text === text)) continue;
    const rest = field === "tagFocus" ? "" : fitted.view[field]?.filter((item) => item !== text);
    const what = field === "threads" ? `thread “${text}”` : `label “${describeLabelFilter(text)}”`;
    change({ [field]: rest }, `This profile has no ${what}`);
  }
  return fitted;
}
