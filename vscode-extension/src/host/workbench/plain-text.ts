/**
 * Makes text from a profile safe for labels, the status bar and notifications, where VS Code draws
 * `$(name)` as an icon and `[text](target)` as a link. A zero-width space breaks up both patterns.
 */
export function plainText(text: string): string {
  return text.replace(/([$\]])\(/g, "$1\u200b(");
}
