import { type ChildProcess, spawn } from "node:child_process";

/** How long output may go on after an exit, since a program's children can hold its pipes open. */
export const DRAIN_MS = 500;

/** Signals a child that was spawned `detached`, and all that it started. */
export function signalGroup(leader: ChildProcess | undefined, signal: NodeJS.Signals): void {
  try {
    if (leader?.pid) process.kill(-leader.pid, signal);
  } catch {
    // They have all ended.
  }
}

/** Kills such a child's group when this process ends, however abruptly. */
export function killWithUs(leader: ChildProcess): void {
  if (!leader.pid) return;
  // The read ends when its pipe does.
  const script = 'read -r _; kill -s KILL -- "-$0"';
  const guard = spawn("/bin/sh", ["-c", script, String(leader.pid)], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  guard.on("error", () => signalGroup(leader, "SIGKILL"));
  leader.on("exit", () => guard.kill());
}
