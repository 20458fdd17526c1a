import * as vscode from "vscode";
import type { LanguageClientOptions } from "vscode-languageclient/node";
import type { CellStyle } from "./cell-layout";

export const ANNOTATIONS = "emberline.annotations";

/** The daemon is sent all files' text, and answers for hovers and lenses. The column is ours. */
export function clientOptions(): LanguageClientOptions {
  return {
    documentSelector: [{ scheme: "file" }],
    initializationOptions: { inlayHints: false, serverCommands: false },
    synchronize: { configurationSection: "emberline" },
  };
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
