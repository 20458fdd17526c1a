import * as vscode from "vscode";
import { plainText } from "../workbench/plain-text";
import { splitArguments } from "./arguments";
import { nameOfRun, type Run } from "./run";

/** One row of the list of "Profile…". */
export interface Choice extends vscode.QuickPickItem {
  /** Asks whatever else must be known. It gives undefined if the user cancels. */
  choose?: (memory: vscode.Memento) => Run | vscode.Task | undefined | Promise<Run | undefined>;
}

export function choice(
  icon: string,
  label: string,
  description: string,
  choose: Choice["choose"],
): Choice {
  const iconPath = new vscode.ThemeIcon(icon);
  return { label: plainText(label), description: plainText(description), iconPath, choose };
}

/** Asks for a program's arguments, and offers those that it was given last. `key` names it. */
export async function withArguments(
  run: Run,
  key: string,
  memory: vscode.Memento,
): Promise<Run | undefined> {
  const typed = await vscode.window.showInputBox({
    title: `Profile ${nameOfRun(run)}`,
    prompt: "The program's arguments, if it takes any",
    value: memory.get(`arguments ${key}`, ""),
  });
  if (typed === undefined) return undefined;
  await memory.update(`arguments ${key}`, typed || undefined);
  return { ...run, command: [...run.command, ...splitArguments(typed)] };
}
