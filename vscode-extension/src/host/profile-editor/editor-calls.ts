import * as vscode from "vscode";
import { setTimeout } from "node:timers/promises";
import type { Click } from "../../shared/messages";
import type { Daemon } from "../daemon/daemon";
import { SHOW_DISASSEMBLY } from "../disassembly/disassembly";
import { exportHandlers } from "../export/export";
import { jumpToSource } from "../source/jump";
import type { EditorHandlers } from "../tabs/session";
import type { ProfileTab } from "../tabs/tabs";
import { startWait } from "../workbench/user-waits";
import { pickBinary } from "./pick-binary";
import { deleteView, saveView } from "./settings";

/** How long to wait for a second click. The layout changes about 100 ms after this wait. */
const DOUBLE_CLICK_MS = 400;

/** The share of the tab that stays clickable after a split: half, less the graph's scroll bar. */
const KEPT_SHARE = 0.45;

/** Returns whether a new editor group would open under the pointer and receive a second click. */
function wouldTakeSecondClick({ x, y }: Click): boolean {
  const editor = vscode.workspace.getConfiguration("workbench.editor");
  const share = editor.get("openSideBySideDirection") === "down" ? y : x;
  return vscode.window.tabGroups.all.length === 1 && share > KEPT_SHARE;
}

/** Implements the calls that a tab's webview makes to VS Code. */
export function editorHandlers(daemon: Daemon, tab: ProfileTab, firstInput: () => vscode.Uri) {
  return {
    async jump({ click, ...target }, signal) {
      const wait = startWait();
      if (click && wouldTakeSecondClick(click)) {
        await setTimeout(DOUBLE_CLICK_MS, undefined, { signal });
      }
      return jumpToSource(daemon, tab, target, wait);
    },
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
    async run({ action }) {
      const commands = {
        compare: ["emberline.compare"],
        showLog: ["emberline.showLog"],
        openAsText: ["vscode.openWith", firstInput(), "default"],
        settings: ["workbench.action.openSettings", "@ext:emberline.emberline"],
      } as const;
      const [command, ...parameters] = commands[action];
      await vscode.commands.executeCommand(command, ...parameters);
    },
  } satisfies EditorHandlers;
}
