// What "Profile Again and Compare" repeats, and compares with.
import type { Recorded } from "../../protocol";
import type { Run } from "./run";
import { runOfTarget, type Target } from "./task-definition";

export interface LastRun {
  run: Run;
  /** The newest recording of it that did not fail, if there is one. */
  file?: string;
  /** If that recording had several runs, all of their files. */
  runs?: string[];
}

/** The first release stored a task's fields, with an absolute `cwd`. */
export type StoredLastRun = LastRun | { target: Target; file: string };

export function readLastRun(stored: StoredLastRun | undefined): LastRun | undefined {
  if (!stored || "run" in stored) return stored;
  return { run: runOfTarget(stored.target, stored.target.cwd ?? ""), file: stored.file };
}

/** A run that failed did only a part of its work, so it never becomes the baseline. */
export function afterRun(
  last: LastRun | undefined,
  started: Run,
  result: Recorded,
): LastRun | undefined {
  if (!result.recording) return last;
  // The daemon's command has no variables left, and fixes the iterations of a Go benchmark.
  const run = { ...started, command: result.recording.command, cwd: result.folder };
  if (result.file && !result.recording.failed) {
    return { run, file: result.file, ...(result.runs.length > 1 && { runs: result.runs }) };
  }
  const identity = ({ command, cwd, profiler, measure, pid }: Run) =>
    JSON.stringify([command, cwd, profiler, measure, pid]);
  return last && identity(last.run) === identity(run) ? { ...last, run } : { run };
}
