import path from "node:path";
import which from "which";

/** Returns the executable file at an absolute path. On Windows, the path may lack its `.exe`. */
export async function executableAt(file: string): Promise<string | undefined> {
  return (await which(file, { nothrow: true })) ?? undefined;
}

/**
 * Returns the absolute path of the program that a shell would run in the folder `cwd`. A name that
 * includes a folder is a path from `cwd`, and any other name is looked up in `searchPath`.
 * Relative entries of `searchPath` are ignored, so that a workspace cannot supply its own `go`.
 */
export async function findProgram(
  name: string,
  cwd: string,
  searchPath: string,
): Promise<string | undefined> {
  if (path.basename(name) !== name) return executableAt(path.resolve(cwd, name));
  const matches = await which(name, { path: searchPath, all: true, nothrow: true });
  return matches?.find((file) => path.isAbsolute(file));
}
