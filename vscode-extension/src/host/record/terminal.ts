import * as vscode from "vscode";
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { DRAIN_MS, killGroupOnExit, signalGroup, spawnGroup } from "../processes/process-group";
import type { Machine } from "./machine";
import type { Command } from "./profilers";

const KEPT_CHARACTERS = 8000;

/** Quotes a word for display only. No shell runs the command. */
function quoted(word: string): string {
  if (word.includes("\n")) return "…";
  return /^[\w@%+=:,./…-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/**
 * The terminal of a recording's task. Ctrl+C interrupts the program and keeps its profile. Closing
 * the terminal kills the program and discards the profile.
 */
export class TaskTerminal implements vscode.Pseudoterminal {
  private readonly written = new vscode.EventEmitter<string>();
  readonly onDidWrite = this.written.event;
  private readonly ended = new vscode.EventEmitter<number>();
  readonly onDidClose = this.ended.event;

  private readonly closing = new AbortController();
  private child: ChildProcessWithoutNullStreams | undefined;
  private interruptions = 0;
  private typed: string[] = [];

  /** `work` runs when the terminal opens. It returns the task's exit status, and must not throw. */
  constructor(private readonly work: (terminal: TaskTerminal) => Promise<number>) {}

  open(): void {
    void this.work(this).then((status) => this.ended.fire(status));
  }

  close(): void {
    this.closing.abort();
    signalGroup(this.child, "SIGKILL");
  }

  /** Handles Ctrl+C, Ctrl+D, Backspace and Enter, since the program has pipes and no real terminal. */
  handleInput(keys: string): void {
    if (!this.child || keys.startsWith("\x1b")) return;
    for (const key of keys) {
      if (key === "\x03") signalGroup(this.child, this.interruptions++ ? "SIGKILL" : "SIGINT");
      else if (key === "\x04") this.child.stdin.end();
      else if (key === "\x7f") this.write(this.typed.pop() ? "\b \b" : "");
      else if (key === "\r") this.sendLine(this.child);
      else this.echo(key);
    }
  }

  say(text: string, style: "note" | "warning" = "note"): void {
    this.write(`\x1b[${style === "note" ? 2 : 33}m${text}\x1b[0m\n`);
  }

  showCommand({ program, args }: Command): void {
    this.say([program, ...args].map(quoted).join(" "));
  }

  /** Runs `file`, and returns its exit status and the end of its output. Throws if the terminal closes. */
  async run(file: string, command: Command, machine: Machine) {
    this.closing.signal.throwIfAborted();
    const env = { ...machine.env, ...command.env };
    // With a process group, a signal reaches both the profiler and the profiled program.
    const child = spawnGroup(file, command.args, { cwd: machine.cwd, env });
    this.child = child;
    // VS Code does not close a task's terminal when the window closes.
    killGroupOnExit(child);
    let printed = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => {
        printed = (printed + text).slice(-KEPT_CHARACTERS);
        this.write(text);
      });
    }
    // A program need not read what is typed.
    child.stdin.on("error", () => undefined);
    const drained = new Promise((resolve) => child.on("close", resolve));
    try {
      const [status] = (await once(child, "exit")) as [number | null];
      await Promise.race([drained, setTimeout(DRAIN_MS)]);
      this.closing.signal.throwIfAborted();
      return { status, printed };
    } finally {
      // Like a real terminal, hang up on any process that the program left in the background.
      signalGroup(child, "SIGHUP");
      this.child = undefined;
    }
  }

  private echo(key: string): void {
    this.typed.push(key);
    this.write(key);
  }

  private sendLine(child: ChildProcessWithoutNullStreams): void {
    child.stdin.write(`${this.typed.join("")}\n`);
    this.typed = [];
    this.write("\n");
  }

  private write(text: string): void {
    this.written.fire(text.replace(/\r?\n/g, "\r\n"));
  }
}
