import * as vscode from "vscode";
import { completeUrl, hasPassword } from "./typed-url";

interface Question {
  /** The answer is offered again the next time that this key is asked for, unless it has a password. */
  key: string;
  title: string;
  prompt: string;
  example: string;
}

/** Returns undefined if the user cancels. */
export async function askForUrl(
  memory: vscode.Memento,
  { key, title, prompt, example }: Question,
): Promise<string | undefined> {
  const value = memory.get(key, example);
  const typed = await vscode.window.showInputBox({ title, prompt, value, ignoreFocusOut: true });
  if (!typed?.trim()) return undefined;
  const url = completeUrl(typed);
  if (!hasPassword(url)) await memory.update(key, url);
  return url;
}
