import type { View } from "../../protocol";
import { chipsOf } from "../../shared/view-fields";

/** These fields of a view do not change which samples a line has. */
const NOT_FILTERS = new Set<keyof View>(["granularity", "unit", "divideBy"]);

/** Describes each filter that affects line costs, in the words of the tab's filter bar. */
export function describeFilters(view: View): string[] {
  return chipsOf(view)
    .filter(({ field }) => !NOT_FILTERS.has(field))
    .map(({ label, value }) => (value ? `${label} ${value}` : label));
}
