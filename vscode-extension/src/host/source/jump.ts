// Opens source lines beside a profile tab.
import * as vscode from "vscode";
import type { Opened } from "../../protocol";
import { toFailure } from "../../shared/failure";
import type { JumpResult, JumpTarget } from "../../shared/messages";
import type { Daemon } from "../daemon/daemon";
import type { ProfileTab } from "../tabs/tabs";
import { plainText } from "../workbench/plain-text";
import { startWait, type Wait } from "../workbench/user-waits";
import { locateFile } from "./locate";

/** Picks an editor group other than the tab's: one that shows the file, or else any text editor. */
function columnBeside(tab: ProfileTab, uri: vscode.Uri): vscode.ViewColumn {
  const beside = vscode.window.visibleTextEditors.filter(
    ({ viewColumn }) => viewColumn !== undefined && viewColumn !== tab.viewColumn,
  );
  const editor = beside.find(({ document }) => document.uri.fsPath === uri.fsPath) ?? beside[0];
  const { One, Two } = vscode.ViewColumn;
  return editor?.viewColumn ?? ((tab.viewColumn ?? One) === One ? Two : One);
}

/** Returns a cursor after a line's indentation. `line` counts from 1, and is clamped to the file. */
export function startOfCode(document: vscode.TextDocument, line: number): vscode.Selection {
  const text = document.lineAt(Math.min(Math.max(line, 1), document.lineCount) - 1);
  const start = new vscode.Position(text.lineNumber, text.firstNonWhitespaceCharacterIndex);
  return new vscode.Selection(start, start);
}

/**
 * Shows a line beside `tab`, unless the user has moved on during `wait` or the tab has closed its
 * profile. The editor takes the focus only if `wantsFocus` is set and the wait was short.
 */
export async function showLine(
  tab: ProfileTab,
  place: { uri: string; line: number },
  wait: Wait,
  wantsFocus: boolean,
): Promise<void> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(place.uri));
  if (wait.hasMovedOn() || !tab.shown) return;
  await vscode.window.showTextDocument(document, {
    viewColumn: columnBeside(tab, document.uri),
    preserveFocus: !(wantsFocus && wait.mayTakeFocus()),
    preview: true,
    selection: startOfCode(document, place.line),
  });
}

/** A refusal says which file to choose instead, which is too long for the details bar. */
function showRefusal(error: unknown): false {
  void vscode.window.showErrorMessage(plainText(toFailure(error).message));
  return false;
}

/**
 * Opens the hottest line of a box or a row beside `tab`, or returns why there is no such line.
 * `locatedIn` is the revision in which the user has just located the target's file.
 */
export async function jumpToSource(
  daemon: Daemon,
  tab: ProfileTab,
  target: JumpTarget,
  wait: Wait,
  locatedIn?: Opened,
): Promise<JumpResult> {
  const opened = tab.shown;
  if (!opened) return { reason: "The profile is not loaded." };
  const located = await daemon.request("source/locate", {
    profile: opened.profile,
    view: target.view,
    ...target.selection,
  });
  const { uri, line, reason, recorded, candidates, recordedUri, recordedLine } = located;
  // The daemon names no file while it reads the profile again for a source map.
  if (locatedIn && (recorded === undefined || tab.shown !== locatedIn)) {
    return { reason: recorded === undefined ? reason : undefined, isReadAgain: true };
  }
  if (recordedUri && recordedLine && !target.locate) {
    await showLine(tab, { uri: recordedUri, line: recordedLine }, wait, target.takeFocus);
    return { reason: "This code is gone, so it is shown as it was recorded.", canLocate: !uri };
  }
  if (uri) {
    await showLine(tab, { uri, line }, wait, target.takeFocus);
    return { reason };
  }
  if (target.locate && recorded) {
    const isLocated = await locateFile(daemon, { recorded, candidates }).catch(showRefusal);
    if (isLocated) {
      return jumpToSource(daemon, tab, { ...target, locate: false }, startWait(), opened);
    }
  }
  return { reason, canLocate: recorded !== undefined };
}
