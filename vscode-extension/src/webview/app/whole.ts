import { computed } from "@preact/signals";
import { BASE_LABEL, opened, view } from "../state/state";
import { figures } from "../state/summary";

/**
 * The amount that counts as 100%: `5.42 s`, or in a comparison `5.42 s in the baseline`. Where the
 * baseline is subtracted, it is the sum of the sizes of all changes, as in pprof.
 */
export const wholeText = computed(() => {
  const printer = figures.value;
  if (!printer) return "";
  const amount = printer.amount(printer.summary.total);
  if (!printer.summary.comparison) return amount;
  const hasBaseline = view.value.baseRange ?? opened.value?.labelKeys.includes(BASE_LABEL);
  return `${amount} ${hasBaseline ? "in the baseline" : "in all differences"}`;
});
