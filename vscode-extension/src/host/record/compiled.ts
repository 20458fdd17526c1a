import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import path from "node:path";

/** The script beside the source map `map`, if it was compiled from `source`. */
export async function scriptCompiledFrom(source: string, map: string): Promise<string | undefined> {
  try {
    const { sources, sourceRoot = "" } = JSON.parse(await readFile(map, "utf8")) as {
      sources: string[];
      sourceRoot?: string;
    };
    const script = map.replace(/\.map$/, "");
    const isOurs = sources.some(
      (name) => path.resolve(path.dirname(map), sourceRoot, name) === source,
    );
    return isOurs && existsSync(script) ? script : undefined;
  } catch {
    // It is no source map, or is being written.
    return undefined;
  }
}
