// Has the daemon fetch what a profile lacks from debuginfod, while the tab already shows its graph.
import * as vscode from "vscode";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import type { Opened, WorkDone } from "../../protocol";
import type { Daemon } from "../daemon/daemon";
import { plainText } from "../workbench/plain-text";

/** Most profiles lack nothing that a server has, and a notification should not flash by for them. */
const QUIET_MS = 700;

/** A server that is down would otherwise be reported with each profile. */
const reported = new Set<string>();

export async function fetchSymbols(
  daemon: Daemon,
  { profile, mappings }: Opened,
  closed: AbortSignal,
): Promise<void> {
  if (!mappings.some(({ buildId }) => buildId)) return;
  const user = new AbortController();
  const stop = () => user.abort();
  closed.addEventListener("abort", stop);
  let latest: string | undefined;
  let shown: vscode.Progress<{ message?: string }> | undefined;
  const progressed = new EventTarget();
  const isBusy = Promise.all([once(progressed, "message"), setTimeout(QUIET_MS)]).then(
    () => undefined,
  );
  const onProgress = ({ message, percentage }: WorkDone) => {
    if (!message) return;
    progressed.dispatchEvent(new Event("message"));
    latest = plainText(percentage ? `${message} (${percentage}%)` : message);
    shown?.report({ message: latest });
  };
  const fetching = daemon.withProgress(onProgress, (workDoneToken) =>
    daemon.request("symbols/fetch", { profile, workDoneToken }, user.signal),
  );
  if (!(await Promise.race([fetching, isBusy]))) {
    const options = {
      location: vscode.ProgressLocation.Notification,
      title: "debuginfod",
      cancellable: true,
    };
    await vscode.window.withProgress(options, (progress, cancel) => {
      shown = progress;
      progress.report({ message: latest });
      cancel.onCancellationRequested(stop);
      return fetching;
    });
  }
  for (const warning of (await fetching).warnings) {
    if (!reported.has(warning)) void vscode.window.showWarningMessage(plainText(warning));
    reported.add(warning);
  }
}
