// Asks the user where a source file is, and keeps the answer as a path mapping.
import * as vscode from "vscode";
import type { MissingFile, PathMapping } from "../../protocol";
import { baseName } from "../../shared/format";
import type { Daemon } from "../daemon/daemon";
import type { ProfileTab } from "../tabs/tabs";
import { configuration } from "../workbench/configuration";
import { plainText } from "../workbench/plain-text";

type Wanted = Pick<MissingFile, "recorded" | "candidates">;

async function askForFile({ recorded, candidates }: Wanted): Promise<vscode.Uri | undefined> {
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

function savedMappings(): PathMapping[] {
  return configuration().get<PathMapping[]>("pathMappings", []);
}

function allBut(mapping: PathMapping): PathMapping[] {
  return savedMappings().filter(({ from, to }) => from !== mapping.from || to !== mapping.to);
}

async function saveMappings(mappings: PathMapping[]): Promise<void> {
  const global = !vscode.workspace.workspaceFolders;
  await configuration().update("pathMappings", mappings, global);
}

/**
 * Asks which local file a recorded path names, and saves the path mapping that follows from the
 * answer. Returns false if the user cancels, and throws if the file cannot be the recorded one.
 */
export async function locateFile(daemon: Daemon, missing: Wanted): Promise<boolean> {
  const uri = await askForFile(missing);
  if (!uri) return false;
  const mapping = await daemon.request("source/inferMapping", {
    recorded: missing.recorded,
    uri: uri.toString(),
  });
  await saveMappings([...allBut(mapping), mapping]);
  return true;
}

type Choice = vscode.QuickPickItem & { run?: () => Promise<unknown> };

function section(label: string, choices: Choice[]): Choice[] {
  return choices.length ? [{ label, kind: vscode.QuickPickItemKind.Separator }, ...choices] : [];
}

/**
 * Offers to locate one of the profile's missing files, the user's own first, or to take back an
 * earlier answer. It throws a message for the user if there is nothing to offer.
 */
export async function locateAnyFile(daemon: Daemon, tab: ProfileTab): Promise<undefined> {
  const current = baseName(vscode.window.activeTextEditor?.document.fileName ?? "");
  const likelihood = ({ recorded, candidates }: MissingFile) =>
    (baseName(recorded) === current ? 2 : 0) + Math.min(candidates.length, 1);
  const toLocate = (file: MissingFile): Choice => ({
    label: plainText(file.recorded),
    run: () => locateFile(daemon, file),
  });
  const toForget = (mapping: PathMapping): Choice => ({
    label: plainText(`Forget that ${mapping.from || "."} is ${mapping.to}`),
    run: () => saveMappings(allBut(mapping)),
  });
  const list = async () => {
    const profile = tab.opened?.profile ?? 0;
    const { files } = await daemon.request("source/missingFiles", { profile });
    files.sort((a, b) => likelihood(b) - likelihood(a));
    const choices = [
      ...section("your code", files.filter(({ library }) => !library).map(toLocate)),
      ...section("earlier answers", savedMappings().map(toForget)),
      ...section("libraries", files.filter(({ library }) => library).map(toLocate)),
    ];
    if (!choices.length) throw new Error(`All source files of ${tab.title} were found.`);
    return choices;
  };
  const placeHolder = `Choose a source file of ${tab.title} that was not found`;
  await (await vscode.window.showQuickPick(list(), { placeHolder }))?.run?.();
  return undefined;
}
