import * as vscode from "vscode";
import type { Daemon } from "../daemon/daemon";
import { SHOW_DISASSEMBLY } from "../disassembly/disassembly";
import { exportHandlers } from "../export/export";
import { jumpToSource, showLine } from "../source/jump";
import type { EditorHandlers } from "../tabs/session";
import type { ProfileTab } from "../tabs/tabs";
import { startWait } from "../workbench/user-waits";
import { pickBinary } from "./pick-binary";
import { deleteView, saveView } from "./settings";

/** An internal command. It is given a tab's inputs, and the `action` of the webview's `requery`. */
export const REQUERY = "emberline.requeryPyroscope";

/** Implements the calls that a tab's webview makes to VS Code. */
export function editorHandlers(daemon: Daemon, tab: ProfileTab, firstInput: () => vscode.Uri) {
  return {
    jump: (target) => jumpToSource(daemon, tab, target, startWait()),
    async showLine(place) {
      await showLine(tab, place, startWait(), false);
    },
    isFocusBeside: () => vscode.window.tabGroups.activeTabGroup.viewColumn !== tab.viewColumn,
    async disassemble(frame) {
      await vscode.commands.executeCommand(SHOW_DISASSEMBLY, tab, frame);
    },
    pickBinary: () => pickBinary(tab.opened?.missingBinaries ?? []),
    async copy({ text }) {
      await vscode.env.clipboard.writeText(text);
    },
    ...exportHandlers(daemon, tab),
    saveView: ({ view }) => saveView(view),
    deleteView,
    async requery({ action }) {
      await vscode.commands.executeCommand(REQUERY, tab.inputs, action);
    },
    async run({ action }) {
      const commands = {
        compare: ["emberline.compare"],
        connect: ["emberline.connectPyroscope"],
        showLog: ["emberline.showLog"],
        openAsText: ["vscode.openWith", firstInput(), "default"],
        settings: ["workbench.action.openSettings", "@ext:emberline.emberline"],
      } as const;
      const [command, ...parameters] = commands[action];
      await vscode.commands.executeCommand(command, ...parameters);
    },
  } satisfies EditorHandlers;
}
