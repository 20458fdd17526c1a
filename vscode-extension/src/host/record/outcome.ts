// Shows what a recording gave: its profile and hottest line, or why there is none.
import * as vscode from "vscode";
import type { Recorded } from "../../protocol";
import { toFailure } from "../../shared/failure";
import { baseName } from "../../shared/format";
import { openCombined } from "../profile-editor/editors";
import type { Services } from "../profile-editor/webview-tab";
import { showLine } from "../source/jump";
import type { ProfileTab, Tabs } from "../tabs/tabs";
import { openMachineSetting } from "../workbench/configuration";
import { plainText } from "../workbench/plain-text";
import type { Wait } from "../workbench/user-waits";

const SHOWN_LINES = 3;

export function showError(error: unknown): void {
  void vscode.window.showErrorMessage(plainText(toFailure(error).message));
}

async function showWhyNot({ error = "", lacksTool, recording }: Recorded): Promise<void> {
  const output = recording?.lastOutput.split("\n").slice(-SHOWN_LINES).join(" ⏎ ");
  // A message may start with a tool's name, which keeps its own spelling.
  const sentence = error.replace(/^(the|there|this|to) /, (word) => `T${word.slice(1)}`);
  const message = plainText(output ? `${sentence} ${output}` : `${sentence}.`);
  const actions = lacksTool ? ["Name Its Folder…"] : [];
  if (await vscode.window.showErrorMessage(message, ...actions)) {
    await openMachineSetting("toolPath");
  }
}

/** Waits until the tab has its profile or is closed. */
function loaded(tabs: Tabs, tab: ProfileTab): Promise<void> {
  return new Promise((resolve) => {
    const listener = tabs.onDidChange(() => {
      if (!tab.opened && tabs.all.includes(tab)) return;
      listener.dispose();
      resolve();
    });
  });
}

/** Returns the baseline to compare with, or says why there is none. */
function baselineFor({ recording }: Recorded, baseline: string[]): string[] {
  if (recording?.failed) {
    const kept = baseline[0] ? ` The baseline is still ${baseName(baseline[0])}.` : "";
    void vscode.window.showWarningMessage(
      plainText(`The run failed, so it is shown alone, and is not compared.${kept}`),
    );
  } else if (baseline.length) {
    return baseline;
  } else {
    void vscode.window.showInformationMessage(
      "There is no earlier run that succeeded to compare with. This one is now the baseline.",
    );
  }
  return [];
}

/**
 * Opens the profile, and beside it the hottest line of the workspace's code. A run can end at any
 * moment, so neither takes the focus.
 */
export async function showRecording(
  services: Services,
  result: Recorded,
  wait: Wait,
  comparison?: { baseline: string[] },
): Promise<void> {
  if (!result.file) return showWhyNot(result);
  const { daemon, tabs } = services;
  const base = comparison ? baselineFor(result, comparison.baseline) : [];
  const inputs = base.length
    ? { sources: result.runs, base, asRuns: true }
    : { sources: [result.file] };
  const code = vscode.window.activeTextEditor?.viewColumn;
  const beside = code === vscode.ViewColumn.Two ? vscode.ViewColumn.One : vscode.ViewColumn.Two;
  const viewColumn = code ? beside : undefined;
  const tab = openCombined(services, inputs, { viewColumn, preserveFocus: true });
  tabs.setActive(tab);
  await loaded(tabs, tab);
  if (tabs.active !== tab) return;
  const { lines } = await daemon.request("annotations/hotLines", {});
  const hottest = lines.find(({ uri }) =>
    vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(uri)),
  );
  if (hottest && tabs.active === tab) await showLine(tab, hottest, wait, false);
}
