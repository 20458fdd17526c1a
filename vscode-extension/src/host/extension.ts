import * as vscode from "vscode";
import { Daemon } from "./daemon";
import { Tabs } from "./tabs";

let daemon: Daemon | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const program = process.platform === "win32" ? "bin/emberline.exe" : "bin/emberline";
  daemon = new Daemon(context.asAbsolutePath(program), () => ({}));
  const tabs = new Tabs();
  context.subscriptions.push(daemon, tabs);
}

export async function deactivate(): Promise<void> {
  await daemon?.stop();
}
