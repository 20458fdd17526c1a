// Stores recordings in the extension's storage, with one folder for each run.
import { mkdir, mkdtemp, readdir, rm } from "node:fs/promises";
import path from "node:path";
import { RECORDING } from "../../shared/inputs";

const MAX_RUNS = 30;

let root: string | undefined;

export function keepRecordingsIn(folder: string): void {
  root = folder;
}

/** Lists the runs' folders, oldest first. Their names start with the time. */
async function runs(): Promise<string[]> {
  const top = root;
  if (!top) return [];
  return (await readdir(top).catch(() => [])).sort().map((name) => path.join(top, name));
}

/** Creates the folder for a run, and deletes the oldest runs so that `MAX_RUNS` remain. */
export async function newRun(now = new Date()): Promise<string> {
  if (!root) throw new Error("There is no folder for recordings.");
  for (const old of (await runs()).slice(0, 1 - MAX_RUNS)) await discardRun(old);
  await mkdir(root, { recursive: true });
  return mkdtemp(path.join(root, `${now.toISOString().replace(/\D/g, "")}-`));
}

export function discardRun(run: string): Promise<void> {
  return rm(run, { recursive: true, force: true });
}

/** Returns the path for a run's profile, such as `mix.js 14.05.07.cpuprofile`. */
export function recordingIn(run: string, name: string, extension: string): string {
  const time = new Date().toTimeString().slice(0, 8).replaceAll(":", ".");
  const stem = name.replace(/[^\p{L}\p{N}_.-]+/gu, "-").slice(0, 60);
  return path.join(run, `${stem} ${time}.${extension}`);
}

/** Lists the profiles of all runs, without the helper files beside them. */
export async function listRecordings(): Promise<string[]> {
  const inRun = async (run: string) =>
    (await readdir(run).catch(() => []))
      .filter((name) => RECORDING.test(name))
      .map((name) => path.join(run, name));
  return (await Promise.all((await runs()).map(inRun))).flat();
}
