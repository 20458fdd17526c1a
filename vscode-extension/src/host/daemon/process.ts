// One run of the daemon's program, and why it ended. It needs no VS Code.
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { DRAIN_MS, signalGroup, spawnGroup } from "../processes/process-group";

const QUOTED_CHARACTERS = 300;
const HEADER = "Content-";

function quote(text: string): string {
  return `“${text.replace(/\s+/g, " ").trim().slice(0, QUOTED_CHARACTERS)}”`;
}

function whyNotRun(program: string, error: NodeJS.ErrnoException): string {
  if (error.code === "EACCES") return "It is not an executable file.";
  if (error.code !== "ENOENT") return `${error.message}.`;
  return existsSync(program) ? "Its interpreter or loader is missing." : "There is no such file.";
}

function whyEnded(status: number | null, signal: NodeJS.Signals | null): string {
  if (signal === "SIGKILL") return "It was killed (SIGKILL), perhaps for lack of memory.";
  return signal ? `It was ended by ${signal}.` : `It exited with status ${status ?? 0}.`;
}

export class DaemonProcess {
  /** Says why, once the process has gone and the tools that it ran have been killed. */
  readonly ended: Promise<string>;
  private verdict: string | undefined;
  private lastWords = "";
  private hasExited = false;

  /** Throws an error that says why, if the program cannot be run. */
  static async start(program: string, args: string[], log: (line: string) => void) {
    try {
      const child = spawnGroup(program, args);
      await once(child, "spawn");
      return new DaemonProcess(child, log);
    } catch (error) {
      throw new Error(whyNotRun(program, error as NodeJS.ErrnoException));
    }
  }

  private constructor(
    readonly child: ChildProcessWithoutNullStreams,
    log: (line: string) => void,
  ) {
    createInterface({ input: child.stderr }).on("line", (line) => {
      this.lastWords = line.trim() || this.lastWords;
      log(line);
    });
    // A write to a process that has gone says less than its exit does.
    child.stdin.on("error", () => undefined);
    this.ended = this.awaitEnd();
  }

  /** Ends a program whose output is no message, which a reader would wait on for ever. */
  checkFirstOutput(): void {
    this.child.stdout.once("data", (bytes: Buffer) => {
      const text = bytes.toString();
      if (HEADER.startsWith(text.slice(0, HEADER.length))) return;
      this.kill(`It does not speak Emberline's protocol: it printed ${quote(text)}`);
    });
  }

  /** `verdict` is what `ended` will say. */
  kill(verdict: string): void {
    this.verdict ??= verdict;
    if (!this.hasExited) signalGroup(this.child, "SIGKILL");
  }

  /** Gives a process that seems to have ended the time to, so that the true cause is known. */
  async expectEnd(otherwise: string): Promise<string> {
    const reason = await Promise.race([this.ended, setTimeout(2 * DRAIN_MS)]);
    if (reason === undefined) this.kill(otherwise);
    return this.ended;
  }

  private async awaitEnd(): Promise<string> {
    const { child } = this;
    const drained = new Promise((resolve) => child.on("close", resolve));
    const cause = await new Promise<string>((resolve) => {
      child.on("exit", (status, signal) => resolve(whyEnded(status, signal)));
    });
    this.hasExited = true;
    signalGroup(child, "SIGKILL");
    await Promise.race([drained, setTimeout(DRAIN_MS)]);
    child.stdout.destroy();
    // A kill comes unannounced, so what was logged before it has nothing to do with it.
    const spoke = this.lastWords && child.signalCode !== "SIGKILL";
    return this.verdict ?? (spoke ? `${cause} It last logged ${quote(this.lastWords)}` : cause);
  }
}
