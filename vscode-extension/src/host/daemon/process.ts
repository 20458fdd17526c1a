// Runs the daemon's program once, and explains to the user why it ended.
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
  /** Resolves to the reason for the end, after the process and all its children are gone. */
  readonly ended: Promise<string>;
  private killReason: string | undefined;
  private lastLogLine = "";
  private hasExited = false;

  /**
   * Throws an error for the user if the program cannot run. `log` gets each line of its stderr, and
   * `variables` are added to its environment.
   */
  static async start(
    program: string,
    args: string[],
    log: (line: string) => void,
    variables: NodeJS.ProcessEnv = {},
  ) {
    try {
      const child = spawnGroup(program, args, { ...process.env, ...variables });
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
      this.lastLogLine = line.trim() || this.lastLogLine;
      log(line);
    });
    // A write fails when the process has gone. Its exit status explains that better.
    child.stdin.on("error", () => undefined);
    this.ended = this.awaitEnd();
  }

  /** Kills the program unless its output starts like an LSP message. The reader would wait for ever. */
  checkFirstOutput(): void {
    this.child.stdout.once("data", (bytes: Buffer) => {
      const text = bytes.toString();
      if (HEADER.startsWith(text.slice(0, HEADER.length))) return;
      this.kill(`It does not speak Emberline's protocol: it printed ${quote(text)}`);
    });
  }

  /** Kills the process and its children. `ended` resolves to the first `killReason` given. */
  kill(killReason: string): void {
    this.killReason ??= killReason;
    if (!this.hasExited) signalGroup(this.child, "SIGKILL");
  }

  /**
   * Waits briefly for a process that seems to be ending, so that its own exit status is reported.
   * If it keeps running, it is killed, and `otherwise` is the reason.
   */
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
    // A process gets no warning of SIGKILL, so its last log line cannot explain that signal.
    const quotesLog = this.lastLogLine && child.signalCode !== "SIGKILL";
    return (
      this.killReason ?? (quotesLog ? `${cause} It last logged ${quote(this.lastLogLine)}` : cause)
    );
  }
}
