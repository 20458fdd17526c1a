import { computed } from "@preact/signals";
import type { Thread, View } from "../../protocol";
import { tidyView } from "../filters/fields";
import { basis, opened } from "./state";

/** In nanoseconds; undefined if the samples have no times. */
export const duration = computed(() => opened.value?.timelineNanos);

const untimedJson = computed(() => {
  const unset = { timeRange: undefined, baseRange: undefined, threads: [], invert: false };
  return JSON.stringify(tidyView({ ...basis.value?.view, ...unset }));
});

/** The view of the pictures that show time and threads themselves. Picking from them leaves it be. */
export const untimedView = computed(() => JSON.parse(untimedJson.value) as View);

export function threadName({ name, process, tid }: Thread): string {
  return [name || process, tid].filter(Boolean).join(" ") || "All samples";
}
