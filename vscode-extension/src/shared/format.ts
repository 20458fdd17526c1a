// The daemon prints numbers too, and testdata/number-formats.json holds both to the same text.
import type { Place } from "../protocol";

/** What a value counts: 1/scale of `unit`. Every report and every metric has these. */
export interface Measure {
  unit: string;
  scale: number;
}

/** The fields of a view that affect only printed text. */
export interface Printing {
  unit?: string;
  divideBy?: number;
}

interface Unit {
  symbol: string;
  size: number;
  spellings: RegExp;
}

const TIME: Unit[] = [
  { symbol: "ns", size: 1, spellings: /^(ns|nanoseconds?)$/i },
  { symbol: "µs", size: 1e3, spellings: /^([uµμ]s|microseconds?)$/i },
  { symbol: "ms", size: 1e6, spellings: /^(ms|milliseconds?)$/i },
  { symbol: "s", size: 1e9, spellings: /^(s|secs?|seconds?)$/i },
  { symbol: "h", size: 3.6e12, spellings: /^(h|hrs?|hours?)$/i },
];

const MEMORY: Unit[] = ["", "kilo", "mega", "giga", "tera", "peta"].map((prefix, power) => {
  const initial = prefix.charAt(0);
  return {
    symbol: `${power > 1 ? initial.toUpperCase() : initial}B`,
    size: 1024 ** power,
    spellings: new RegExp(`^(${initial}b|${initial}bytes?|${prefix}bytes?)$`, "i"),
  };
});

/** Google's compute units, which pprof knows too. */
const COMPUTE: Unit[] = ["nano", "micro", "milli", "", "kilo", "mega", "giga", "tera", "peta"].map(
  (prefix, index) => {
    const symbol = prefix ? `${"num kMGTP".charAt(index)}*GCU` : "GCU";
    const spellings = new RegExp(`^(${symbol.replace("*", "\\*")}|${prefix}(gcu|GCU)s?)$`);
    return { symbol, size: 1000 ** (index - 3), spellings };
  },
);

const COUNT_SUFFIXES = ["", "k", "M", "G", "T", "P", "E"];

function familyOf(unit: string): Unit[] {
  return [TIME, MEMORY, COMPUTE].find((units) => units.some((u) => u.spellings.test(unit))) ?? [];
}

/** The units that values of `unit` can be printed in; none for a plain count. */
export function unitChoices(unit: string): string[] {
  return familyOf(unit).map((u) => u.symbol);
}

/** `size` must not be negative. It is rounded by the same arithmetic as in the daemon. */
function fixed(size: number, decimals: number): string {
  return (Math.round(size * 10 ** decimals) / 10 ** decimals).toFixed(Math.min(decimals, 100));
}

/** Three significant digits, or up to two under 1. A large number keeps all of its whole digits. */
function digits(size: number): string {
  if (size >= 99.95) return Math.round(size).toLocaleString("en-US");
  if (size >= 0.995) return fixed(size, size >= 9.995 ? 1 : 2);
  return fixed(size, 1 - Math.floor(Math.log10(size))).replace(/0+$/, "");
}

function formatCount(size: number): string {
  if (size < 100_000) return Number.isInteger(size) ? size.toLocaleString("en-US") : digits(size);
  // 999,999 is 1.00M, and not 1,000k.
  const power = COUNT_SUFFIXES.findLastIndex((_, i) => size >= 0.9995 * 1000 ** i);
  return digits(size / 1000 ** power) + (COUNT_SUFFIXES[power] ?? "");
}

/** `1.25 s`, `310 ms`, `12.0 MB`, `4,096`, `1.20M`; a zero is `0`. */
export function formatValue(value: number, measure: Measure, printing: Printing = {}): string {
  if (value === 0) return "0";
  if (value < 0) return `-${formatValue(-value, measure, printing)}`;
  const amount = Math.abs(value / (measure.scale || 1) / (printing.divideBy || 1));
  const family = familyOf(measure.unit);
  const from = family.find((u) => u.spellings.test(measure.unit));
  if (!from) return formatCount(amount);

  const base = amount * from.size;
  const to =
    family.find((u) => u.spellings.test(printing.unit ?? "")) ??
    family.findLast((u) => base >= u.size * 0.9995) ??
    family.find((u) => u.size === 1) ??
    from;
  const scaled = base / to.size;
  const whole = to.size === 1 && Number.isInteger(scaled);
  return `${whole ? scaled.toLocaleString("en-US") : digits(scaled)} ${to.symbol}`;
}

/** Uses the largest unit that needs no rounding: 262144 bytes are `256kB`, and 1152 are `1152B`. */
export function formatExactly(amount: number, unit: string): string | undefined {
  const family = familyOf(unit);
  const base = amount * (family.find((u) => u.spellings.test(unit))?.size ?? NaN);
  if (!Number.isSafeInteger(base) || base === 0) return undefined;
  const to = family.findLast((u) => u.size >= 1 && base % u.size === 0);
  return to && `${base / to.size}${to.symbol}`;
}

export function formatDuration(nanoseconds: number): string {
  return formatValue(nanoseconds, { unit: "ns", scale: 1 });
}

/** Converts a value to nanoseconds. Returns undefined if it does not measure time. */
export function toNanoseconds(value: number, { unit, scale }: Measure): number | undefined {
  const size = TIME.find((u) => u.spellings.test(unit))?.size;
  return size && (value * size) / (scale || 1);
}

/**
 * `100%`, `42.3%`, `-0.25%`, `<0.01%`. Only all of it is 100%, and only none of it is 0%. The last
 * form is a bound on the size, so it has no sign.
 */
export function formatPercent(value: number, total: number): string {
  if (value === 0 || total === 0) return "0%";
  const sign = value < 0 ? "-" : "";
  const percent = Math.abs((100 * value) / total);
  if (percent < 0.01) return "<0.01%";
  if (percent >= 99.95 && percent < 100) return `${sign}99.9%`;
  return `${sign}${fixed(percent, percent >= 100 ? 0 : percent >= 0.995 ? 1 : 2)}%`;
}

/** Marks a formatted change as growth, if `value` is positive. `<0.01%` gets no sign. */
export function withSign(value: number, text: string): string {
  return value > 0 && !text.startsWith("<") ? `+${text}` : text;
}

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

/** `file:line:column`, as far as they are known. */
export function formatLocation(place: Pick<Place, "file" | "line" | "column">): string {
  if (!place.file || !place.line) return place.file;
  return `${place.file}:${place.line}${place.column ? `:${place.column}` : ""}`;
}

/** Keeps a path's file name and its folder: `/usr/lib/go/src/sort/sort.go` is `…/sort/sort.go`. */
export function shortPath(path: string): string {
  return path.replace(/^.+?(?=[/\\][^/\\]+[/\\][^/\\]+$)/s, (start) =>
    start.length > 12 ? "…" : start,
  );
}

/** `1 match`, `2,000 matches`. */
export function countOf(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? one : many}`;
}

/** `just now`, `5 minutes ago`, `2 days ago`. */
export function formatAge(milliseconds: number): string {
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${countOf(minutes, "minute")} ago`;
  const hours = Math.floor(minutes / 60);
  return `${hours < 24 ? countOf(hours, "hour") : countOf(Math.floor(hours / 24), "day")} ago`;
}
