// Every field of a view, in the user's words.
import type { View } from "../../protocol";
import { exactly, exactNames } from "../../shared/patterns";
import { formatRange } from "../format/moments";

export type FieldName = Exclude<keyof View, "metric">;

export interface Field {
  section: string;
  label: string;
  /** What its chip starts with. A flag's chip is its label, and with `false` it has none. */
  chip?: string | false;
  /** `keys` are separated by commas, and `lines` by line ends. */
  kind: "pattern" | "range" | "keys" | "lines" | "number" | "flag" | "choice";
  example?: string;
  choices?: Record<string, string>;
}

const SAMPLES = "Drop samples";
export const TIME = "Time and threads";
const FRAMES = "Hide frames";
const GROUPS = "Group and split";
const FIGURES = "Figures";

export const GRANULARITIES = {
  filefunctions: "Functions",
  functions: "Functions, by name alone",
  lines: "Lines",
  files: "Files",
  addresses: "Addresses",
};

// prettier-ignore
export const FIELDS: Record<FieldName, Field> = {
  focus: { section: SAMPLES, kind: "pattern", label: "Keep only stacks through", chip: "Only stacks through", example: "A regex on names and files" },
  alsoFocus: { section: SAMPLES, kind: "lines", label: "And through each of these, one a line", chip: "And through" },
  ignore: { section: SAMPLES, kind: "pattern", label: "Drop stacks through", chip: "No stacks through" },
  showFrom: { section: SAMPLES, kind: "pattern", label: "Start stacks at, dropping the others", chip: "Stacks start at" },
  tagFocus: { section: SAMPLES, kind: "pattern", label: "Keep only samples labelled", chip: "Only samples labelled", example: "key=regex, or a range: bytes=1kb:4kb" },
  tagIgnore: { section: SAMPLES, kind: "pattern", label: "Drop samples labelled", chip: "No samples labelled" },

  timeRange: { section: TIME, kind: "range", label: "Keep only the time", chip: "Time", example: "250ms - 1.5s" },
  baseRange: { section: TIME, kind: "range", label: "Compare it with the time", chip: "Compared with" },
  threads: { section: TIME, kind: "lines", label: "Keep only these threads, one a line", chip: "Thread", example: "A name, or NAME#TID" },

  hide: { section: FRAMES, kind: "pattern", label: "Hide frames, charging their callers", chip: "Hidden" },
  show: { section: FRAMES, kind: "pattern", label: "Hide all frames but", chip: "Only frames" },
  collapse: { section: FRAMES, kind: "pattern", label: "Hide all that is called by", chip: "Callees hidden of" },
  pruneFrom: { section: FRAMES, kind: "pattern", label: "Cut stacks after the last", chip: "Cut after", example: "A regex on names, up to any parenthesis" },
  foldPercent: { section: FRAMES, kind: "number", label: "Fold leaves under this percentage into their callers", chip: "Leaves folded under (%)" },
  collapseRecursion: { section: FRAMES, kind: "choice", label: "Collapse recursion", chip: "Recursion collapsed", choices: { none: "No", direct: "Direct", all: "Direct and indirect" } },
  onlyMyCode: { section: FRAMES, kind: "flag", label: "Only my code: charge libraries to their callers", chip: "Only my code" },
  noInlines: { section: FRAMES, kind: "flag", label: "Charge inlined frames to their callers", chip: "No inlined frames" },
  nativeFrames: { section: FRAMES, kind: "flag", label: "Show the runtime's native frames", chip: "With native frames" },

  granularity: { section: GROUPS, kind: "choice", label: "Tell apart", chip: "By", choices: GRANULARITIES },
  showColumns: { section: GROUPS, kind: "flag", label: "Tell a line's columns apart", chip: "By column" },
  groupBy: { section: GROUPS, kind: "choice", label: "Group frames by", chip: "Grouped by", choices: { none: "Nothing", package: "Package", module: "Module" } },
  groups: { section: GROUPS, kind: "lines", label: "Group frames that match, one group a line", chip: "Group", example: "^runtime\\.->Go runtime" },
  keepEntry: { section: GROUPS, kind: "flag", label: "Show a group as its entry point", chip: "Groups by entry point" },
  tagRoot: { section: GROUPS, kind: "keys", label: "Split at the root by labels", chip: "Split by", example: "Keys, with commas between" },
  tagLeaf: { section: GROUPS, kind: "keys", label: "Split at the leaves by labels", chip: "Leaves split by" },
  tagShow: { section: GROUPS, kind: "pattern", label: "Keep only the label keys", chip: "Only label keys" },
  tagHide: { section: GROUPS, kind: "pattern", label: "Hide the label keys", chip: "Hidden label keys" },
  invert: { section: GROUPS, kind: "flag", label: "Invert: start from the leaves", chip: false },

  relativePercentages: { section: FIGURES, kind: "flag", label: "Percentages of what the filters keep" },
  mean: { section: FIGURES, kind: "flag", label: "Means per event, in tables", chip: "Means" },
  dropNegative: { section: FIGURES, kind: "flag", label: "Leave out rows that shrank" },
  keepUnchanged: { section: FIGURES, kind: "flag", label: "List rows that did not change" },
  unit: { section: FIGURES, kind: "choice", label: "Unit", chip: "In", choices: { "": "Automatic" } },
  divideBy: { section: FIGURES, kind: "number", label: "Divide values by", chip: "Divided by" },
};

export const FIELD_NAMES = Object.keys(FIELDS) as FieldName[];

function isDefault(name: string, value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  const choices = Object.hasOwn(FIELDS, name) ? FIELDS[name as FieldName].choices : undefined;
  return !value || value === Object.keys(choices ?? {})[0] || (name === "divideBy" && value === 1);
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

/** The change that keeps, of the samples that `view` keeps, only those through `pattern`. */
export function narrowedTo({ focus, alsoFocus = [] }: View, pattern: string): View {
  if (!focus || focus === pattern) return { focus: pattern };
  return { alsoFocus: [...new Set([...alsoFocus, pattern])] };
}

export interface Chip {
  field: FieldName;
  label: string;
  value: string;
  /** The change to the view that removes it. */
  removal: View;
}

/** One chip for each filter, and for each name that a right-click added to one. */
export function chipsOf(view: View = {}): Chip[] {
  return FIELD_NAMES.flatMap((field): Chip[] => {
    const { chip, label, choices, kind } = FIELDS[field];
    const value = view[field];
    if (value === undefined || chip === false) return [];
    const make = (text: string, rest?: unknown) => ({
      field,
      label: chip ?? label,
      value: text,
      removal: { [field]: rest },
    });
    if (Array.isArray(value)) {
      const inWords = (item: string) =>
        (field === "alsoFocus" && exactNames(item)?.join(" or ")) || item;
      return value.map((item, i) => make(inWords(item), value.toSpliced(i, 1)));
    }
    if (typeof value === "object") return [make(formatRange(value))];
    const names = kind === "pattern" ? exactNames(String(value)) : undefined;
    if (names)
      return names.map((name, i) => make(name, names.toSpliced(i, 1).map(exactly).join("|")));
    return [make(value === true ? "" : (choices?.[String(value)] ?? String(value)))];
  });
}
