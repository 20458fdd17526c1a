import path from "node:path";
import type { Inputs } from "../../src/shared/messages";
import { scratchFolder } from "../support/scratch";
import { write } from "../support/write";

const MB = 2 ** 20;

/** Writes five heap profiles, in Go's text form, with a leak, a cache, a spike and churn. */
export function seriesOfHeaps(): Inputs {
  const folder = scratchFolder();
  const sources = [1, 2, 3, 4, 5].map((step) => {
    const records = [
      ["main.remember", 55, step, step],
      ["main.fillCache", 12, step > 1 ? 8 : 0, step > 1 ? 8 : 0],
      ["main.sortAll", 30, step === 3 ? 20 : 0, step >= 3 ? 20 : 0],
      ["main.format", 40, 0, 100 * step],
    ] as const;
    const text = records.map(
      ([name, line, held, allocated]) =>
        `${held && 1}: ${held * MB} [${allocated && 1}: ${allocated * MB}] @ 0x1\n` +
        `#\t0x1\t${name}+0x1\t/build/src/index/index.go:${line}\n\n`,
    );
    const file = path.join(folder, `heap.${step}.txt`);
    write(file, `heap profile: 0: 1 [1: 2] @ heap/2\n${text.join("")}`);
    return file;
  });
  return { sources, series: true };
}
