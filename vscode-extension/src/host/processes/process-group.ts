// Starts and ends a program together with all the processes that the program starts.
import spawn from "cross-spawn";
import {
  type ChildProcess,
  type ChildProcessWithoutNullStreams,
  execFile,
  type SpawnOptions,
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
  options: Pick<SpawnOptions, "cwd" | "env"> = {},
): ChildProcessWithoutNullStreams {
  const child = spawn(program, args, { ...options, detached: !IS_WINDOWS, windowsHide: true });
  return child as ChildProcessWithoutNullStreams;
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
  if (IS_WINDOWS) return killTree(leader);
  try {
    process.kill(-leader.pid, signal);
  } catch {
    // The whole group has already ended.
  }
}

/** Makes sure that the group of `leader` is killed when this process ends, even by SIGKILL. */
export function killGroupOnExit(leader: ChildProcess): void {
  // On Windows, Node.js itself ends the children that are not detached.
  if (!leader.pid || IS_WINDOWS) return;
  // A shell waits on a pipe from this process. The system closes the pipe when this process ends.
  const script = 'read -r _; kill -s KILL -- "-$0"';
  const guard = spawnGroup("/bin/sh", ["-c", script, String(leader.pid)]);
  guard.on("error", () => signalGroup(leader, "SIGKILL"));
  leader.on("exit", () => guard.kill());
}
