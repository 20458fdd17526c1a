// Names the inputs of a tab: the files and URLs that its profile is read from.
import { baseName } from "./format";
import type { Inputs } from "./messages";
import { isQuery, parseQuery, rangeText, sidesOf, subjectOf } from "./pyroscope";

/** Captures a URL's host with its port, and its path. The user name and password are skipped. */
const URL_PARTS = /^(?:http|https|https\+insecure):\/\/(?:[^/?#]*@)?([^/?#]*)([^?#]*)/i;

/** Returns whether `text` starts with a scheme that the daemon can download from. */
export function isUrl(text: string): boolean {
  return URL_PARTS.test(text);
}

/** The queries of Pyroscope that a tab shows, whether or not they have been downloaded yet. */
export function queriesOf(inputs: Inputs): Inputs["queries"] {
  const { sources, base, queries } = inputs;
  return queries ?? (sources.some(isQuery) ? { sources, base } : undefined);
}

/** The shortest ending of a path that none of the `others` has, such as `old/cpu.pprof`. */
function nameOf(input: string, others: string[]): string {
  const [, host, path = ""] = URL_PARTS.exec(input) ?? [];
  if (host !== undefined) return `${host}/${baseName(path)}`;
  const ending = (file: string, count: number) => file.split(/[\\/]/).slice(-count).join("/");
  const rivals = others.filter((other) => ending(other, Infinity) !== ending(input, Infinity));
  let count = 1;
  while (rivals.some((other) => ending(other, count) === ending(input, count))) count++;
  return ending(input, count);
}

/** The inputs that appear in a title. */
export function namedInputs({ sources, base = [] }: Inputs): string[] {
  return [...sources.slice(0, 1), ...base.slice(0, 1)];
}

/** Matches a recording's file name, and captures what was run and when: `mix.js run 2 14.05.07.prof`. */
export const RECORDING = /^(.*?)(?: run \d+)? (\d\d\.\d\d\.\d\d)\./;

/**
 * Returns short names for the two sides of a comparison. Files of the same name are shown with their
 * folders. Two recordings of the same program are named by their times, and `subject` is the program.
 */
export function sideNames(
  inputs: Inputs,
  others: string[] = [],
): {
  subject?: string;
  before: string;
  after: string;
} {
  const asked = queriesOf(inputs);
  if (asked) {
    const query = parseQuery(asked.sources[0] ?? "");
    if (asked.base?.[0]) return sidesOf(parseQuery(asked.base[0]), query);
    return { before: "", after: `${subjectOf(query)}, ${rangeText(query)}` };
  }
  const { sources, base = [] } = inputs;
  const all = [...namedInputs(inputs), ...others];
  const [first, second] = [nameOf(base[0] ?? "", all), nameOf(sources[0] ?? "", all)];
  const rest = ({ length }: string[]) =>
    length < 2 ? "" : inputs.asRuns ? ` (${length} runs)` : ` + ${length - 1} more`;
  const recording = (name: string, side: string[]) =>
    ((side.length === 1 || inputs.asRuns) && RECORDING.exec(name)) || [];
  const [, subject, earlier] = recording(first, base);
  const [, other, later] = recording(second, sources);
  return earlier && later && earlier !== later && subject === other
    ? { subject, before: earlier + rest(base), after: later + rest(sources) }
    : { before: first + rest(base), after: second + rest(sources) };
}

/** Names a tab. `others` are the inputs of other tabs, from which the name must tell it apart. */
export function titleOf(inputs: Inputs, others: string[] = []): string {
  const { subject, before, after } = sideNames(inputs, others);
  const comparison = `${subject ? `${subject} ` : ""}${before} ↔ ${after}`;
  return (
    inputs.name ?? (inputs.base?.length ? comparison : inputs.series ? `Leaks in ${after}` : after)
  );
}
