// Vitest's global setup: one code-server, with the packaged extension, on a copy of testdata/.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import type { TestProject } from "vitest/node";
import { findChromium, reportSkipped } from "../support/chromium";
import { write } from "../support/write";
import { KEYS } from "./keys";
import { CACHE, TESTDATA, TOOLS, VSIX } from "../support/paths";

export interface CodeServer {
  url: string;
  /** A copy of testdata/ that tests may change. */
  data: string;
  /** The user's settings.json, and the machine's. */
  settings: string;
  machineSettings: string;
  /** The HOME of the server and all that it starts. It holds the installed extension. */
  home: string;
}

declare module "vitest" {
  interface ProvidedContext {
    codeServer: CodeServer | undefined;
  }
}

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.tips.enabled": false,
  "chat.disableAIFeatures": true,
  "workbench.reduceMotion": "on",
  "editor.cursorBlinking": "solid",
  "editor.hover.delay": 100,
  "editor.stickyScroll.enabled": false,
  "breadcrumbs.enabled": false,
  "editor.minimap.enabled": false,
  "extensions.ignoreRecommendations": true,
  "explorer.autoReveal": false,
  "files.autoSave": "off",
  "files.hotExit": "off",
  "git.enabled": false,
  "security.workspace.trust.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  // A terminal that came back after a reload could take the focus from the next test.
  "terminal.integrated.enablePersistentSessions": false,
  "terminal.integrated.commandsToSkipShell": Object.keys(KEYS),
  "terminal.integrated.gpuAcceleration": "off",
  "terminal.integrated.hideOnStartup": "always",
  "update.mode": "none",
  "window.title": "${rootName}",
};

const FLAGS = [
  "--bind-addr=127.0.0.1:0",
  "--auth=none",
  "--disable-telemetry",
  "--disable-update-check",
  "--disable-proxy",
  "--ignore-last-opened",
  // If a page's last message is lost, its extension host and daemon wait this long for it to return.
  "--reconnection-grace-time=20",
  "--disable-getting-started-override",
];

/** Built-in extensions that start servers and scans of their own, which no test needs. */
const BUSY_EXTENSIONS =
  /language-features|^git|debug|auth|emmet|npm|grunt|gulp|jake|merge|copilot|chat/;

function quietExtensions(all: string, folder: string): string {
  mkdirSync(folder);
  for (const name of readdirSync(all)) {
    if (!BUSY_EXTENSIONS.test(name)) symlinkSync(path.join(all, name), path.join(folder, name));
  }
  return folder;
}

export default async function setup(project: TestProject) {
  const prefix = process.env.EMBERLINE_CODE_SERVER || path.join(CACHE, "emberline/code-server");
  // The bin/code-server wrapper would take whichever node is on the path.
  const node = path.join(prefix, "bin/node");
  const entry = path.join(prefix, "share/code-server/out/node/entry.js");
  if (!existsSync(entry) || !findChromium()) {
    reportSkipped("the tests in real VS Code", existsSync(entry) ? "Chromium" : "code-server");
    return;
  }
  if (!existsSync(VSIX)) throw new Error(`${VSIX} is missing: run scripts/package first.`);

  const home = mkdtempSync(path.join(os.tmpdir(), "emberline-e2e-"));
  const data = path.join(home, "data");
  const settings = path.join(home, "user/User/settings.json");
  const machineSettings = path.join(home, "user/Machine/settings.json");
  cpSync(TESTDATA, data, { recursive: true });
  write(settings, JSON.stringify(SETTINGS));
  const bindings = Object.entries(KEYS).map(([command, key]) => ({ command, key }));
  write(path.join(settings, "../keybindings.json"), JSON.stringify(bindings));
  write(machineSettings, JSON.stringify({ "emberline.toolPath": TOOLS }));

  const dotnet = JSON.parse(
    readFileSync(`${TESTDATA}/record/dotnet-environment.json`, "utf8"),
  ) as object;
  const env = { ...dotnet, PATH: process.env.PATH, HOME: home, EXTENSIONS_GALLERY: "{}" };
  const args = [entry, `--user-data-dir=${home}/user`, `--extensions-dir=${home}/extensions`];
  execFileSync(node, [...args, "--install-extension", VSIX], { env });
  // The benchmark measures VS Code as it comes.
  if (project.name !== "bench") {
    const builtIn = path.join(prefix, "share/code-server/lib/vscode/extensions");
    args.push(`--builtin-extensions-dir=${quietExtensions(builtIn, `${home}/built-in`)}`);
  }
  const server = spawn(node, [...args, ...FLAGS], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = once(server, "exit");
  const url = await new Promise<string>((resolve, reject) => {
    createInterface({ input: server.stdout }).on("line", (line) => {
      const address = /listening on (http:\S+)/.exec(line)?.[1];
      if (address) resolve(address);
    });
    void exited.then(() => reject(new Error("code-server ended before it listened.")));
  });
  project.provide("codeServer", { url, data, settings, machineSettings, home });

  return async () => {
    if (server.pid && server.exitCode === null) process.kill(-server.pid, "SIGKILL");
    await exited;
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };
}
