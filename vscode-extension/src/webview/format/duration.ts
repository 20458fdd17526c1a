// A box of the flame chart has a duration, and a cost that the tables add up. The two can differ.
import { formatDuration, type Measure, toNanoseconds } from "../../shared/format";

/** A difference under this share of a box's duration is only the jitter of the sampler's clock. */
const NOTABLE_SHARE = 0.005;

interface ChartCosts {
  width: number;
  cost?: number;
}

/**
 * Returns how many nanoseconds longer a box lasts than its cost. That is 0 if the metric is not a
 * time, and so cannot be mistaken for the duration.
 */
export function pausesOf({ width, cost = 0 }: ChartCosts, measure: Measure): number {
  const pauses = width - (toNanoseconds(cost, measure) ?? width);
  return Math.abs(pauses) < width * NOTABLE_SHARE ? 0 : pauses;
}

/** Says why a box's duration is not its cost, or returns "" if there is nothing to explain. */
export function durationRemark(box: ChartCosts, measure: Measure): string {
  const pauses = pausesOf(box, measure);
  if (pauses < 0) return "Its samples overlap, so they add up to more than the duration.";
  return pauses
    ? `The duration includes ${formatDuration(pauses)} of pauses between samples, which the tables leave out.`
    : "";
}
