import { expect, test } from "vitest";
import type { View } from "../../src/protocol";
import { fitView, type Known } from "../../src/webview/state/fit";

const UNTIMED: Known["profile"] = {
  metrics: ["samples", "cpu"].map((name) => ({
    name,
    unit: "",
    scale: 1,
    total: 1,
    hasTimes: true,
    title: name,
    description: "",
  })),
  heldMetric: "",
  defaultMetric: "cpu",
  labelKeys: ["user"],
};
const TIMED = { ...UNTIMED, timelineNanos: 2e9 };
const EARLY = { start: 0, end: 1e9 };
const LATE = { start: 3e9, end: 4e9 };

test("a moment needs a profile that knows of frees, and shows its metric", () => {
  const fit = (profile: Known["profile"]) =>
    fitView({ heldAt: 5, metric: "cpu" }, { profile, lacked: [] });
  expect(fit({ ...TIMED, heldMetric: "samples" })).toEqual({
    view: { heldAt: 5, metric: "samples" },
    misfits: [],
  });
  expect(fit(TIMED).view).toEqual({ metric: "cpu" });
  expect(fit(TIMED).misfits[0]?.cause).toMatch(/does not say when memory was freed/);
});

test("a metric that is summed over the run takes no time range", () => {
  const profile = {
    ...TIMED,
    metrics: TIMED.metrics.map((metric) => ({ ...metric, hasTimes: false })),
  };
  expect(fitView({ timeRange: EARLY }, { profile, lacked: [] }).view).toEqual({});
});

test("a view that fits is returned as it is", () => {
  const view = { metric: "cpu", timeRange: EARLY, tagRoot: ["user"], threads: ["main"] };
  const fitted = fitView(view, { profile: TIMED, lacked: [] });
  expect(fitted.view).toBe(view);
  expect(fitted.misfits).toEqual([]);
  expect(fitView({ metric: "0" }, { profile: TIMED, lacked: [] })).toEqual({
    view: { metric: "samples" },
    misfits: [],
  });
});

test.each<[object, Known["profile"], View, string]>([
  [{ metric: "alloc" }, UNTIMED, {}, "no “alloc” metric"],
  [{ timeRange: EARLY, baseRange: LATE }, UNTIMED, {}, "have no times"],
  [{ timeRange: LATE }, TIMED, {}, "ends at 2.00 s"],
  [{ timeRange: EARLY, baseRange: LATE }, TIMED, { timeRange: EARLY }, "range to compare with"],
  [
    { timeRange: EARLY, baseRange: EARLY, mean: true },
    TIMED,
    { timeRange: EARLY, baseRange: EARLY },
    "as means",
  ],
  [{ tagLeaf: ["user", "url"] }, UNTIMED, { tagLeaf: ["user"] }, "no “url” label"],
  [{ threads: ["main", "gone#7"] }, UNTIMED, { threads: ["main"] }, "no thread “gone#7”"],
  [{ keepLabels: ["user=^zoe$"] }, UNTIMED, {}, "no label “user=zoe”"],
  [{ fokus: "a" }, UNTIMED, {}, "no filter “fokus”"],
  [{ groups: "a" }, UNTIMED, {}, '“groups” cannot be "a"'],
  [{ granularity: "line" }, UNTIMED, {}, '“granularity” cannot be "line"'],
  [{ rowFilters: [{ action: "hide", row: { file: 1 } }] }, UNTIMED, {}, "“rowFilters” cannot be"],
])("the rest of a view with %j applies", (unfit, profile, rest, cause) => {
  const lacked: Known["lacked"] = [
    { field: "threads", text: "gone#7" },
    { field: "keepLabels", text: "user=^zoe$" },
  ];
  const { view, misfits } = fitView({ hide: "a", ...unfit }, { profile, lacked });
  expect(view).toEqual({ hide: "a", ...rest });
  expect(misfits.map((misfit) => misfit.cause)).toEqual([expect.stringContaining(cause)]);
});
