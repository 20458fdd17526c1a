// Starts and ends a program together with all the processes that the program starts.
import spawn from "cross-spawn";
import type {
  ChildProcess,
  ChildProcessWithoutNullStreams,
  SpawnOptions,
} from "node:child_process";

/** How long to keep reading after a program exits. Its children may hold its pipes open for ever. */
export const DRAIN_MS = 500;

/** Starts a program, with no shell, as the leader of a new process group. Its streams are pipes. */
export function spawnGroup(
  program: string,
  args: string[],
  options: Pick<SpawnOptions, "cwd" | "env"> = {},
): ChildProcessWithoutNullStreams {
  const child = spawn(program, args, { ...options, detached: true, windowsHide: true });
  return child as ChildProcessWithoutNullStreams;
}

/** Sends a signal to every process in the group that `spawnGroup` made for `leader`. */
export function signalGroup(leader: ChildProcess | undefined, signal: NodeJS.Signals): void {
  try {
    if (leader?.pid) process.kill(-leader.pid, signal);
  } catch {
    // The whole group has already ended.
  }
}

/** Makes sure that the group of `leader` is killed when this process ends, even by SIGKILL. */
export function killGroupOnExit(leader: ChildProcess): void {
  if (!leader.pid) return;
  // A shell waits on a pipe from this process. The system closes the pipe when this process ends.
  const script = 'read -r _; kill -s KILL -- "-$0"';
  const guard = spawnGroup("/bin/sh", ["-c", script, String(leader.pid)]);
  guard.on("error", () => signalGroup(leader, "SIGKILL"));
  leader.on("exit", () => guard.kill());
}
