import { baseName } from "./format";
import type { Inputs } from "./messages";

export function isUrl(source: string): boolean {
  return /^https?:\/\//i.test(source);
}

function nameOf(source: string, withFolder: boolean): string {
  if (isUrl(source) && URL.canParse(source)) {
    const { host, pathname } = new URL(source);
    return `${host}/${baseName(pathname)}`;
  }
  return source
    .split(/[\\/]/)
    .slice(withFolder ? -2 : -1)
    .join("/");
}

function nameOfAll([first = "", ...others]: string[], withFolder: boolean): string {
  return nameOf(first, withFolder) + (others.length ? ` + ${others.length} more` : "");
}

/** Short names for the two sides; they include the folders where only those differ. */
export function sideNames({ sources, base = [] }: Inputs): { before: string; after: string } {
  const alike = nameOfAll(sources, false) === nameOfAll(base, false);
  return { before: nameOfAll(base, alike), after: nameOfAll(sources, alike) };
}

export function titleOf(inputs: Inputs): string {
  const { before, after } = sideNames(inputs);
  return inputs.name ?? (inputs.base?.length ? `${before} ↔ ${after}` : after);
}
