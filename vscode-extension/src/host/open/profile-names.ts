// Which files to list as profiles. The daemon goes by content; names only decide what is offered.
import { contributes } from "../../../package.json";
import { escapeRegex } from "../../shared/patterns";

/** Names that can only be profiles, and so open in Emberline on a click. */
const CERTAIN = contributes.customEditors.flatMap((editor) =>
  editor.priority === "default" ? editor.selector.map((s) => s.filenamePattern) : [],
);

/** Names that profilers often write, but that other files have too. */
const LIKELY = [
  "*.pb",
  "*.heap",
  "*.perf",
  "*.stacks",
  "cpu.out",
  "mem.out",
  "block.out",
  "mutex.out",
  "cachegrind.out.*",
  ...["txt", "txt.gz"].flatMap((end) =>
    ["perf*", "*.perf", "*prof*", "*.heap", "*stacks*", "*folded*", "*collapsed*", "tree*"].map(
      (stem) => `${stem}.${end}`,
    ),
  ),
  ...["json", "json.gz"].flatMap((end) =>
    ["*profile*", "*Profile*", "*trace*", "Trace*", "*speedscope*"].map((stem) => `${stem}.${end}`),
  ),
];

export const PROFILE_GLOB = `**/{${[...CERTAIN, ...LIKELY].join(",")}}`;

const certain = new RegExp(
  `^(${CERTAIN.map((glob) => glob.split("*").map(escapeRegex).join(".*")).join("|")})$`,
  "i",
);

export function isCertainProfile(fileName: string): boolean {
  return certain.test(fileName);
}
