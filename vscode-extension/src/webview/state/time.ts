// The state that the timeline, the flame chart and the time filters share.
import { computed } from "@preact/signals";
import type { View } from "../../protocol";
import { tidyView } from "../../shared/view-fields";
import { basis, opened, shownMetric } from "./state";

/**
 * The length of the profile's timeline in nanoseconds, or undefined if the metric's samples have
 * no timestamps.
 */
export const duration = computed(() =>
  shownMetric.value?.hasTimes ? opened.value?.timelineNanos : undefined,
);

/** Whether the metric could count a thread that waits for work. CPU time and memory cannot. */
export const mayHaveIdleTime = computed(() => {
  const { name = "", unit = "bytes" } = shownMetric.value ?? {};
  return unit !== "bytes" && !/^(cpu|cycles|task-clock|alloc_|inuse_)/.test(name);
});

const untimedJson = computed(() => {
  const unset = {
    timeRange: undefined,
    baseRange: undefined,
    heldAt: undefined,
    threads: [],
    invert: false,
  };
  return JSON.stringify(tidyView({ ...basis.value?.view, ...unset }));
});

/**
 * The current view without its time ranges, moment, threads and inversion. The timeline and the flame chart
 * show this view, so that selecting a range or a thread in them does not hide the rest. It is
 * computed through JSON so that it stays the same object, and causes no query, when only those
 * fields change.
 */
export const untimedView = computed(() => JSON.parse(untimedJson.value) as View);
