import path from "node:path";
import which from "which";

/** Returns the executable file at an absolute path. On Windows, the path may lack its `.exe`. */
export async function executableAt(file: string): Promise<string | undefined> {
  return (await which(file, { nothrow: true })) ?? undefined;
}

/** Relative entries of `searchPath` are ignored, so that a workspace cannot supply its own `cargo`. */
export async function findProgram(name: string, searchPath: string): Promise<string | undefined> {
  // Given a bare name, `which` on Windows would also look in the working folder.
  const folders = searchPath.split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  const matches = await Promise.all(folders.map((folder) => executableAt(path.join(folder, name))));
  return matches.find(Boolean);
}
