import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import path from "node:path";

/** Returns the script that the source map `map` belongs to, if it was compiled from `source`. */
export async function scriptCompiledFrom(source: string, map: string): Promise<string | undefined> {
  try {
    const { sources, sourceRoot = "" } = JSON.parse(await readFile(map, "utf8")) as {
      sources: string[];
      sourceRoot?: string;
    };
    const script = map.replace(/\.map$/, "");
    const listsSource = sources.some(
      (name) => path.resolve(path.dirname(map), sourceRoot, name) === source,
    );
    return listsSource && existsSync(script) ? script : undefined;
  } catch {
    // The file is not a source map, or a build is still writing it.
    return undefined;
  }
}
