import * as vscode from "vscode";
import { existsSync, statSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { isCancelled, toFailure } from "../../shared/failure";
import { openCombined } from "../editors";
import { toolPath } from "../native/options";
import { showLine } from "../source/jump";
import { plainText } from "../source/plain-text";
import type { ProfileTab } from "../tabs";
import type { Services } from "../webview-tab";
import { isExecutable, Machine } from "./machine";
import { checkedTarget, notInstalled, RECIPES, type Target, whyNoProfile } from "./profilers";
import { discardRun, newRun, recordingIn } from "./recordings";
import { TaskTerminal } from "./terminal";

export const TASK_TYPE = "emberline";
const LAST_RUN = "lastRecording";

interface LastRun {
  /** With its folder made absolute. */
  target: Target;
  file: string;
}

export function nameOf(target: Target): string {
  return target.name || path.basename(path.resolve(target.cwd ?? "", target.program));
}

/** Runs profilers as tasks, and opens what they record. */
export class Recorder implements vscode.TaskProvider {
  constructor(
    private readonly services: Services,
    private readonly memory: vscode.Memento,
  ) {}

  get last(): LastRun | undefined {
    return this.memory.get(LAST_RUN);
  }

  provideTasks(): vscode.Task[] {
    return [];
  }

  /** A task of tasks.json. Its variables have their values only once it runs. */
  resolveTask({ definition, scope, name }: vscode.Task): vscode.Task {
    return this.task(definition, scope, name, (resolved) => checkedTarget(resolved));
  }

  /** With a `base`, the result opens as a comparison with it. */
  async start(target: Target, base?: string): Promise<void> {
    const scope = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(target.cwd ?? ""));
    // The definition only tells tasks apart: VS Code would take a `${` in a path for a variable.
    const program = [target.program, ...(target.args ?? [])].join(" ").replaceAll("$", "");
    const definition = { type: TASK_TYPE, profiler: target.profiler, program };
    const task = this.task(definition, scope, `Profile ${nameOf(target)}`, () => target, base);
    await vscode.tasks.executeTask(task);
  }

  private task(
    definition: vscode.TaskDefinition,
    scope: vscode.Task["scope"],
    name: string,
    targetOf: (resolved: vscode.TaskDefinition) => Target,
    base?: string,
  ): vscode.Task {
    const folder = typeof scope === "object" ? scope : vscode.workspace.workspaceFolders?.[0];
    const work = async (resolved: vscode.TaskDefinition, terminal: TaskTerminal) => {
      try {
        const given = targetOf(resolved);
        const top = folder?.uri.fsPath ?? os.homedir();
        const target = { ...given, cwd: path.resolve(top, given.cwd ?? "") };
        const file = await record(target, top, terminal);
        await this.memory.update(LAST_RUN, { target, file } satisfies LastRun);
        this.show(file, base).catch(this.services.daemon.report);
        return 0;
      } catch (error) {
        if (isCancelled(error)) return 1;
        const { message } = toFailure(error);
        terminal.say(message, "warning");
        void vscode.window.showErrorMessage(plainText(message));
        return 1;
      }
    };
    const execution = new vscode.CustomExecution((resolved) =>
      Promise.resolve(new TaskTerminal((terminal) => work(resolved, terminal))),
    );
    const where = scope ?? vscode.TaskScope.Workspace;
    const task = new vscode.Task(definition, where, name, "Emberline", execution, []);
    task.presentationOptions = { clear: true, showReuseMessage: false };
    return task;
  }

  /** The graph, and next to it the hottest line of the user's own code. */
  private async show(file: string, base: string | undefined): Promise<void> {
    const { daemon, tabs } = this.services;
    const inputs = { sources: [file], ...(base ? { base: [base] } : {}) };
    const code = vscode.window.activeTextEditor?.viewColumn;
    const beside = code === vscode.ViewColumn.Two ? vscode.ViewColumn.One : vscode.ViewColumn.Two;
    const tab = openCombined(this.services, inputs, code ? beside : undefined);
    await this.loaded(tab);
    if (tabs.active !== tab) return;
    const { lines } = await daemon.request("annotations/hotLines", {});
    const hottest = lines.find(({ uri }) =>
      vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(uri)),
    );
    if (hottest && tabs.active === tab) await showLine(tab, hottest, false);
  }

  /** Waits until the tab has its profile or is closed. */
  private loaded(tab: ProfileTab): Promise<void> {
    const { tabs } = this.services;
    return new Promise((resolve) => {
      const listener = tabs.onDidChange(() => {
        if (!tab.opened && tabs.all.includes(tab)) return;
        listener.dispose();
        resolve();
      });
    });
  }
}

/** Gives the profile's path, or throws what the user should be told. */
async function record(target: Target & { cwd: string }, top: string, terminal: TaskTerminal) {
  if (!vscode.workspace.isTrusted) throw new Error("Recording needs a trusted workspace.");
  if (!existsSync(target.cwd)) throw new Error(`The folder ${target.cwd} does not exist.`);
  const machine = new Machine(target.cwd, { ...process.env, ...target.env }, toolPath(), top);
  const run = await newRun();
  try {
    const [profiler, note] = await machine.choose(target.profiler, run);
    if (note) terminal.say(note, "warning");
    let { program } = target;
    if (["perf", "callgrind", "custom"].includes(profiler)) {
      const local = path.resolve(target.cwd, program);
      const found = (await isExecutable(local)) ? local : await machine.find(program);
      if (!found) throw new Error(notInstalled(program));
      program = found;
    }
    const { extension, mustFinish, files = {}, command: commandFor } = RECIPES[profiler];
    for (const [name, text] of Object.entries(files)) writeFileSync(path.join(run, name), text);
    const output = recordingIn(run, nameOf(target), extension);
    const python = await machine.inVirtualEnv("python3");
    const command = commandFor({ program, args: target.args ?? [], output, python });
    const tool = profiler === "py-spy" ? await machine.inVirtualEnv("py-spy") : command.program;
    const file = await machine.find(tool);
    if (!file) throw new Error(notInstalled(tool));

    const { status, printed } = await terminal.run(file, command, machine, mustFinish);
    if (!statSync(output, { throwIfNoEntry: false })?.size) {
      throw new Error(whyNoProfile(profiler, printed));
    }
    // py-spy often fails at the very end, when it finds that the program has gone.
    if (status && profiler !== "py-spy") {
      terminal.say(`It ended with status ${status}, so the profile may be partial.`, "warning");
    }
    return output;
  } catch (error) {
    await discardRun(run);
    throw error;
  }
}
