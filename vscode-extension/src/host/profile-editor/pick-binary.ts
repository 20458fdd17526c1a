import * as vscode from "vscode";
import { baseName } from "../../shared/format";
import { plainText } from "../workbench/plain-text";

/** Asks the user to locate a binary that the profile needs. Returns undefined if they cancel. */
export async function pickBinary(missing: string[]): Promise<string | undefined> {
  const others = missing.length > 1 ? " or another binary" : "";
  const [file] =
    (await vscode.window.showOpenDialog({
      title: plainText(`Locate ${baseName(missing[0] ?? "") || "the program"}${others}`),
      defaultUri: vscode.workspace.workspaceFolders?.[0]?.uri,
      openLabel: "Use This Binary",
    })) ?? [];
  return file?.fsPath;
}
