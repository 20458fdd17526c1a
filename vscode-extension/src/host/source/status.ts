import * as vscode from "vscode";
import type { Daemon } from "../daemon/daemon";
import type { ProfileTab, Tabs } from "../tabs/tabs";
import { onDidChangeSettings } from "../workbench/configuration";
import { plainText } from "../workbench/plain-text";
import type { Annotations } from "./annotations";
import { describeFilters } from "./filter-summary";
import { isEnabled } from "./settings";

const MAX_NAME_LENGTH = 32;

/** Returns the name of the metric that a tab shows. */
export function metricOf(tab: ProfileTab): string {
  return tab.view.metric || (tab.opened?.defaultMetric ?? "");
}

/** Shortens a function's name. The end is kept, because that part identifies the function best. */
function shortened(name: string): string {
  const short = name.slice(name.lastIndexOf("/") + 1) || name;
  return short.length > MAX_NAME_LENGTH ? `…${short.slice(1 - MAX_NAME_LENGTH)}` : short;
}

/** Creates the status bar item that says whose costs the source files show, with any warnings. */
export function activateStatus(
  daemon: Daemon,
  tabs: Tabs,
  annotations: Annotations,
): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("costs", vscode.StatusBarAlignment.Left, -10);
  item.name = "Emberline Line Costs";
  item.command = "emberline.switchProfile";
  const reloadFailures = new Map<number, string>();

  function update(): void {
    const { tab } = annotations;
    void vscode.commands.executeCommand("setContext", "emberline.hasProfile", tab !== undefined);
    if (!tab?.opened) {
      item.hide();
      return;
    }
    const file = annotations.inSight?.file;
    const failure = reloadFailures.get(tab.opened.profile);
    const { name } = tab.context;
    const filters = describeFilters(tab.view);
    const parts = [tab.title, metricOf(tab)];
    if (name) parts.push(`in ${shortened(name)}`);
    if (filters.length > 0) parts.push("filtered");
    if (!isEnabled()) parts.push("hidden");
    const isInDoubt = Boolean(file?.warnings.length);
    if (file?.status && !isInDoubt) parts.push(file.status);
    const problem = failure
      ? "not reloaded"
      : isInDoubt
        ? plainText(file?.status || "see the note")
        : "";
    item.text = `$(flame) ${plainText(parts.join(" · "))}${problem && ` $(warning) ${problem}`}`;
    item.tooltip = [
      `Line costs: ${metricOf(tab)} in ${tab.title}`,
      name && `Only within ${name}`,
      filters.length > 0 && `Filters: ${filters.join("; ")}`,
      failure && `The profile could not be reloaded, so its previous revision is shown. ${failure}`,
      ...(file ? [...file.warnings, ...file.notes] : []),
      "Click to choose the profile, the metric or the version of the code.",
    ]
      .filter(Boolean)
      .join("\n");
    item.show();
  }

  return vscode.Disposable.from(
    item,
    tabs.onDidChange(update),
    annotations.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    onDidChangeSettings(update),
    daemon.onNotification("profile/reloadFailed", ({ profile, message }) => {
      reloadFailures.set(profile, message);
      update();
    }),
    daemon.onNotification("profile/changed", ({ profile }) => {
      reloadFailures.delete(profile);
      update();
    }),
    daemon.onDidCrash(() => {
      reloadFailures.clear();
      update();
    }),
  );
}
