import * as vscode from "vscode";
import { existsSync } from "node:fs";
import path from "node:path";
import type { OpenParams } from "../../protocol";
import { configuration, userSetting } from "../workbench/configuration";

export function toolPath(): string[] {
  return (userSetting<string[]>("toolPath") ?? []).filter((folder) => path.isAbsolute(folder));
}

/** Whatever a tab asks for, what may be run is decided here. */
export function withNativeOptions(params: OpenParams): OpenParams {
  const tops = vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? ["/"];
  const folders = configuration()
    .get<string[]>("binaryPath", [])
    .flatMap((folder) => tops.map((top) => path.resolve(top, folder)));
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
