import * as vscode from "vscode";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import type { Recorded } from "../../protocol";
import { toolPath } from "../daemon/native-options";
import type { Services } from "../profile-editor/webview-tab";
import { configuration } from "../workbench/configuration";
import { startWait, type Wait } from "../workbench/user-waits";
import { dependenciesOf, runBuildTask } from "./build-tasks";
import { afterRun, type LastRun, readLastRun } from "./last-run";
import { showError, showRecording } from "./outcome";
import { recordingsFolder } from "./recordings";
import { nameOfRun, recordArguments, type Run } from "./run";
import { checkedTarget, runOfTarget, TASK_TYPE } from "./task-definition";

const LAST_RUN = "lastRecording";

interface Expected {
  run: Run;
  /** The file that the daemon reports in. */
  result: string;
  /** The recording is to be compared with the last good one. */
  compares?: boolean;
  wait?: Wait;
}

function folderOf(scope: vscode.Task["scope"]): vscode.WorkspaceFolder | undefined {
  return typeof scope === "object" ? scope : vscode.workspace.workspaceFolders?.[0];
}

/** Runs `emberline record` as a task, which gives the program a terminal, and opens the result. */
export class Recorder implements vscode.TaskProvider, vscode.Disposable {
  /** By the `--result` argument of each task that has been made. */
  private readonly expected = new Map<string, Expected>();
  private readonly listeners = vscode.Disposable.from(
    vscode.tasks.onDidStartTask(({ execution }) => {
      const expected = this.expectedOf(execution.task);
      if (expected) expected.wait = startWait();
    }),
    vscode.tasks.onDidEndTaskProcess(({ execution, exitCode }) => {
      const expected = this.expectedOf(execution.task);
      if (expected) this.finish(expected, exitCode).catch(showError);
    }),
  );

  constructor(
    private readonly services: Services,
    private readonly memory: vscode.Memento,
  ) {}

  dispose(): void {
    this.listeners.dispose();
  }

  get last(): LastRun | undefined {
    return readLastRun(this.memory.get(LAST_RUN));
  }

  provideTasks(): vscode.Task[] {
    return [];
  }

  /** Completes a task from tasks.json. VS Code itself runs the tasks that it depends on. */
  resolveTask({ definition, scope, name }: vscode.Task): vscode.Task {
    const folder = folderOf(scope);
    try {
      const run = runOfTarget(checkedTarget(definition), folder?.uri.fsPath ?? os.homedir());
      const build = dependenciesOf(name, folder);
      return this.task(definition, scope, name, {
        run: { ...run, build, folder: folder?.uri.fsPath },
      });
    } catch (error) {
      // VS Code resolves every task to list them, so the mistake is shown only if this one is run.
      const refusal = new vscode.CustomExecution(() => {
        showError(error);
        return Promise.reject(error as Error);
      });
      const where = scope ?? vscode.TaskScope.Workspace;
      return new vscode.Task(definition, where, name, "Emberline", refusal, []);
    }
  }

  /** Builds and records. With `compares`, the last good recording becomes the baseline. */
  async start(run: Run, compares = false): Promise<void> {
    if (!vscode.workspace.isTrusted) {
      throw new Error("Recording runs programs, so trust this workspace first.");
    }
    const scope = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(run.folder ?? run.cwd));
    for (const label of run.build ?? []) await runBuildTask(label, folderOf(scope));
    // The definition only serves to tell tasks apart.
    const program = [run.cwd, run.pid, ...run.command].join(" ").replaceAll("$", "");
    const definition = {
      type: TASK_TYPE,
      profiler: run.profiler ?? "auto",
      program,
      measure: run.measure,
    };
    const name = `Profile ${nameOfRun(run)}`;
    await vscode.tasks.executeTask(this.task(definition, scope, name, { run, compares }));
  }

  private task(
    definition: vscode.TaskDefinition,
    scope: vscode.Task["scope"],
    name: string,
    plan: Omit<Expected, "result">,
  ): vscode.Task {
    const { run } = plan;
    const recordings = recordingsFolder();
    mkdirSync(recordings, { recursive: true });
    const id = createHash("sha256").update(JSON.stringify([process.pid, plan]));
    const result = path.join(recordings, `result-${id.digest("hex").slice(0, 16)}.json`);
    if (!this.expected.has(`--result=${result}`)) {
      this.expected.set(`--result=${result}`, { ...plan, result });
    }

    const root = folderOf(scope)?.uri.fsPath ?? os.homedir();
    const cwd = run.cwd.startsWith("${") ? run.cwd : path.resolve(root, run.cwd);
    const runs = Math.floor(configuration().get("record.runs", 1));
    const args = recordArguments(run, { recordings, result, tools: toolPath() }, runs);
    const program = this.services.daemon.program();
    const execution = new vscode.ProcessExecution(program, args, { cwd, env: run.env });
    const where = scope ?? vscode.TaskScope.Workspace;
    const task = new vscode.Task(definition, where, name, "Emberline", execution, []);
    task.presentationOptions = { clear: true, echo: false, showReuseMessage: false };
    return task;
  }

  private expectedOf({ execution }: vscode.Task): Expected | undefined {
    const args = execution instanceof vscode.ProcessExecution ? execution.args : [];
    return this.expected.get(args.find((word) => word.startsWith("--result=")) ?? "");
  }

  private async finish(expected: Expected, status: number | undefined): Promise<void> {
    if (!existsSync(expected.result)) {
      // A run whose terminal was closed has no status, and needs no message.
      if (status) throw new Error("Nothing was recorded. The task's terminal says why.");
      return;
    }
    const result = JSON.parse(await readFile(expected.result, "utf8")) as Recorded;
    await rm(expected.result);
    const { last } = this;
    await this.memory.update(LAST_RUN, afterRun(last, expected.run, result));
    const baseline = (last?.runs ?? [last?.file ?? ""]).filter((file) => existsSync(file));
    const comparison = expected.compares ? { baseline } : undefined;
    await showRecording(this.services, result, expected.wait ?? startWait(), comparison);
  }
}
