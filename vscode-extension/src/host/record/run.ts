// Runs a profiler once, in a task's terminal.
import * as vscode from "vscode";
import { existsSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { toolPath } from "../daemon/native-options";
import { executableAt } from "../processes/find-program";
import { iterationsFlag, needsIterations } from "./benchmarks";
import { Machine } from "./machine";
import { type Command, notInstalled, RECIPES, type Target, whyNoProfile } from "./profilers";
import { discardRun, newRun, recordingIn } from "./recordings";
import { nameOf } from "./targets";
import type { TaskTerminal } from "./terminal";

export interface Recording {
  /** This target repeats the run. Its `cwd` is absolute. */
  target: Target;
  file: string;
}

async function requireProgram(machine: Machine, program: string): Promise<string> {
  const found = await machine.find(program);
  if (!found) throw new Error(notInstalled(program));
  return found;
}

async function withFixedIterations(target: Target, machine: Machine, terminal: TaskTerminal) {
  if (!needsIterations(target)) return target;
  const { program, args = [] } = target;
  terminal.say("A trial run finds the number of iterations, so that later runs can be compared.");
  const trial: Command = { program: "go", args: ["test", program, ...args] };
  terminal.showCommand(trial);
  const { status, printed } = await terminal.run(
    await requireProgram(machine, "go"),
    trial,
    machine,
  );
  if (status !== 0) throw new Error("The benchmark failed. See its terminal for the reason.");
  return { ...target, args: [...iterationsFlag(printed), ...args] };
}

/** Records a profile. Throws an error for the user if no profile was written. */
export async function record(
  given: Target,
  workspace: string,
  terminal: TaskTerminal,
): Promise<Recording> {
  if (!vscode.workspace.isTrusted)
    throw new Error("Recording runs programs, so trust this workspace first.");
  const cwd = path.resolve(workspace, given.cwd ?? "");
  if (!existsSync(cwd)) throw new Error(`The folder ${cwd} does not exist.`);
  const machine = new Machine(cwd, { ...process.env, ...given.env }, toolPath(), workspace);
  const target = await withFixedIterations({ ...given, cwd }, machine, terminal);
  const run = await newRun();
  try {
    const [profiler, note] = await machine.choose(target.profiler, run);
    if (note) terminal.say(note, "warning");
    let { program } = target;
    if (["perf", "callgrind", "custom"].includes(profiler)) {
      const local = await executableAt(path.resolve(cwd, program));
      program = local ?? (await requireProgram(machine, program));
    }
    const { extension, mustFinish, files = {}, command: commandFor } = RECIPES[profiler];
    for (const [name, text] of Object.entries(files)) writeFileSync(path.join(run, name), text);
    const output = recordingIn(run, nameOf(target), extension);
    const python = await machine.inVirtualEnv("python3");
    const command = commandFor({ program, args: target.args ?? [], output, python });
    const tool = profiler === "py-spy" ? await machine.inVirtualEnv("py-spy") : command.program;
    const file = await requireProgram(machine, tool);

    // The path of the run's folder is long and of no interest to the user.
    terminal.showCommand({
      ...command,
      args: command.args.map((word) => word.replaceAll(run, "…")),
    });
    if (!mustFinish) terminal.say("Ctrl+C stops the program and opens what was recorded.");
    const { status, printed } = await terminal.run(file, command, machine);
    if (!statSync(output, { throwIfNoEntry: false })?.size) {
      throw new Error(whyNoProfile(profiler, printed));
    }
    // py-spy often fails at the very end, when it finds that the program has gone.
    if (profiler === "py-spy") {
      if (printed.includes("No child processes"))
        terminal.say("That last error from py-spy is harmless.");
    } else if (status) {
      terminal.say(
        `The run ended with status ${status}, so the profile may be partial.`,
        "warning",
      );
    }
    return { target, file: output };
  } catch (error) {
    await discardRun(run);
    throw error;
  }
}
