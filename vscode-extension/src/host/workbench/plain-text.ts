/**
 * For the places where VS Code draws `$(name)` as an icon and `[text](target)` as a link: labels,
 * the status bar and notifications. A space of no width breaks up both.
 */
export function plainText(text: string): string {
  return text.replace(/([$\]])\(/g, "$1\u200b(");
}
