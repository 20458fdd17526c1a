// Formats and parses points and ranges of a profile's time. A moment is a number of nanoseconds
// since the profile's first sample.
import type { Span, TimeRange } from "../protocol";

const UNITS = { s: 1e9, ms: 1e6, µs: 1e3, us: 1e3, ns: 1 };
const MOMENT = String.raw`\s*(\d*\.?\d+)\s*(s|ms|µs|us|ns)?\s*`;

const nanosOf = (value: string, unit: string) =>
  Math.round(Number(value) * UNITS[unit as keyof typeof UNITS]);

export const toSpan = ({ start, end }: TimeRange): Span => ({ start, width: end - start });

/** Converts a span to a range of whole nanoseconds, as the daemon requires. */
export function toRange({ start, width }: Span): TimeRange {
  return { start: Math.round(start), end: Math.round(start + width) };
}

/**
 * Formats a moment with enough decimals to tell apart moments that are `step` apart. The unit is
 * chosen for `latest`, so that all the labels of an axis can share it.
 */
function formatMoment(moment: number, step: number, latest = moment): string {
  const [symbol, size] = Object.entries(UNITS).find(([, unit]) => latest >= unit) ?? ["ns", 1];
  const decimals = Math.ceil(Math.log10(size / Math.max(step, 1)) - 1e-9);
  return `${(moment / size).toFixed(Math.max(decimals, 0))} ${symbol}`;
}

/** Formats one moment, to four digits at most: `1.25 s`. */
export function formatPoint(moment: number): string {
  if (moment <= 1) return "0 s";
  const step = 10 ** (Math.floor(Math.log10(moment)) - 3);
  return formatMoment(moment, step).replace(/(?:\.0+|(\.\d*?)0+) /, "$1 ");
}

/** Parses what `formatPoint` prints. A view cannot hold 0, so the start is its first nanosecond. */
export function parsePoint(text: string): number {
  const [, value, unit = "s"] = new RegExp(`^${MOMENT}$`).exec(text) ?? [];
  if (!value) throw new Error("Enter a time, such as 1.5s.");
  return Math.max(nanosOf(value, unit), 1);
}

/** Formats a range to about 1% of its length: `0.25 s – 1.50 s`. */
export function formatRange({ start, end }: TimeRange): string {
  return [start, end].map((moment) => formatMoment(moment, (end - start) / 100, end)).join(" – ");
}

/**
 * Parses what `formatRange` prints, and short forms such as `0.25-1.5s`. A start without a unit
 * takes the end's, and the default is seconds. Other text throws an error with a message for the
 * user.
 */
export function parseRange(text: string): TimeRange {
  const [, start, startUnit, end, endUnit = "s"] =
    new RegExp(`^${MOMENT}[-–:]${MOMENT}$`).exec(text) ?? [];
  if (!start || !end) throw new Error("Enter a start and an end, such as 250ms - 1.5s.");
  return { start: nanosOf(start, startUnit ?? endUnit), end: nanosOf(end, endUnit) };
}

/**
 * Returns up to about `count` axis ticks within `span`, at steps of 1, 2 or 5 times a power of ten.
 */
export function ticksOf(span: Span, count: number): { moment: number; label: string }[] {
  const least = Math.max(span.width / Math.max(count, 1), 1);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const [first, end] = [Math.ceil(span.start / step), span.start + span.width];
  return Array.from({ length: Math.ceil(end / step) - first }, (_, i) => {
    const moment = (first + i) * step;
    return { moment, label: formatMoment(moment, step, end) };
  });
}
