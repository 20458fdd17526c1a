// The settings that a profile tab uses, including the saved views.
import * as vscode from "vscode";
import type { DemangleMode, View } from "../../protocol";
import type { Settings } from "../../shared/messages";
import { configuration } from "../workbench/configuration";

export function readSettings(): Settings {
  const settings = configuration();
  return {
    fontSize: Math.min(Math.max(settings.get<number>("flameGraph.fontSize") || 12, 8), 32),
    direction: settings.get("flameGraph.direction", "icicle"),
    palette: settings.get("flameGraph.palette", "package"),
    savedViews: { ...settings.get<Settings["savedViews"]>("savedViews") },
  };
}

export function demangleMode(): DemangleMode | undefined {
  return configuration().get("demangle");
}

/** Asks for a name, and saves `view` in the workspace's settings, or the user's if no folder is open. */
export async function saveView(view: View): Promise<undefined> {
  const { savedViews } = readSettings();
  const name = await vscode.window.showInputBox({
    title: "Save View",
    prompt: "A name for these filters",
    validateInput: (text) =>
      Object.hasOwn(savedViews, text.trim())
        ? {
            message: "This replaces the saved view of that name.",
            severity: vscode.InputBoxValidationSeverity.Warning,
          }
        : undefined,
  });
  if (!name?.trim()) return;
  const inWorkspace = vscode.workspace.workspaceFolders !== undefined;
  const saved = configuration().inspect<object>("savedViews");
  const others = inWorkspace ? saved?.workspaceValue : saved?.globalValue;
  await configuration().update("savedViews", { ...others, [name.trim()]: view }, !inWorkspace);
}

/** Asks which saved view to delete, and deletes it wherever it is saved. */
export async function deleteView(): Promise<undefined> {
  const names = Object.keys(readSettings().savedViews);
  const name = await vscode.window.showQuickPick(names, { title: "Delete a Saved View" });
  if (name === undefined) return;
  const saved = configuration().inspect<object>("savedViews");
  for (const [views, global] of [
    [saved?.workspaceValue, false],
    [saved?.globalValue, true],
  ] as const) {
    if (!views || !Object.hasOwn(views, name)) continue;
    const others = Object.entries(views).filter(([other]) => other !== name);
    await configuration().update("savedViews", Object.fromEntries(others), global);
  }
}
