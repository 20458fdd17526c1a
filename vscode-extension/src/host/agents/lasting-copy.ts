// The extension's folder has its version in its name, and goes with an update. Other agents are
// therefore given a copy of the daemon whose path stays the same.
import { copyFile, mkdir, readFile, rename, rm } from "node:fs/promises";
import path from "node:path";
import { partialName } from "../export/replace-file";

export function lastingPath(storage: string, program: string): string {
  return path.join(storage, "bin", path.basename(program));
}

/** Makes `copy` the same as `program`. An agent may be running the old copy meanwhile. */
export async function refreshCopy(program: string, copy: string): Promise<void> {
  const old = await readFile(copy).catch(() => undefined);
  if (old?.equals(await readFile(program))) return;
  await mkdir(path.dirname(copy), { recursive: true });
  const partial = path.join(path.dirname(copy), partialName());
  await copyFile(program, partial);
  // Windows lets a running program be renamed, but neither replaced nor removed.
  if (old) await rename(copy, `${copy}.old`);
  await rename(partial, copy);
  await rm(`${copy}.old`, { force: true }).catch(() => undefined);
}
