// Where recordings are kept: a folder for each run, in the extension's storage.
import { mkdir, mkdtemp, readdir, rm } from "node:fs/promises";
import path from "node:path";
import { RECORDING } from "../../shared/inputs";

const MOST_RUNS = 30;

let root: string | undefined;

export function keepRecordingsIn(folder: string): void {
  root = folder;
}

/** Oldest first. */
async function runs(): Promise<string[]> {
  const top = root;
  if (!top) return [];
  return (await readdir(top).catch(() => [])).sort().map((name) => path.join(top, name));
}

/** Makes the folder for a run, and deletes those of the oldest. */
export async function newRun(now = new Date()): Promise<string> {
  if (!root) throw new Error("There is no folder for recordings.");
  for (const old of (await runs()).slice(0, 1 - MOST_RUNS)) await discardRun(old);
  await mkdir(root, { recursive: true });
  return mkdtemp(path.join(root, `${now.toISOString().replace(/\D/g, "")}-`));
}

export function discardRun(run: string): Promise<void> {
  return rm(run, { recursive: true, force: true });
}

export function recordingIn(run: string, name: string, extension: string): string {
  const time = new Date().toTimeString().slice(0, 8).replaceAll(":", ".");
  const stem = name.replace(/[^\p{L}\p{N}_.-]+/gu, "-").slice(0, 60);
  return path.join(run, `${stem} ${time}.${extension}`);
}

export async function listRecordings(): Promise<string[]> {
  const inRun = async (run: string) =>
    (await readdir(run).catch(() => []))
      .filter((name) => RECORDING.test(name))
      .map((name) => path.join(run, name));
  return (await Promise.all((await runs()).map(inRun))).flat();
}
