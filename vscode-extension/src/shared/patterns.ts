// Builds the regular expressions that filters use to match exact names, and takes them apart again.

/** Escapes `text` so that it matches only itself, both in RE2 (the daemon) and in JavaScript. */
export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Returns a pattern that matches this whole name and nothing else: `a.b` gives `^a\.b$`. */
export function exactly(name: string): string {
  return `^${escapeRegex(name)}$`;
}

/**
 * Returns the names in a pattern that matches only whole names: `^a$|^b$` gives `a` and `b`.
 * Any other pattern gives undefined.
 */
export function exactNames(pattern: string): string[] | undefined {
  const names = [...pattern.matchAll(/\^((?:\\\W|[^\\^$.*+?()[\]{}|])+)\$/g)].map(([, name = ""]) =>
    name.replace(/\\(.)/g, "$1"),
  );
  return names.length && names.map(exactly).join("|") === pattern ? names : undefined;
}
