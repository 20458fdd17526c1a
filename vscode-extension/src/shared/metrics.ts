import type { MetricInfo } from "../protocol";

/** Names a metric in plain words, and as pprof does: `Bytes in use (inuse_space)`. */
export function metricLabel({ name, title }: Pick<MetricInfo, "name" | "title">): string {
  return title.toLowerCase() === name.toLowerCase() ? name : `${title} (${name})`;
}
