// Handles an address that the user types. Only the daemon decides whether the address is valid.

/**
 * Adds what the user may leave out: `:6060/x` becomes `http://localhost:6060/x`. A tab's inputs
 * therefore always have a scheme when they are URLs, which is how `isUrl` tells them from files.
 */
export function completeUrl(typed: string): string {
  const text = typed.trim();
  if (/^[^/?#]*:\/\//.test(text)) return text;
  return `http://${text.startsWith(":") ? "localhost" : ""}${text}`;
}

/** Returns whether a complete URL has the form `scheme://user:password@host`. */
export function hasPassword(url: string): boolean {
  return /^[^/]*\/\/[^/?#]*:[^/?#]*@/.test(url);
}
