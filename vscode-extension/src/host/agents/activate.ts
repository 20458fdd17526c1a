import * as vscode from "vscode";
import { existsSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import path from "node:path";
import type { PathMapping } from "../../protocol";
import { toFailure } from "../../shared/failure";
import { bundledDaemon } from "../daemon/bundled";
import type { Daemon } from "../daemon/daemon";
import { withNativeOptions } from "../daemon/native-options";
import { replaceFile } from "../export/replace-file";
import { configuration, onDidChangeSettings, userSetting } from "../workbench/configuration";
import { plainText } from "../workbench/plain-text";
import { type Agent, AGENTS } from "./agent-files";
import { lastingPath, refreshCopy } from "./lasting-copy";
import { type McpApi, registerMcpProvider, type ServerLaunch } from "./mcp-provider";

/** The server finds sources and binaries as the editor does. */
function serverArguments(): string[] {
  const { binaries = [], tools = [], runTools } = withNativeOptions({ sources: [] });
  const lists = {
    workspace: (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath),
    "source-path": configuration().get<string[]>("sourcePath", []),
    "trim-path": configuration().get<string[]>("trimPath", []),
    "path-mapping": configuration()
      .get<PathMapping[]>("pathMappings", [])
      .map(({ from, to }) => `${from}=${to}`),
    binaries,
    tools,
  };
  return [
    "mcp",
    ...Object.entries(lists).flatMap(([name, all]) => all.map((value) => `--${name}=${value}`)),
    ...(runTools ? [] : ["--run-tools=false"]),
  ];
}

/** A mistake in Pyroscope's settings must not keep the tools from reading files. */
async function pyroscopeVariables(daemon: Daemon): Promise<Record<string, string>> {
  const server = await daemon.pyroscopeServer().catch(daemon.report);
  if (!server?.url) return {};
  const { url, tenant = "", user = "", password = "", token = "" } = server;
  return {
    PYROSCOPE_URL: url,
    PYROSCOPE_TENANT_ID: tenant,
    PYROSCOPE_USERNAME: user,
    PYROSCOPE_PASSWORD: password,
    PYROSCOPE_TOKEN: token,
  };
}

async function writeSetUp(agent: Agent, folder: string, server: ServerLaunch): Promise<void> {
  const file = path.join(folder, agent.file);
  try {
    // The decoder drops a byte-order mark.
    const text = existsSync(file) ? new TextDecoder().decode(await readFile(file)) : "";
    const edited = agent.withServer(text, server);
    await mkdir(path.dirname(file), { recursive: true });
    await replaceFile(file, Buffer.from(edited));
  } catch (error) {
    throw new Error(`${agent.file} was not changed. ${toFailure(error).message}`);
  }
  await vscode.window.showTextDocument(vscode.Uri.file(file));
  void vscode.window.showInformationMessage(
    `${agent.label} has Emberline's tools from its next start. ${agent.file} now holds paths of this machine.`,
  );
}

async function setUpAgent(lastingProgram: () => Promise<string>): Promise<void> {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  if (!folder) throw new Error("Open the project's folder first.");
  const choice = await vscode.window.showQuickPick<vscode.QuickPickItem & { agent?: Agent }>(
    [
      ...AGENTS.map((agent) => ({ label: agent.label, description: agent.file, agent })),
      { label: "Another agent", description: "copies the set-up to the clipboard" },
    ],
    { title: "Set Up a Coding Agent", placeHolder: "The agent that is to read profiles" },
  );
  if (!choice) return;
  const server = { command: await lastingProgram(), args: serverArguments() };
  if (choice.agent) return writeSetUp(choice.agent, folder, server);
  await vscode.env.clipboard.writeText(
    JSON.stringify({ mcpServers: { emberline: server } }, null, 2),
  );
  void vscode.window.showInformationMessage("Copied. Paste it into the agent's MCP settings.");
}

/** Offers `emberline mcp` to VS Code's chat, and registers the command that sets up other agents. */
export function activateAgents(
  daemon: Daemon,
  context: vscode.ExtensionContext,
): vscode.Disposable {
  const bundled = bundledDaemon(context.extensionPath);
  const copy = bundled && lastingPath(context.globalStorageUri.fsPath, bundled);
  if (bundled && copy && existsSync(copy)) refreshCopy(bundled, copy).catch(daemon.report);
  async function lastingProgram(): Promise<string> {
    const program = daemon.program();
    if (program !== bundled || !copy) return program;
    await refreshCopy(program, copy);
    return copy;
  }

  const changed = new vscode.EventEmitter<void>();
  const { version } = context.extension.packageJSON as { version: string };
  const launch = () => {
    const command = userSetting<string>("daemon.path") || bundled;
    return command ? { command, args: serverArguments() } : undefined;
  };
  const provider = registerMcpProvider(vscode as McpApi, version, launch, changed.event, () =>
    pyroscopeVariables(daemon),
  );
  return vscode.Disposable.from(
    ...(provider ? [provider] : []),
    changed,
    onDidChangeSettings(() => changed.fire()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
    vscode.commands.registerCommand("emberline.setUpAgent", () =>
      setUpAgent(lastingProgram).catch((error: unknown) => {
        void vscode.window.showErrorMessage(plainText(toFailure(error).message));
      }),
    ),
  );
}
