// The quick pick of "Profile…", which asks what to record.
import * as vscode from "vscode";
import os from "node:os";
import type { Daemon } from "../daemon/daemon";
import { splitArguments } from "./arguments";
import { type Choice, choice } from "./choice";
import { editorChoices, executableChoices, fileChoice } from "./file-choices";
import { processChoices } from "./process-choices";
import { cargoChoices, dotnetChoices, launchChoices, npmChoices } from "./project-choices";
import { type Measure, nameOfRun, type Run } from "./run";
import { TASK_TYPE } from "./task-definition";

const TYPED_COMMAND = "typedCommand";

const TITLES = { cpu: "Profile", waiting: "Profile Waiting", memory: "Profile Memory" };

/** These rows open the list again, for another measure. */
const MEASURES: (Choice & { measure: Measure })[] = [
  {
    ...choice("watch", "Waiting…", "wall time, locks and I/O, instead of CPU time", undefined),
    measure: "waiting",
  },
  {
    ...choice("database", "Memory…", "what is allocated, held and leaked", undefined),
    measure: "memory",
  },
];

async function typeCommand(memory: vscode.Memento): Promise<Run | undefined> {
  const typed = await vscode.window.showInputBox({
    title: "Profile a Command",
    prompt: "It runs in the workspace's folder, and no shell reads it",
    placeHolder: "mvn test",
    value: memory.get(TYPED_COMMAND, ""),
  });
  if (!typed?.trim()) return undefined;
  await memory.update(TYPED_COMMAND, typed);
  const cwd = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? os.homedir();
  return { command: splitArguments(typed), cwd };
}

async function browse(memory: vscode.Memento): Promise<Run | undefined> {
  const [file] = (await vscode.window.showOpenDialog({ title: "Profile" })) ?? [];
  return file && (fileChoice(file).choose?.(memory) as Promise<Run | undefined>);
}

async function taskChoices(): Promise<Choice[]> {
  const tasks = await vscode.tasks.fetchTasks({ type: TASK_TYPE });
  return tasks.map((task) => choice("tools", task.name, "", () => task));
}

async function allChoices(
  daemon: Daemon,
  last: Run | undefined,
  measure?: Measure,
): Promise<Choice[]> {
  const again = last && choice("history", nameOfRun(last), last.command.join(" "), () => last);
  const anything = [
    choice("terminal", "Type a Command…", "", typeCommand),
    choice("folder-opened", "Browse…", "an executable or a script", browse),
  ];
  const sections: Record<string, () => Choice[] | Promise<Choice[]>> = {
    "this file": () => editorChoices(vscode.window.activeTextEditor, measure),
    "last run": () => (again ? [again] : []),
    "launch configurations": launchChoices,
    // A task says for itself what it measures.
    tasks: measure ? () => [] : taskChoices,
    "npm scripts": npmChoices,
    "Cargo targets": cargoChoices,
    ".NET projects": dotnetChoices,
    executables: executableChoices,
    "running processes": () => processChoices(daemon),
    "measure instead": () => (measure ? [] : MEASURES),
    "": () => anything.map((row) => ({ ...row, alwaysShow: true })),
  };
  const lists = Object.entries(sections).map(async ([label, find]) => {
    try {
      const rows = await find();
      return rows.length ? [{ label, kind: vscode.QuickPickItemKind.Separator }, ...rows] : [];
    } catch (error) {
      // A damaged launch.json must not hide the other sections.
      daemon.report(error);
      return [];
    }
  });
  return (await Promise.all(lists)).flat();
}

/** Asks what to profile, or only for the arguments if `file` is given. Returns undefined on cancel. */
export async function pickRun(
  daemon: Daemon,
  memory: vscode.Memento,
  last: Run | undefined,
  { file, measure }: { file?: vscode.Uri; measure?: Measure } = {},
): Promise<Run | vscode.Task | undefined> {
  const picked = file
    ? fileChoice(file)
    : await vscode.window.showQuickPick(allChoices(daemon, last, measure), {
        title: TITLES[measure ?? "cpu"],
        placeHolder: "Choose what to run. The tests of an open file are listed too",
        matchOnDescription: true,
      });
  const other = MEASURES.find((row) => row === picked);
  if (other) return pickRun(daemon, memory, last, { measure: other.measure });
  const run = await picked?.choose?.(memory);
  return measure && run && !(run instanceof vscode.Task) ? { ...run, measure } : run;
}
