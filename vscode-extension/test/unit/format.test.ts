import { expect, test } from "vitest";
import { formatAge, formatPercent, formatValue } from "../../src/shared/format";
import { titleOf } from "../../src/shared/inputs";
import { escapeMarkup, scriptJson } from "../../src/shared/markup";

test.each([
  [5_420_000_000, "nanoseconds", {}, "5.42 s"],
  [-690_000_000, "nanoseconds", {}, "-690 ms"],
  [999_999_999, "nanoseconds", {}, "1.00 s"],
  [12, "microseconds", {}, "12.0 µs"],
  [0, "nanoseconds", {}, "0"],
  [512, "bytes", {}, "512 B"],
  [3 * 1024 ** 3, "bytes", {}, "3.00 GB"],
  [2048, "kilobytes", {}, "2.00 MB"],
  [4096, "count", {}, "4,096"],
  [999_999, "count", {}, "1.00M"],
  [5_420_000_000, "nanoseconds", { unit: "ms" }, "5,420 ms"],
  [10_000_000, "nanoseconds", { unit: "s" }, "0.01 s"],
  [1024, "bytes", { unit: "ms", divideBy: 4 }, "256 B"],
])("%d %s with %o is %s", (value, unit, printing, text) => {
  expect(formatValue(value, { unit, scale: 1 }, printing)).toBe(text);
});

test("a value counts 1/scale of its unit", () => {
  expect(formatValue(1500, { unit: "count", scale: 1000 })).toBe("1.50");
});

test.each([
  [1, 1, "100%"],
  [99_999, 100_000, "99.9%"],
  [1, 400, "0.25%"],
  [1, 1e6, "<0.01%"],
  [-1, 8, "-12.5%"],
  [3, 0, "0%"],
])("%d of %d is %s", (value, total, text) => {
  expect(formatPercent(value, total)).toBe(text);
});

test("ages are in the largest whole unit", () => {
  expect([30, 60, 7200, 90_000].map((seconds) => formatAge(seconds * 1000))).toEqual([
    "just now",
    "1 minute ago",
    "2 hours ago",
    "1 day ago",
  ]);
});

test.each([
  [{ sources: ["/p/100% #1.pprof"] }, "100% #1.pprof"],
  [{ sources: ["/p/a.pb", "/p/b.pb", "/p/c.pb"] }, "a.pb + 2 more"],
  [{ sources: ["/p/new.pb"], base: ["/p/old.pb"] }, "old.pb ↔ new.pb"],
  [{ sources: ["/p/v2/cpu.pb"], base: ["/p/v1/cpu.pb"] }, "v1/cpu.pb ↔ v2/cpu.pb"],
  [
    { sources: ["/2/a.py 14.05.07.pstats"], base: ["/1/a.py 14.03.22.pstats"] },
    "a.py 14.03.22 ↔ 14.05.07",
  ],
  [
    { sources: ["/2/b 14.05.07.prof"], base: ["/1/a 14.03.22.prof"] },
    "a 14.03.22.prof ↔ b 14.05.07.prof",
  ],
  [{ sources: ["http://me:secret@localhost:6060/debug/pprof/heap?gc=1"] }, "localhost:6060/heap"],
])("%j has the title %s", (inputs, title) => {
  expect(titleOf(inputs)).toBe(title);
});

test("text cannot leave its element", () => {
  expect(escapeMarkup(`<a b="c">&\u0001\ud800😀`)).toBe(
    "&#60;a b=&#34;c&#34;&#62;&#38;\ufffd\ufffd😀",
  );
  expect(scriptJson("</script><!--")).not.toContain("<");
  expect(JSON.parse(scriptJson("</script>"))).toBe("</script>");
});
