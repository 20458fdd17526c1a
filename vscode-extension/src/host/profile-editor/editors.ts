import * as vscode from "vscode";
import { titleOf } from "../../shared/inputs";
import type { Inputs } from "../../shared/messages";
import { type Services, WebviewTab } from "./webview-tab";

/** The default editor of the file names that can only be profiles. */
const PROFILE = "emberline.profile";
/** On offer for every other file. */
const ANY_FILE = "emberline.anyFile";
/** A comparison, a merge or a download: a tab with no file of its own. */
const COMBINED = "emberline.combined";

// Hidden tabs stay alive, so that switching back is instant and keeps the scroll positions.
const PANEL_OPTIONS = { retainContextWhenHidden: true };

export async function openFile(file: vscode.Uri, isDefault: boolean): Promise<void> {
  await vscode.commands.executeCommand("vscode.openWith", file, isDefault ? PROFILE : ANY_FILE, {
    preview: false,
  });
}

/**
 * Opens a tab that has no file of its own. By default it covers the active profile tab, and takes
 * the focus.
 */
export function openCombined(
  services: Services,
  inputs: Inputs,
  {
    viewColumn = services.tabs.active?.viewColumn ?? vscode.ViewColumn.Active,
    preserveFocus = false,
  } = {},
): WebviewTab {
  const place = { viewColumn, preserveFocus };
  const panel = vscode.window.createWebviewPanel(COMBINED, titleOf(inputs), place, PANEL_OPTIONS);
  return WebviewTab.show(services, panel, inputs);
}

export function registerEditors(services: Services): vscode.Disposable {
  const provider: vscode.CustomReadonlyEditorProvider = {
    openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
    resolveCustomEditor({ uri }, panel) {
      // The daemon reads the disk, which may not hold what a `git:` or other such URI names.
      const source = uri.scheme === "file" ? uri.fsPath : uri.toString();
      WebviewTab.show(services, panel, { sources: [source] });
    },
  };
  return vscode.Disposable.from(
    ...[PROFILE, ANY_FILE].map((type) =>
      vscode.window.registerCustomEditorProvider(type, provider, {
        webviewOptions: PANEL_OPTIONS,
        supportsMultipleEditorsPerDocument: true,
      }),
    ),
    vscode.window.registerWebviewPanelSerializer(COMBINED, {
      deserializeWebviewPanel(panel, state: { inputs?: Inputs } | undefined) {
        if (state?.inputs) WebviewTab.show(services, panel, state.inputs);
        else panel.dispose();
        return Promise.resolve();
      },
    }),
  );
}
