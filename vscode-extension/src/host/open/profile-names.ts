// Decides by name which files to offer as profiles. The daemon recognises a format by its content.
import { contributes } from "../../../package.json";
import { escapeRegex } from "../../shared/patterns";

/** Files with these names can only be profiles, so a click opens them in Emberline. */
const CERTAIN = contributes.customEditors.flatMap((editor) =>
  editor.priority === "default" ? editor.selector.map((s) => s.filenamePattern) : [],
);

const TEXT_STEMS = [
  ...["perf*", "*.perf", "*prof*", "*.heap", "*stacks*", "*folded*", "*collapsed*", "tree*"],
  ...["*trace*", "*.sample", "Sample of *", "*jstack*", "thread*"],
];

/** Profilers often write these names, but other files have them too. */
const LIKELY = [
  "*.pb",
  "*.heap",
  "*.tracemalloc",
  "*.snapshot",
  "dhat*.json",
  "dhat.out*",
  "*.perf",
  "*.stacks",
  "*.trace",
  "*.tdump",
  "*.jstack",
  "*prof*.xml",
  "*otlp*",
  "cpu.out",
  "mem.out",
  "block.out",
  "mutex.out",
  "cachegrind.out.*",
  ...["txt", "txt.gz"].flatMap((end) => TEXT_STEMS.map((stem) => `${stem}.${end}`)),
  ...["json", "json.gz"].flatMap((end) =>
    ["*profile*", "*Profile*", "*trace*", "Trace*", "*speedscope*", "*stackprof*", "*vernier*"].map(
      (stem) => `${stem}.${end}`,
    ),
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
