// Starts and ends a program together with all the processes that the program starts.
import {
  type ChildProcess,
  type ChildProcessWithoutNullStreams,
  execFile,
  spawn,
} from "node:child_process";
import path from "node:path";

/** How long to keep reading after a program exits. Its children may hold its pipes open for ever. */
export const DRAIN_MS = 500;

const IS_WINDOWS = process.platform === "win32";

/**
 * Starts a program, with no shell, as the leader of a new process group. Its streams are pipes.
 * Windows has no such groups; there, a group is the program and its descendants.
 */
export function spawnGroup(
  program: string,
  args: string[],
  env = process.env,
): ChildProcessWithoutNullStreams {
  return spawn(program, args, { env, detached: !IS_WINDOWS, windowsHide: true });
}

function killTree(root: ChildProcess): void {
  // Once it has exited, its id may be another program's.
  if (root.exitCode !== null || root.signalCode !== null) return;
  const taskkill = path.join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
  execFile(taskkill, ["/F", "/T", "/PID", String(root.pid)], { windowsHide: true }, () =>
    root.kill(),
  );
}

/**
 * Sends a signal to every process in the group that `spawnGroup` made for `leader`. On Windows,
 * every signal kills.
 */
export function signalGroup(leader: ChildProcess | undefined, signal: NodeJS.Signals): void {
  if (!leader?.pid) return;
  try {
    if (IS_WINDOWS) killTree(leader);
    else process.kill(-leader.pid, signal);
  } catch {
    // The whole group has already ended.
  }
}
