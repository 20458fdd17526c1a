// Works with the filters that the daemon gives for label values, such as `user=^ann$`.
import type { View } from "../protocol";
import { formatExactly } from "./format";
import { exactNames } from "./patterns";

/** Returns the key that a filter names, or "" if it names none. */
export function keyOfFilter(filter: string): string {
  return filter.slice(0, Math.max(filter.indexOf("="), 0));
}

/**
 * Returns `user=ann` for `user=^ann$`, and `size=4kB` for `size=4096bytes`. A filter for more than
 * one text is returned as it is.
 */
export function describeLabelFilter(filter: string): string {
  const key = keyOfFilter(filter);
  const pattern = filter.slice(key.length + 1);
  if (key && /^(\d+[a-z]+)?(:(\d+[a-z]+)?)?$/.test(pattern)) {
    const shorten = (all: string, amount: string, unit: string) =>
      formatExactly(Number(amount), unit) ?? all;
    return `${key}=${pattern.replace(/(\d+)([a-z]+)/g, shorten)}`;
  }
  // A comma separates patterns, so the daemon writes a comma in a value as `\x2c`.
  const values = pattern.includes(",") ? undefined : exactNames(pattern.replaceAll("\\x2c", ","));
  return key && values?.length === 1 ? `${key}=${values[0]}` : filter;
}

/** Returns the change that removes the kept and the dropped values of one key. */
export function withoutKey({ keepLabels = [], dropLabels = [] }: View, key: string): View {
  const isOther = (filter: string) => keyOfFilter(filter) !== key;
  return { keepLabels: keepLabels.filter(isOther), dropLabels: dropLabels.filter(isOther) };
}

/** Returns the change that adds a value to one list and takes it off the other, or off both. */
export function toggleLabel(view: View, list: "keepLabels" | "dropLabels", filter: string): View {
  const [keepLabels, dropLabels] = [view.keepLabels, view.dropLabels].map((filters = []) =>
    filters.filter((other) => other !== filter),
  );
  const added = view[list]?.includes(filter) ? {} : { [list]: [...(view[list] ?? []), filter] };
  return { keepLabels, dropLabels, ...added };
}
