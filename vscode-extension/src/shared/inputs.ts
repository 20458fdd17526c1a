// Names the inputs of a tab: the files and URLs that its profile is read from.
import { baseName } from "./format";
import type { Inputs } from "./messages";

/** Captures a URL's host with its port, and its path. The user name and password are skipped. */
const URL_PARTS = /^(?:http|https|https\+insecure):\/\/(?:[^/?#]*@)?([^/?#]*)([^?#]*)/i;

/** Returns whether `text` starts with a scheme that the daemon can download from. */
export function isUrl(text: string): boolean {
  return URL_PARTS.test(text);
}

function nameOf(input: string, withFolder: boolean): string {
  const [, host, path = ""] = URL_PARTS.exec(input) ?? [];
  if (host !== undefined) return `${host}/${baseName(path)}`;
  return input
    .split(/[\\/]/)
    .slice(withFolder ? -2 : -1)
    .join("/");
}

function nameOfAll([first = "", ...others]: string[], withFolder: boolean): string {
  return nameOf(first, withFolder) + (others.length ? ` + ${others.length} more` : "");
}

/** Matches a recording's file name, and captures what was run and when: `mix.js 14.05.07.prof`. */
export const RECORDING = /^(.*) (\d\d\.\d\d\.\d\d)\./;

/**
 * Returns short names for the two sides of a comparison. Files of the same name are shown with their
 * folders. Two recordings of the same program are named by their times, and `subject` is the program.
 */
export function sideNames({ sources, base = [] }: Inputs): {
  subject?: string;
  before: string;
  after: string;
} {
  const alike = nameOfAll(sources, false) === nameOfAll(base, false);
  const [before, after] = [nameOfAll(base, alike), nameOfAll(sources, alike)];
  const [, subject, earlier] = (base.length === 1 && RECORDING.exec(before)) || [];
  const [, other, later] = (sources.length === 1 && RECORDING.exec(after)) || [];
  return earlier && later && earlier !== later && subject === other
    ? { subject, before: earlier, after: later }
    : { before, after };
}

export function titleOf(inputs: Inputs): string {
  const { subject, before, after } = sideNames(inputs);
  const comparison = `${subject ? `${subject} ` : ""}${before} ↔ ${after}`;
  return inputs.name ?? (inputs.base?.length ? comparison : after);
}
