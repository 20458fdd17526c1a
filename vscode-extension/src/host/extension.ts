// The entry point of the extension. It creates the shared objects and starts each feature.
import * as vscode from "vscode";
import { activateAgents } from "./agents/activate";
import { bundledDaemon } from "./daemon/bundled";
import { Daemon } from "./daemon/daemon";
import { activateDisassembly } from "./disassembly/disassembly";
import { openFromEnvironment, registerCommands } from "./open/commands";
import { registerEditors } from "./profile-editor/editors";
import { activatePyroscope } from "./pyroscope/activate";
import { configuredServer } from "./pyroscope/server";
import { activateRecording } from "./record/activate";
import { activateSource } from "./source/activate";
import { Tabs } from "./tabs/tabs";
import { activateWaits } from "./workbench/user-waits";

let daemon: Daemon | undefined;

export function activate(context: vscode.ExtensionContext): void {
  daemon = new Daemon(bundledDaemon(context.extensionPath), () =>
    configuredServer(context.secrets),
  );
  const tabs = new Tabs();
  const services = { extension: context.extensionUri, daemon, tabs };
  context.subscriptions.push(
    daemon,
    tabs,
    activateWaits(),
    registerEditors(services),
    registerCommands(services, context),
    activateSource(daemon, tabs, context.workspaceState),
    activateDisassembly(daemon, tabs),
    activateRecording(services, context),
    activatePyroscope(services, context.secrets),
    activateAgents(daemon, context),
  );
  openFromEnvironment().catch(daemon.report);
}

export async function deactivate(): Promise<void> {
  await daemon?.stop();
}
