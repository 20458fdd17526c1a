import { expect, test } from "vitest";
import { listingOf } from "../../src/host/disassembly/listing";
import type { AnnotatedDisassembly } from "../../src/protocol";

test("puts each figure on its instruction, whatever the names hold", () => {
  const instructions = [
    { address: "0x10", text: "call    g", self: 0, total: 9 },
    { address: "0x15", text: "ret", self: 2, total: 2 },
  ];
  const run = { file: "/a/b.c", line: 7, inlined: ["h"], localFile: "/w/b.c", source: "\tg();\r" };
  const listing = listingOf({
    warnings: ["old"],
    routines: [{ name: "f\ng", binary: "/bin/x", runs: [{ ...run, instructions }] }],
    cells: [{ line: 2, text: "2%", heat: 1, stale: false }],
  } as AnnotatedDisassembly);
  expect(listing.text.split("\n")).toEqual([
    "; Note: old",
    "",
    "f g:  ; x",
    "; b.c:7 (in h)  g();",
    "    10  call    g",
    "    15  ret",
  ]);
  expect([listing.hottest, listing.cells[0]?.line]).toEqual([6, 6]);
  expect(listing.links).toEqual([{ listingLine: 3, columns: [2, 7], file: "/w/b.c", line: 7 }]);
});
