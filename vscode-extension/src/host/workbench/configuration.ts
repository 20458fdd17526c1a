// Reads and writes the settings whose names start with `emberline.`.
import * as vscode from "vscode";

export const configuration = () => vscode.workspace.getConfiguration("emberline");

/** Reads only the user's own value. A workspace must not be able to choose which programs run. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters
export function userSetting<T>(name: string): T | undefined {
  return configuration().inspect<T>(name)?.globalValue;
}

/** Opens a setting of the machine. A remote window ignores its value in the user's own settings. */
export async function openMachineSetting(name: string): Promise<void> {
  const page = vscode.env.remoteName ? "openRemoteSettings" : "openGlobalSettings";
  await vscode.commands.executeCommand(`workbench.action.${page}`, { query: `emberline.${name}` });
}

/**
 * Changes the workspace's value of a setting if there is one, since that value would hide any other.
 * Otherwise changes the user's value, and removes it when it equals the default.
 */
export async function changeSetting(name: string, value: unknown): Promise<void> {
  const { workspaceValue, defaultValue } = configuration().inspect(name) ?? {};
  const forUser = workspaceValue === undefined;
  await configuration().update(
    name,
    forUser && value === defaultValue ? undefined : value,
    forUser,
  );
}

export function onDidChangeSettings(listener: () => void): vscode.Disposable {
  return vscode.workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration("emberline")) listener();
  });
}
