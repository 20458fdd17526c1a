import { expect, test } from "vitest";
import { titleOf } from "../../src/shared/inputs";

test.each([
  ["/p/old/cpu.pprof", ["/p/new/cpu.pprof", "/p/heap.pprof"], "old/cpu.pprof"],
  ["/p/old/out/cpu.pprof", ["/p/new/out/cpu.pprof"], "old/out/cpu.pprof"],
  ["C:\\old\\cpu.pprof", ["C:\\new\\cpu.pprof"], "old/cpu.pprof"],
  ["/p/cpu.pprof", ["/p/cpu.pprof", "/q/heap.pprof"], "cpu.pprof"],
  ["/cpu.pprof", ["/p/cpu.pprof"], "/cpu.pprof"],
])("%s beside %j is called %s", (source, others, title) => {
  expect(titleOf({ sources: [source] }, others)).toBe(title);
});

test("the sides of a comparison get as many folders as tell them apart", () => {
  const inputs = { sources: ["/b/out/cpu.pb"], base: ["/a/out/cpu.pb"] };
  expect(titleOf(inputs)).toBe("a/out/cpu.pb ↔ b/out/cpu.pb");
});
