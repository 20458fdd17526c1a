// Shows the text that a file had when the profile was recorded, as a read-only document.
import * as vscode from "vscode";
import { toFailure } from "../../shared/failure";
import type { Daemon } from "../daemon/daemon";
import { RECORDED_SCHEME } from "../daemon/client";
import type { Tabs } from "../tabs/tabs";

/** Provides the documents whose URIs the daemon gives out. They get costs like any source file. */
export function activateRecordedTexts(daemon: Daemon, tabs: Tabs): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  const provider: vscode.TextDocumentContentProvider = {
    onDidChange: changed.event,
    async provideTextDocumentContent(uri) {
      // VS Code restores such a document at start-up, before its profile has been loaded.
      if (!tabs.all.some((tab) => tab.opened)) return "The profile of this text is not open.";
      try {
        return (await daemon.request("source/recordedText", { uri: uri.toString() })).text;
      } catch (error) {
        return `This text cannot be shown: ${toFailure(error).message}.`;
      }
    },
  };
  return vscode.Disposable.from(
    changed,
    vscode.workspace.registerTextDocumentContentProvider(RECORDED_SCHEME, provider),
    // A reload, or a revision that the user names, can give the same URI another text.
    daemon.onNotification("annotations/changed", () => {
      for (const { uri } of vscode.workspace.textDocuments) {
        if (uri.scheme === RECORDED_SCHEME) changed.fire(uri);
      }
    }),
  );
}
