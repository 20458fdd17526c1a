// Recordings are kept in the extension's storage, where the daemon makes one folder for each run.
import { readdir } from "node:fs/promises";
import path from "node:path";
import { RECORDING } from "../../shared/inputs";

let root = "";

export function keepRecordingsIn(folder: string): void {
  root = folder;
}

export function recordingsFolder(): string {
  return root;
}

async function filesIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(() => [])).sort().map((name) => path.join(folder, name));
}

/** Lists the profiles of all runs, oldest first, without the programs that are kept beside them. */
export async function listRecordings(): Promise<string[]> {
  const files = await Promise.all((await filesIn(root)).map(filesIn));
  return files.flat().filter((file) => RECORDING.test(path.basename(file)));
}
