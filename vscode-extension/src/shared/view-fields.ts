// Works with a view's fields, as the daemon describes them in `VIEW_FIELDS`.
import { type View, VIEW_FIELDS } from "../protocol";
import { exactly, exactNames } from "./patterns";
import { describeLabelFilter } from "./label-filters";
import { formatPoint, formatRange } from "./moments";
import { describeRow } from "./row-filters";

export type FieldName = keyof View;
export type Field = (typeof VIEW_FIELDS)[number];

export function fieldNamed(name: string): Field | undefined {
  return VIEW_FIELDS.find((field) => field.name === name);
}

function isDefault(name: string, value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return !value || value === fieldNamed(name)?.initial;
}

/** Leaves out defaults and orders the fields, so that equal views are equal as JSON. */
export function tidyView(view: View): View {
  // A baseline is nothing without the range that is compared with it.
  const whole = view.timeRange ? view : { ...view, baseRange: undefined };
  const fields = Object.entries(whole).filter(([name, value]) => !isDefault(name, value));
  return Object.fromEntries(fields.sort(([a], [b]) => a.localeCompare(b)));
}

/** Widths are sums even where tables show means, and so must be the total that they are shares of. */
export function forWidths(view: View = {}): View {
  return tidyView({ ...view, mean: false });
}

export interface Chip {
  field: FieldName;
  label: string;
  value: string;
  /** The value with nothing shortened. */
  detail: string;
  /** The change to the view that removes it. */
  removal: View;
}

function inWords(kind: Field["kind"], text: string): string {
  if (kind === "labelFilter" || kind === "labelFilters") return describeLabelFilter(text);
  return (kind === "patterns" && exactNames(text)?.join(" or ")) || text;
}

/** One chip for each filter, each item of a list, and each name in a pattern of whole names. */
export function chipsOf(view: View = {}): Chip[] {
  return VIEW_FIELDS.flatMap(({ name: field, chip, choices, kind }): Chip[] => {
    const value = view[field];
    if (value === undefined || chip === null) return [];
    const make = (text: string, rest?: unknown) => ({
      field,
      label: chip,
      value: text,
      detail: text,
      removal: { [field]: rest },
    });
    if (Array.isArray(value)) {
      return value.map((item, i) => {
        const rest = value.toSpliced(i, 1);
        if (typeof item === "string") return make(inWords(kind, item), rest);
        const { action, row = {} } = item;
        return {
          ...make(describeRow(row, view), rest),
          label: fieldNamed(action)?.chip ?? chip,
          detail: describeRow(row, view, (path) => path),
        };
      });
    }
    if (kind === "moment") return [make(formatPoint(Number(value)))];
    if (typeof value === "object") return [make(formatRange(value))];
    const names = kind === "pattern" ? exactNames(String(value)) : undefined;
    if (names)
      return names.map((name, i) => make(name, names.toSpliced(i, 1).map(exactly).join("|")));
    return [make(value === true ? "" : (choices?.[String(value)] ?? inWords(kind, String(value))))];
  });
}
