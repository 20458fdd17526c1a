// The rows of "Profile…" that attach to a running process.
import * as vscode from "vscode";
import os from "node:os";
import path from "node:path";
import type { RunningProcess } from "../../protocol";
import type { Daemon } from "../daemon/daemon";
import { type Choice, choice } from "./choice";
import type { Run } from "./run";

const MAX_LIKELY = 20;

async function attachTo({ pid, program }: RunningProcess): Promise<Run | undefined> {
  const name = path.basename(program);
  const typed = await vscode.window.showInputBox({
    title: `Profile ${name} (${pid})`,
    prompt: "How many seconds to record. Leave it empty to record until Ctrl+C",
    value: "10",
    validateInput: (text) => (!text || Number(text) > 0 ? undefined : "Give a number above 0."),
  });
  if (typed === undefined) return undefined;
  const cwd = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? os.homedir();
  return { command: [], cwd, pid, seconds: Number(typed), name: `${name} ${pid}` };
}

function processChoice(running: RunningProcess) {
  const { pid, program, command } = running;
  const label = `${path.basename(program)} (${pid})`;
  return {
    ...choice("pulse", label, command.slice(1).join(" ") || program, () => attachTo(running)),
    running,
  };
}

/** Lists the processes that are likely to be the user's own programs, and a row for all others. */
export async function processChoices(daemon: Daemon): Promise<Choice[]> {
  await daemon.ensureStarted();
  const { processes } = await daemon.request("record/processes", null);
  // The newest usually has the highest id.
  const all = processes.sort((a, b) => b.pid - a.pid).map(processChoice);
  const likely = all.filter(
    ({ running: { runtime, program } }) =>
      runtime !== "native" || vscode.workspace.getWorkspaceFolder(vscode.Uri.file(program)),
  );
  const pickAny = async () => {
    const options = { title: "Profile a Running Process", matchOnDescription: true };
    const picked = await vscode.window.showQuickPick(all, options);
    return picked && attachTo(picked.running);
  };
  return [...likely.slice(0, MAX_LIKELY), choice("plug", "Attach to a Process…", "", pickAny)];
}
