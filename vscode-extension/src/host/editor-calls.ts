import * as vscode from "vscode";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Opened } from "../protocol";
import type { Daemon } from "./daemon";
import { SHOW_DISASSEMBLY } from "./native/disassembly";
import { pickBinary } from "./native/options";
import type { EditorHandlers } from "./session";
import { deleteView, saveView } from "./settings";
import { jumpToSource } from "./source/jump";
import type { ProfileTab } from "./tabs";

/** How long a second click may take. Opening an editor adds about 100 ms before anything moves. */
const DOUBLE_CLICK_MS = 400;

/** Asks where to save an export, suggesting a place beside the profile. */
async function askWhereToSave(opened: Opened, extension: string): Promise<vscode.Uri | undefined> {
  const inputs = [...opened.sources, ...opened.base].map((file) => vscode.Uri.file(file));
  const source = inputs[0] ?? vscode.Uri.file("profile");
  const folder = vscode.workspace.getWorkspaceFolder(source)
    ? vscode.Uri.joinPath(source, "..")
    : (vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.joinPath(source, ".."));
  const stem = path.parse(source.fsPath.replace(/\.(gz|zip)$/, "")).name;
  const isInput = (uri: vscode.Uri) => inputs.some((input) => input.fsPath === uri.fsPath);
  const suggested = ["", "-view"]
    .map((suffix) => vscode.Uri.joinPath(folder, `${stem}${suffix}.${extension}`))
    .find((uri) => !isInput(uri));

  const target = await vscode.window.showSaveDialog({ defaultUri: suggested, title: "Export" });
  if (target && isInput(target)) throw new Error("An export cannot replace the profile itself.");
  return target;
}

/** What a tab's webview may ask of VS Code. */
export function editorHandlers(daemon: Daemon, tab: ProfileTab, firstSource: () => vscode.Uri) {
  async function save(
    extension: string,
    write: (to: vscode.Uri, from: Opened) => Thenable<unknown>,
  ) {
    const { opened } = tab;
    const target = opened && (await askWhereToSave(opened, extension));
    if (!target) return undefined;
    await write(target, opened);
    return path.basename(target.fsPath);
  }

  return {
    async jump({ mayDoubleClick, ...target }, signal) {
      // A new editor group would slide under the pointer, and take the second click.
      if (mayDoubleClick && vscode.window.tabGroups.all.length === 1) {
        await setTimeout(DOUBLE_CLICK_MS, undefined, { signal });
      }
      return jumpToSource(daemon, tab, target);
    },
    async disassemble(frame) {
      await vscode.commands.executeCommand(SHOW_DISASSEMBLY, tab, frame);
    },
    pickBinary: () => pickBinary(tab.opened?.missingBinaries ?? []),
    async copy({ text }) {
      await vscode.env.clipboard.writeText(text);
    },
    saveFile: ({ extension, content, encoding }) =>
      save(extension, (to) => vscode.workspace.fs.writeFile(to, Buffer.from(content, encoding))),
    export: ({ format, extension, view }, signal) =>
      save(extension, (to, { profile }) =>
        daemon.request("view/export", { profile, view, format, output: to.fsPath }, signal),
      ),
    saveView: ({ view }) => saveView(view),
    deleteView,
    async run({ action }) {
      const commands = {
        compare: ["emberline.compare"],
        showLog: ["emberline.showLog"],
        openAsText: ["vscode.openWith", firstSource(), "default"],
        settings: ["workbench.action.openSettings", "@ext:emberline.emberline"],
      } as const;
      const [command, ...parameters] = commands[action];
      await vscode.commands.executeCommand(command, ...parameters);
    },
  } satisfies EditorHandlers;
}
