// The settings under `emberline.`
import * as vscode from "vscode";

export const configuration = () => vscode.workspace.getConfiguration("emberline");

/** For settings that name programs, which a workspace must not choose. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters
export function userSetting<T>(name: string): T | undefined {
  return configuration().inspect<T>(name)?.globalValue;
}

/** Changes a setting where it is set, so that the change is not hidden by the workspace's value. */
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
