import * as vscode from "vscode";
import { existsSync } from "node:fs";
import path from "node:path";
import type { Services } from "../profile-editor/webview-tab";
import { configuration, onDidChangeSettings } from "../workbench/configuration";
import { pickTarget } from "./pick-target";
import type { Target } from "./profilers";
import { Recorder, TASK_TYPE } from "./recorder";
import { keepRecordingsIn } from "./recordings";
import { goTarget, goTests } from "./targets";

const RUN_TARGET = "emberline.recordTarget";

function goLenses(document: vscode.TextDocument): vscode.CodeLens[] {
  const enabled = configuration().get<boolean>("record.codeLens");
  if (!enabled || !vscode.workspace.isTrusted) return [];
  return goTests(document.fileName, document.getText()).flatMap(({ name, line }) =>
    (["go", "go-memory"] as const).map(
      (profiler) =>
        new vscode.CodeLens(document.lineAt(line).range, {
          title: profiler === "go" ? "profile CPU" : "profile memory",
          command: RUN_TARGET,
          arguments: [goTarget(document.fileName, name, profiler)],
        }),
    ),
  );
}

/** Registers the commands, the task type and the Go code lenses that record a profile. */
export function activateRecording(
  services: Services,
  context: vscode.ExtensionContext,
): vscode.Disposable {
  const storage = context.storageUri ?? context.globalStorageUri;
  keepRecordingsIn(path.join(storage.fsPath, "recordings"));
  const recorder = new Recorder(services, context.workspaceState);

  async function record(file?: unknown): Promise<void> {
    const given = file instanceof vscode.Uri ? file : undefined;
    const choice = await pickTarget(context.workspaceState, recorder.last?.target, given);
    if (choice)
      await ("profiler" in choice ? recorder.start(choice) : vscode.tasks.executeTask(choice));
  }

  async function recordAgain(): Promise<void> {
    const { last } = recorder;
    if (!last) return record();
    await recorder.start(last.target, existsSync(last.file) ? last.file : undefined);
  }

  const lensesChanged = new vscode.EventEmitter<void>();
  return vscode.Disposable.from(
    lensesChanged,
    vscode.tasks.registerTaskProvider(TASK_TYPE, recorder),
    vscode.commands.registerCommand("emberline.record", record),
    vscode.commands.registerCommand("emberline.recordAgain", recordAgain),
    vscode.commands.registerCommand(RUN_TARGET, (target: Target) => recorder.start(target)),
    vscode.languages.registerCodeLensProvider(
      { scheme: "file", pattern: "**/*_test.go" },
      { provideCodeLenses: goLenses, onDidChangeCodeLenses: lensesChanged.event },
    ),
    vscode.workspace.onDidGrantWorkspaceTrust(() => lensesChanged.fire()),
    onDidChangeSettings(() => lensesChanged.fire()),
  );
}
