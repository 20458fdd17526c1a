import * as vscode from "vscode";
import type { LanguageClient, LanguageClientOptions } from "vscode-languageclient/node";
import type { Daemon } from "../daemon";
import type { CellStyle } from "./cell-layout";

export const ANNOTATIONS = "emberline.annotations";

/** The daemon is sent all files' text, and answers for hovers and lenses. The column is ours. */
export function clientOptions(): LanguageClientOptions {
  return {
    documentSelector: [{ scheme: "file" }],
    initializationOptions: { inlayHints: false, serverCommands: false },
  };
}

/** Tells the daemon the settings before any request that could depend on them. */
export function activateSettings(daemon: Daemon): vscode.Disposable {
  let client: LanguageClient | undefined;
  const send = () => {
    const settings = { emberline: vscode.workspace.getConfiguration().get("emberline") };
    client?.sendNotification("workspace/didChangeConfiguration", { settings }).catch(daemon.report);
  };
  return vscode.Disposable.from(
    daemon.onDidStart((started) => {
      client = started;
      send();
    }),
    daemon.onDidStop(() => (client = undefined)),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("emberline")) send();
    }),
  );
}

export function isEnabled(): boolean {
  return vscode.workspace.getConfiguration(ANNOTATIONS).get("enabled", true);
}

/** Changes the setting where it is set, so that the change is not hidden by the workspace's. */
export async function setEnabled(enabled: boolean): Promise<void> {
  const settings = vscode.workspace.getConfiguration(ANNOTATIONS);
  const inWorkspace = settings.inspect("enabled")?.workspaceValue !== undefined;
  await settings.update("enabled", enabled && !inWorkspace ? undefined : enabled, !inWorkspace);
}

export function cellStyle(): CellStyle {
  return vscode.workspace.getConfiguration(ANNOTATIONS).get<CellStyle>("style", "column");
}
