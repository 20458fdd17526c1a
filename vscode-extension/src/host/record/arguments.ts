/**
 * Splits text into words as a shell does, with quotes and backslashes, but expands nothing. On
 * Windows a backslash is part of a path, and escapes nothing.
 */
export function splitArguments(text: string, system = process.platform): string[] {
  if (system === "win32") {
    return (text.match(/(?:"[^"]*"|\S)+/g) ?? []).map((word) => word.replaceAll('"', ""));
  }
  const words = text.match(/(?:\\.|"(?:\\.|[^"\\])*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) =>
    word.replace(
      /\\(.)|"((?:\\.|[^"\\])*)"|'([^']*)'/g,
      (_, escaped?: string, double?: string, single?: string) =>
        escaped ?? single ?? double?.replace(/\\(["\\])/g, "$1") ?? "",
    ),
  );
}
