import { expect, test } from "vitest";
import { isCertainProfile } from "../../src/host/open/profile-names";
import { either, exactly, exactNames } from "../../src/shared/patterns";
import { chipsOf, tidyView } from "../../src/shared/view-fields";
import { History } from "../../src/webview/state/history";

const NAMES = ["index.(*Index).Suggest", "operator|", "a\\b$|^c", "Vec<T>::new", "f[go.shape.int]"];

test("names survive the trip through a pattern", () => {
  const pattern = NAMES.map(exactly).reduce(either);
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
