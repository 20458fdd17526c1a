/** Makes text match itself, in RE2 and in JavaScript. */
export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** A pattern for exactly this name. */
export function exactly(name: string): string {
  return `^${escapeRegex(name)}$`;
}

/** A pattern that matches what either does. */
export function either(pattern: string | undefined, another: string): string {
  return pattern && pattern !== another ? `${pattern}|${another}` : another;
}

/** The names in a pattern that `exactly` and `either` made; undefined for any other pattern. */
export function exactNames(pattern: string): string[] | undefined {
  const names = [...pattern.matchAll(/\^((?:\\\W|[^\\^$.*+?()[\]{}|])+)\$/g)].map(([, name = ""]) =>
    name.replace(/\\(.)/g, "$1"),
  );
  return names.length && names.map(exactly).join("|") === pattern ? names : undefined;
}
