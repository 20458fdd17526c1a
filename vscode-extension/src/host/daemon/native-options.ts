// The options of `profile/open` that control external tools, such as symbolizers.
import * as vscode from "vscode";
import { existsSync } from "node:fs";
import path from "node:path";
import type { OpenParams } from "../../protocol";
import { configuration, userSetting } from "../workbench/configuration";

/** Returns the absolute folders that the user wants searched for tools before PATH. */
export function toolPath(): string[] {
  return (userSetting<string[]>("toolPath") ?? []).filter((folder) => path.isAbsolute(folder));
}

/** Adds the options from the settings. They override the tab's, so a webview cannot choose tools. */
export function withNativeOptions(params: OpenParams): OpenParams {
  const roots = vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? ["/"];
  const folders = configuration()
    .get<string[]>("binaryPath", [])
    .flatMap((folder) => roots.map((root) => path.resolve(root, folder)));
  return {
    ...params,
    binaries: [...(params.binaries ?? []), ...new Set(folders.filter(isFolder))],
    runTools: vscode.workspace.isTrusted,
    tools: toolPath(),
    toolTimeout: Math.max(configuration().get("toolTimeout", 0), 0) || undefined,
  };
}

function isFolder(folder: string): boolean {
  return existsSync(folder + path.sep);
}
