import { expect, test } from "vitest";
import { isCertainProfile } from "../../src/host/open/profile-names";
import type { ExactRow, RowFilter } from "../../src/protocol";
import { exactly, exactNames } from "../../src/shared/patterns";
import { describeLabelFilter, toggleLabel } from "../../src/shared/label-filters";
import { withRowFilter } from "../../src/shared/row-filters";
import { chipsOf, tidyView } from "../../src/shared/view-fields";
import { History } from "../../src/webview/state/history";

const NAMES = ["index.(*Index).Suggest", "operator|", "a\\b$|^c", "Vec<T>::new", "f[go.shape.int]"];

test("names survive the trip through a pattern", () => {
  const pattern = NAMES.map(exactly).join("|");
  expect(exactNames(pattern)).toEqual(NAMES);
  for (const name of NAMES) expect(new RegExp(pattern).exec(name)?.[0]).toBe(name);
  for (const other of ["^a.b$", "^a$|b", "^\\d$", ""]) expect(exactNames(other)).toBeUndefined();
});

test("equal views are equal as JSON", () => {
  const noisy = {
    hide: "a",
    invert: false,
    groups: [],
    divideBy: 1,
    groupBy: "none" as const,
    focus: "b",
  };
  expect(JSON.stringify(tidyView(noisy))).toBe('{"focus":"b","hide":"a"}');
});

test("a chip removes only itself", () => {
  const chips = chipsOf({
    metric: "cpu",
    invert: true,
    hide: "^a$|^b$",
    tagRoot: ["x", "y"],
    mean: true,
  });
  expect(chips.map(({ label, value, removal }) => [`${label} ${value}`, removal])).toEqual([
    ["Hidden a", { hide: "^b$" }],
    ["Hidden b", { hide: "^a$" }],
    ["Split by x", { tagRoot: ["y"] }],
    ["Split by y", { tagRoot: ["x"] }],
    ["Means ", { mean: undefined }],
  ]);
});

test.each<[ExactRow, string]>([
  [{ name: "(anonymous):1", definedIn: "/app/main.js" }, "(anonymous):1 in main.js"],
  [{ name: "f", file: "src/a.c", line: 12, column: 3 }, "f in a.c:12:3"],
  [{ name: "f", file: "", line: 0, address: "0x4a" }, "f at 0x4a"],
  [{ name: "[runtime]", definedIn: "" }, "[runtime]"],
  [{ file: "src/a.c" }, "src/a.c"],
  [{ name: "", definedIn: "", binary: "/lib/libc.so.6", startLine: 0 }, "[libc.so.6]"],
  [{ name: "ann", definedIn: "user" }, "user=ann"],
  [{ name: "", definedIn: "user", binary: "", startLine: 0 }, "user=(none)"],
])("the chip of the row %j reads %s", (row, value) => {
  const [chip] = chipsOf({ rowFilters: [{ action: "ignore", row }], tagRoot: ["user"] });
  expect(chip).toMatchObject({ label: "No stacks through", value, removal: { rowFilters: [] } });
});

test("a row filter is repeated only where that can have an effect", () => {
  const a: RowFilter = { action: "focus", row: { name: "a" } };
  const b: RowFilter = { action: "focus", row: { name: "b" } };
  const cut: RowFilter = { ...b, action: "collapse" };
  expect(withRowFilter({ rowFilters: [a, b] }, a).rowFilters).toEqual([a, b]);
  expect(withRowFilter({ rowFilters: [a, cut] }, cut).rowFilters).toEqual([a, cut]);
  expect(withRowFilter({ rowFilters: [a, cut] }, a).rowFilters).toEqual([a, cut, a]);
});

test("a label's chip shows its value, and a value is either kept or dropped", () => {
  const dropLabels = [String.raw`url=^/a\.b\x2cc$`, "bytes=1kb:", "user=^a$,^b$"];
  expect(chipsOf({ dropLabels }).map(({ value }) => value)).toEqual([
    "url=/a.b,c",
    "bytes=1kB:",
    "user=^a$,^b$",
  ]);
  const view = { keepLabels: ["k=^a$"], dropLabels: ["k=^b$"] };
  expect(toggleLabel(view, "keepLabels", "k=^b$")).toEqual({
    keepLabels: ["k=^a$", "k=^b$"],
    dropLabels: [],
  });
  expect(toggleLabel(view, "dropLabels", "k=^b$")).toEqual({ ...view, dropLabels: [] });
});

test("one gesture is one step of history, and a new step ends the way forward", () => {
  const history = new History("");
  for (const text of ["a", "ab"]) history.push(text, "typing");
  history.push("other");
  history.back();
  expect([history.previous.value, history.current.value, history.following.value]).toEqual([
    "",
    "ab",
    "other",
  ]);
  history.push("abc", "typing");
  expect([history.previous.value, history.following.value]).toEqual(["ab", undefined]);
});

test("only names that can be nothing else open as profiles", () => {
  const certain = [
    "cpu.pprof",
    "a.cpu.pb.gz",
    "callgrind.out.42",
    "x.perfView.xml.zip",
    "r.jfr",
    "m.cpuprofile",
  ];
  const others = ["package.json", "profile.json", "perf.txt", "model.pb", "notes.prof.md", "a.out"];
  expect([...certain, ...others].filter(isCertainProfile)).toEqual(certain);
});

test.each([
  ["bytes=262144bytes", "bytes=256kB"],
  ["bytes=1152bytes", "bytes=1152B"],
  ["wait=2000000nanoseconds:3000000000nanoseconds", "wait=2ms:3s"],
  ["bytes=0bytes", "bytes=0bytes"],
  ["tid=4096", "tid=4096"],
  ["size=4096pixels", "size=4096pixels"],
  ["name=^4096bytes$", "name=4096bytes"],
])("the label filter %s is shown as %s", (filter, shown) => {
  expect(describeLabelFilter(filter)).toBe(shown);
});
