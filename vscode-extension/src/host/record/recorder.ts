import * as vscode from "vscode";
import os from "node:os";
import { isCancelled, toFailure } from "../../shared/failure";
import { openCombined } from "../profile-editor/editors";
import type { Services } from "../profile-editor/webview-tab";
import { showLine } from "../source/jump";
import type { ProfileTab } from "../tabs/tabs";
import { plainText } from "../workbench/plain-text";
import { startWait, type Wait } from "../workbench/user-waits";
import { checkedTarget, type Target } from "./profilers";
import { record, type Recording } from "./run";
import { nameOf } from "./targets";
import { TaskTerminal } from "./terminal";

export const TASK_TYPE = "emberline";
const LAST_RUN = "lastRecording";

/** Runs profilers as tasks, and opens what they record. */
export class Recorder implements vscode.TaskProvider {
  constructor(
    private readonly services: Services,
    private readonly memory: vscode.Memento,
  ) {}

  get last(): Recording | undefined {
    return this.memory.get(LAST_RUN);
  }

  provideTasks(): vscode.Task[] {
    return [];
  }

  /** Completes a task from tasks.json. VS Code substitutes its variables only when the task runs. */
  resolveTask({ definition, scope, name }: vscode.Task): vscode.Task {
    return this.task(definition, scope, name, (resolved) => checkedTarget(resolved));
  }

  /** Starts a recording. If the file `base` is given, it becomes the baseline of a comparison. */
  async start(target: Target, base?: string): Promise<void> {
    const scope = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(target.cwd ?? ""));
    // The definition only serves to tell tasks apart. It must hold no `$`, since VS Code would
    // treat a `${` in a path as a variable.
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
        const root = folder?.uri.fsPath ?? os.homedir();
        const wait = startWait();
        const recording = await record(targetOf(resolved), root, terminal);
        await this.memory.update(LAST_RUN, recording);
        this.show(recording.file, base, wait).catch(this.services.daemon.report);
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

  /**
   * Opens the profile, and beside it the hottest line of the workspace's code. A run can end at any
   * moment, so neither takes the focus.
   */
  private async show(file: string, base: string | undefined, wait: Wait): Promise<void> {
    const { daemon, tabs } = this.services;
    const inputs = { sources: [file], justRecorded: true, ...(base ? { base: [base] } : {}) };
    const code = vscode.window.activeTextEditor?.viewColumn;
    const beside = code === vscode.ViewColumn.Two ? vscode.ViewColumn.One : vscode.ViewColumn.Two;
    const viewColumn = code ? beside : undefined;
    const tab = openCombined(this.services, inputs, { viewColumn, preserveFocus: true });
    tabs.setActive(tab);
    await this.loaded(tab);
    if (tabs.active !== tab) return;
    const { lines } = await daemon.request("annotations/hotLines", {});
    const hottest = lines.find(({ uri }) =>
      vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(uri)),
    );
    if (hottest && tabs.active === tab) await showLine(tab, hottest, wait, false);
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
