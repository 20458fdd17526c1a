import * as vscode from "vscode";
import type { MissingFile, PathMapping } from "../../protocol";
import { baseName } from "../../shared/format";
import type { Daemon } from "../daemon/daemon";
import { configuration } from "../workbench/configuration";
import { plainText } from "../workbench/plain-text";

async function askForFile({ recorded, candidates }: MissingFile): Promise<vscode.Uri | undefined> {
  const title = plainText(`Locate ${recorded}`);
  const open = vscode.workspace.textDocuments
    .map((document) => document.uri)
    .filter((uri) => uri.scheme === "file" && baseName(uri.path) === baseName(recorded));
  const uris = [...candidates.map((uri) => vscode.Uri.parse(uri)), ...open];
  const items = [...new Map(uris.map((uri) => [uri.fsPath, uri])).values()].map((uri) => ({
    label: plainText(vscode.workspace.asRelativePath(uri)),
    uri,
  }));
  if (items.length > 0) {
    const picked = await vscode.window.showQuickPick(
      [...items, { label: "Browse…", uri: undefined }],
      { title, placeHolder: "Choose the local file. Other files in its folder will be found too." },
    );
    if (!picked || picked.uri) return picked?.uri;
  }
  const defaultUri = vscode.workspace.workspaceFolders?.[0]?.uri;
  return (await vscode.window.showOpenDialog({ title, defaultUri, openLabel: "Locate" }))?.[0];
}

async function saveMapping(mapping: PathMapping): Promise<void> {
  const settings = configuration();
  const kept = settings.get<PathMapping[]>("pathMappings", []);
  const others = kept.filter(({ from, to }) => from !== mapping.from || to !== mapping.to);
  const global = !vscode.workspace.workspaceFolders;
  await settings.update("pathMappings", [...others, mapping], global);
}

/**
 * Asks which local file a recorded path names, and saves the path mapping that follows from the
 * answer. Returns false if the user cancels.
 */
export async function locateFile(daemon: Daemon, missing: MissingFile): Promise<boolean> {
  const uri = await askForFile(missing);
  if (!uri) return false;
  const mapping = await daemon.request("source/inferMapping", {
    recorded: missing.recorded,
    uri: uri.toString(),
  });
  await saveMapping(mapping);
  return true;
}
