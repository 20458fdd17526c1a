import * as vscode from "vscode";
import type { JumpResult, JumpTarget } from "../../shared/messages";
import type { Daemon } from "../daemon";
import type { ProfileTab } from "../tabs";

/** Opens the source of a frame beside `tab`, at its hottest line. */
export async function jumpToSource(
  daemon: Daemon,
  tab: ProfileTab,
  { view, selection, takeFocus }: JumpTarget,
): Promise<JumpResult> {
  if (!tab.opened) return { reason: "The profile is not loaded." };
  const found = await daemon.request("source/locate", {
    profile: tab.opened.profile,
    view,
    ...selection,
  });
  if (!found.uri) return { reason: found.reason };
  const line = Math.max(found.line - 1, 0);
  await vscode.window.showTextDocument(vscode.Uri.parse(found.uri), {
    viewColumn:
      tab.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Two : vscode.ViewColumn.One,
    preserveFocus: !takeFocus,
    preview: true,
    selection: new vscode.Range(line, 0, line, 0),
  });
  return {};
}
