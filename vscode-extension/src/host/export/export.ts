// Asks where to save an export, and writes the file.
import * as vscode from "vscode";
import path from "node:path";
import type { Opened } from "../../protocol";
import { isCancelled, toFailure } from "../../shared/failure";
import type { Daemon } from "../daemon/daemon";
import type { EditorHandlers } from "../tabs/session";
import type { ProfileTab } from "../tabs/tabs";
import { plainText } from "../workbench/plain-text";
import { partialName, replaceFile } from "./replace-file";

/**
 * Suggests the profile's folder if that is in the workspace, and otherwise the workspace's folder.
 * Throws if the user picks one of the profile's own inputs.
 */
async function askWhereToSave(opened: Opened, extension: string): Promise<vscode.Uri | undefined> {
  const inputs = [...opened.sources, ...opened.base].map((file) => vscode.Uri.file(file));
  const first = inputs[0] ?? vscode.Uri.file("profile");
  const folder = vscode.workspace.getWorkspaceFolder(first)
    ? vscode.Uri.joinPath(first, "..")
    : (vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.joinPath(first, ".."));
  const stem = path.parse(first.fsPath.replace(/\.(gz|zip)$/, "")).name;
  const isInput = (uri: vscode.Uri) => inputs.some((input) => input.fsPath === uri.fsPath);
  const suggested = ["", "-view"]
    .map((suffix) => vscode.Uri.joinPath(folder, `${stem}${suffix}.${extension}`))
    .find((uri) => !isInput(uri));

  const target = await vscode.window.showSaveDialog({ defaultUri: suggested, title: "Export" });
  if (target && isInput(target))
    throw new Error("An export cannot replace the profile itself. Choose another name.");
  return target;
}

/** Replaces a file that only VS Code can reach, as on the user's own machine in a remote window. */
async function replaceElsewhere(target: vscode.Uri, bytes: Uint8Array): Promise<void> {
  const { fs } = vscode.workspace;
  const partial = vscode.Uri.joinPath(target, "..", partialName());
  try {
    await fs.writeFile(partial, bytes);
    await fs.rename(partial, target, { overwrite: true });
  } catch (error) {
    await fs.delete(partial).then(undefined, () => undefined);
    throw error;
  }
}

function write(target: vscode.Uri, bytes: Uint8Array): Promise<void> {
  return target.scheme === "file"
    ? replaceFile(target.fsPath, bytes)
    : replaceElsewhere(target, bytes);
}

/** Returns why a file was not written, without the path that the message may repeat. */
function causeOf(error: unknown): string {
  // Node's message has the form `CODE: cause, call 'path'`, and the daemon's `cannot write path: cause`.
  return toFailure(error)
    .message.replace(/^(?:Error: )?E[A-Z]+: ([^,]+),.*/s, "$1")
    .replace(/^cannot write .*: /s, "")
    .replace(/\.?$/, ".");
}

/** `saveFile` saves what the webview has made, and `export` has the daemon write the file. */
export function exportHandlers(
  daemon: Daemon,
  tab: ProfileTab,
): Pick<EditorHandlers, "saveFile" | "export"> {
  async function save(extension: string, writeTo: (target: vscode.Uri) => Promise<unknown>) {
    const target = tab.opened && (await askWhereToSave(tab.opened, extension));
    if (!target) return undefined;
    const name = path.basename(target.fsPath);
    try {
      // VS Code's own dialog offers to create a missing folder, but leaves the work to the caller.
      await vscode.workspace.fs.createDirectory(vscode.Uri.joinPath(target, ".."));
      await writeTo(target);
      return name;
    } catch (error) {
      if (isCancelled(error)) throw error;
      const message = `Could not write ${name}: ${causeOf(error)}`;
      // A large export takes a while, so the user may no longer be looking at the tab.
      void vscode.window.showErrorMessage(plainText(message));
      throw new Error(message);
    }
  }

  return {
    saveFile: ({ extension, content, encoding }) =>
      save(extension, (target) => write(target, Buffer.from(content, encoding))),
    export: ({ format, extension, view }, signal) =>
      save(extension, ({ scheme, fsPath: output }) => {
        // The profile may have been loaded again, under another id, while the dialog was open.
        const profile = tab.opened?.profile;
        if (profile === undefined) throw new Error("The profile is not loaded.");
        if (scheme !== "file")
          throw new Error(
            "This format can be saved only on the workspace's machine. Choose a folder there.",
          );
        return daemon.request("view/export", { profile, view, format, output }, signal);
      }),
  };
}
