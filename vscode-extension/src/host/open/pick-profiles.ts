import * as vscode from "vscode";
import path from "node:path";
import { formatAge, formatValue } from "../../shared/format";
import { listRecordings } from "../record/recordings";
import { PROFILE_GLOB } from "./profile-names";

interface Item extends vscode.QuickPickItem {
  /** The "Browse…" item has no URI. */
  uri?: vscode.Uri;
}

const MAX_FILES = 2000;
const SKIPPED = "**/{node_modules,.git,site-packages}/**";

async function listProfiles(): Promise<Item[]> {
  const find = (glob: string) => vscode.workspace.findFiles(glob, SKIPPED, MAX_FILES);
  const [plain, templates] = await Promise.all([
    find(PROFILE_GLOB),
    find("**/*.trace/form.template"),
  ]);
  // A recording of Instruments is a folder.
  const files = [...plain, ...templates.map((uri) => vscode.Uri.joinPath(uri, ".."))];
  const recordings = (await listRecordings()).map((file) => vscode.Uri.file(file));
  const stats = await Promise.allSettled(
    [...files, ...recordings].map(async (uri) => ({
      uri,
      ...(await vscode.workspace.fs.stat(uri)),
    })),
  );
  return stats
    .flatMap((stat) => (stat.status === "fulfilled" ? [stat.value] : []))
    .sort((a, b) => b.mtime - a.mtime)
    .map(({ uri, size, mtime }) => {
      const folder = recordings.includes(uri)
        ? "recorded"
        : path.dirname(vscode.workspace.asRelativePath(uri));
      const facts = [formatValue(size, { unit: "bytes", scale: 1 }), formatAge(Date.now() - mtime)];
      return {
        uri,
        label: path.basename(uri.fsPath),
        description: (folder === "." ? facts : [folder, ...facts]).join(" · "),
        iconPath: new vscode.ThemeIcon("flame"),
      };
    });
}

/**
 * Offers the workspace's profiles and recordings, newest first, and a file dialog. The paths in
 * `except` are left out. Returns an empty list if the user cancels.
 */
export async function pickProfiles(
  title: string,
  { many = false, except = [] }: { many?: boolean; except?: string[] } = {},
): Promise<vscode.Uri[]> {
  const browse: Item = {
    label: "Browse…",
    iconPath: new vscode.ThemeIcon("folder-opened"),
    alwaysShow: true,
  };
  const items = listProfiles().then((found) => [
    ...found.filter(({ uri }) => !except.includes(uri?.fsPath ?? "")),
    browse,
  ]);
  const answer: Item | Item[] | undefined = await vscode.window.showQuickPick(items, {
    title,
    placeHolder: "Profiles in this workspace, newest first",
    matchOnDescription: true,
    canPickMany: many,
  });
  const picked = [answer ?? []].flat();
  const browsed = picked.includes(browse)
    ? await vscode.window.showOpenDialog({ title, canSelectMany: many })
    : undefined;
  return [...picked.flatMap((item) => item.uri ?? []), ...(browsed ?? [])];
}
