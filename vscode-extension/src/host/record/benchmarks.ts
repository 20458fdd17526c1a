// Go runs a benchmark for a fixed time, so faster code runs more often and two profiles show no
// gain. A trial finds a number of iterations, which later runs then keep.
import type { Target } from "./profilers";

/** Whether the target runs benchmarks, and leaves their length to Go. */
export function needsIterations({ profiler, args = [] }: Target): boolean {
  const has = (flag: string) =>
    args.some((word) => new RegExp(`^--?(test\\.)?${flag}(=|$)`).test(word));
  return profiler.startsWith("go") && has("bench") && !has("benchtime");
}

/** The flag for as many iterations as the slowest benchmark of a trial ran; none if none did. */
export function iterationsFlag(printed: string): string[] {
  const counts = [...printed.matchAll(/\s(\d+)\t\s*[\d.]+ \S+\/\S+/g)].map(([, count]) =>
    Number(count),
  );
  return counts.length ? [`-benchtime=${Math.min(...counts)}x`] : [];
}
