import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import {
  formatAge,
  formatPercent,
  formatValue,
  type Measure,
  shortPath,
  withSign,
} from "../../src/shared/format";
import { titleOf } from "../../src/shared/inputs";
import { escapeMarkup, scriptJson } from "../../src/shared/markup";

const cases = JSON.parse(
  readFileSync(new URL("../../../testdata/number-formats.json", import.meta.url), "utf8"),
) as {
  values: (Measure & { value: number; text: string; printIn?: string; divideBy?: number })[];
  percentages: { value: number; total: number; text: string }[];
};

test.each(cases.values)("$value $unit is $text", (row) => {
  const printing = { unit: row.printIn, divideBy: row.divideBy };
  expect(formatValue(row.value, row, printing)).toBe(row.text);
});

test.each(cases.percentages)("$value of $total is $text", (row) => {
  expect(formatPercent(row.value, row.total)).toBe(row.text);
});

test("a bound on a share has no sign", () => {
  expect([1, 1e4].map((change) => withSign(change, formatPercent(change, 1e6)))).toEqual([
    "<0.01%",
    "+1.0%",
  ]);
});

test.each([
  ["/usr/lib/go-1.26/src/sort/sort.go", "…/sort/sort.go"],
  ["C:\\Users\\me\\project\\src\\a.cs", "…\\src\\a.cs"],
  ["src/index/sort.go", "src/index/sort.go"],
  ["sort.go", "sort.go"],
])("%s is shortened to %s", (path, short) => {
  expect(shortPath(path)).toBe(short);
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
