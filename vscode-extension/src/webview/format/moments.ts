// Moments and ranges of a profile's time, which are in nanoseconds from its first sample.
import type { Span, TimeRange } from "../../protocol";

const UNITS = { s: 1e9, ms: 1e6, µs: 1e3, us: 1e3, ns: 1 };

export const toSpan = ({ start, end }: TimeRange): Span => ({ start, width: end - start });

export function toRange({ start, width }: Span): TimeRange {
  return { start: Math.round(start), end: Math.round(start + width) };
}

/** With as many decimals as tell moments `step` apart, in the unit that suits `latest`. */
export function formatMoment(moment: number, step: number, latest = moment): string {
  const [symbol, size] = Object.entries(UNITS).find(([, unit]) => latest >= unit) ?? ["ns", 1];
  const decimals = Math.ceil(Math.log10(size / Math.max(step, 1)) - 1e-9);
  return `${(moment / size).toFixed(Math.max(decimals, 0))} ${symbol}`;
}

/** `0.25 s – 1.50 s`. */
export function formatRange({ start, end }: TimeRange): string {
  return [start, end].map((moment) => formatMoment(moment, (end - start) / 100, end)).join(" – ");
}

/** Reads what `formatRange` prints, and `0.25-1.5s`. A range with no unit is in seconds. */
export function parseRange(text: string): TimeRange {
  const moment = String.raw`\s*(\d*\.?\d+)\s*(s|ms|µs|us|ns)?\s*`;
  const [, start, startUnit, end, endUnit = "s"] =
    new RegExp(`^${moment}[-–:]${moment}$`).exec(text) ?? [];
  if (!start || !end) throw new Error("Enter a start and an end, such as 250ms - 1.5s.");
  const read = (value: string, unit: string) =>
    Math.round(Number(value) * UNITS[unit as keyof typeof UNITS]);
  return { start: read(start, startUnit ?? endUnit), end: read(end, endUnit) };
}

/** At most about `count` round moments within `span`. */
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
