import * as vscode from "vscode";
import path from "node:path";
import type { Services } from "../profile-editor/webview-tab";
import { configuration, onDidChangeSettings } from "../workbench/configuration";
import { rootOf } from "./file-choices";
import { showError } from "./outcome";
import { pickRun } from "./pick-run";
import { withSelectedPython } from "./python-interpreter";
import { Recorder } from "./recorder";
import { keepRecordingsIn } from "./recordings";
import type { Measure, Run } from "./run";
import { runOfTarget, type Target, TASK_TYPE } from "./task-definition";
import { TEST_FILES, testsIn } from "./tests";

const RUN_TARGET = "emberline.recordTarget";

function testLenses(document: vscode.TextDocument): vscode.CodeLens[] {
  const enabled = configuration().get<boolean>("record.codeLens");
  if (!enabled || !vscode.workspace.isTrusted) return [];
  const { cases } = testsIn(document.fileName, document.getText(), rootOf(document.uri));
  return cases.flatMap(({ line, runs }) =>
    Object.entries(runs).map(
      ([what, run]) =>
        new vscode.CodeLens(document.lineAt(line).range, {
          title: `profile ${what}`,
          command: RUN_TARGET,
          arguments: [run],
        }),
    ),
  );
}

/** Registers the commands, the task type and the code lenses that record a profile. */
export function activateRecording(
  services: Services,
  context: vscode.ExtensionContext,
): vscode.Disposable {
  const storage = context.storageUri ?? context.globalStorageUri;
  keepRecordingsIn(path.join(storage.fsPath, "recordings"));
  const recorder = new Recorder(services, context.workspaceState);

  async function start(what: Run | Target | vscode.Task): Promise<void> {
    if (what instanceof vscode.Task) {
      await vscode.tasks.executeTask(what);
      return;
    }
    const root = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? "";
    await recorder.start(withSelectedPython("program" in what ? runOfTarget(what, root) : what));
  }

  async function record(file?: unknown, measure?: Measure): Promise<void> {
    const given = file instanceof vscode.Uri ? file : undefined;
    const what = await pickRun(services.daemon, context.workspaceState, recorder.last?.run, {
      file: given,
      measure,
    });
    if (what) await start(what);
  }

  function recordAgain(): Promise<void> {
    const { last } = recorder;
    return last ? recorder.start(last.run, true) : record();
  }

  const register = (name: string, action: (argument: never) => Promise<void>) =>
    vscode.commands.registerCommand(name, (argument: never) => action(argument).catch(showError));
  const lensesChanged = new vscode.EventEmitter<void>();
  return vscode.Disposable.from(
    recorder,
    lensesChanged,
    vscode.tasks.registerTaskProvider(TASK_TYPE, recorder),
    register("emberline.record", record),
    register("emberline.recordWaiting", (file) => record(file, "waiting")),
    register("emberline.recordMemory", (file) => record(file, "memory")),
    register("emberline.recordAgain", recordAgain),
    register(RUN_TARGET, start),
    vscode.languages.registerCodeLensProvider(
      { scheme: "file", pattern: TEST_FILES },
      { provideCodeLenses: testLenses, onDidChangeCodeLenses: lensesChanged.event },
    ),
    vscode.workspace.onDidGrantWorkspaceTrust(() => lensesChanged.fire()),
    onDidChangeSettings(() => lensesChanged.fire()),
  );
}
