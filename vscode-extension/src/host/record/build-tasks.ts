// Runs the tasks that build a program before it is profiled.
import * as vscode from "vscode";

const DEFAULT_BUILD = "${defaultBuildTask}";

interface ConfiguredTask {
  label?: string;
  dependsOn?: unknown;
}

/** The labels in `dependsOn` of a task in tasks.json. */
export function dependenciesOf(label: string, folder?: vscode.WorkspaceFolder): string[] {
  const tasks = vscode.workspace.getConfiguration("tasks", folder).get<ConfiguredTask[]>("tasks");
  const dependencies = tasks?.find((task) => task.label === label)?.dependsOn;
  return [dependencies].flat().filter((name) => typeof name === "string");
}

async function findTask(label: string, folder?: vscode.WorkspaceFolder): Promise<vscode.Task> {
  const named = (await vscode.tasks.fetchTasks()).filter(({ name, source, group }) =>
    label === DEFAULT_BUILD
      ? group?.id === vscode.TaskGroup.Build.id && group.isDefault
      : label === name || label === `${source}: ${name}`,
  );
  const task =
    named.find(({ scope }) => typeof scope === "object" && scope.index === folder?.index) ??
    named[0];
  if (!task) throw new Error(`Nothing was profiled, because there is no task “${label}”.`);
  return task;
}

/** Throws if the task fails, so that an old build is never taken for the new one. */
export async function runBuildTask(label: string, folder?: vscode.WorkspaceFolder): Promise<void> {
  const task = await findTask(label, folder);
  const isIt = ({ name, source }: vscode.Task) => name === task.name && source === task.source;
  // A watcher never ends. It has built the program already, or there is no telling when it will.
  if (task.isBackground) {
    if (vscode.tasks.taskExecutions.some((running) => isIt(running.task))) return;
    throw new Error(`Start the task “${label}” first, and profile once it has built the program.`);
  }
  const listeners: vscode.Disposable[] = [];
  // A task that only depends on others has no process, so their failures count as its own.
  const steps = dependenciesOf(task.name, folder);
  const succeeded = new Promise<boolean>((resolve) => {
    listeners.push(
      vscode.tasks.onDidEndTaskProcess(({ execution: { task: ended }, exitCode }) => {
        if (exitCode !== 0 && (isIt(ended) || steps.includes(ended.name))) resolve(false);
      }),
      vscode.tasks.onDidEndTask(({ execution }) => isIt(execution.task) && resolve(true)),
    );
  });
  try {
    await vscode.tasks.executeTask(task);
    if (!(await succeeded)) throw new Error(`Nothing was profiled, because “${label}” failed.`);
  } finally {
    vscode.Disposable.from(...listeners).dispose();
  }
}
