// Registers the kinds of editor tab that show a profile, and opens them.
import * as vscode from "vscode";
import { titleOf } from "../../shared/inputs";
import type { Inputs } from "../../shared/messages";
import { type Services, WebviewTab } from "./webview-tab";

/** This editor is the default for file names that can only be profiles. */
const PROFILE = "emberline.profile";
/** This editor is offered under "Open With…" for every file. */
const ANY_FILE = "emberline.anyFile";
/** This kind of tab has no file of its own. It shows a comparison, a merge, a URL or a recording. */
const COMBINED = "emberline.combined";

// Hidden tabs stay alive, so that switching back is instant and keeps the scroll positions.
const PANEL_OPTIONS = { retainContextWhenHidden: true };

/** Opens a file as a profile. `isDefault` says whether Emberline is the default editor for its name. */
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
      // The path of a `git:` URI would name the wrong version on disk. The daemon is given any
      // such URI whole, so that it reports an error instead.
      const input = uri.scheme === "file" ? uri.fsPath : uri.toString();
      WebviewTab.show(services, panel, { sources: [input] });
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
