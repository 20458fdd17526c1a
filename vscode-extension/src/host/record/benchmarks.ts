// Go runs a benchmark for a fixed time. Faster code just runs more often, so a comparison would show
// no gain. A trial run therefore finds a number of iterations, and all later runs use that number.
import type { Target } from "./profilers";

/** Returns whether the target runs Go benchmarks without a `-benchtime` of its own. */
export function needsIterations({ profiler, args = [] }: Target): boolean {
  const has = (flag: string) =>
    args.some((word) => new RegExp(`^--?(test\\.)?${flag}(=|$)`).test(word));
  return profiler.startsWith("go") && has("bench") && !has("benchtime");
}

/**
 * Reads the output of a trial run, and returns a `-benchtime` flag with the slowest benchmark's
 * number of iterations. The list is empty if no benchmark ran.
 */
export function iterationsFlag(printed: string): string[] {
  const counts = [...printed.matchAll(/\s(\d+)\t\s*[\d.]+ \S+\/\S+/g)].map(([, count]) =>
    Number(count),
  );
  return counts.length ? [`-benchtime=${Math.min(...counts)}x`] : [];
}
