// The quick pick of "Profile…", which asks what to record.
import * as vscode from "vscode";
import { open } from "node:fs/promises";
import path from "node:path";
import { executableAt } from "../processes/find-program";
import { plainText } from "../workbench/plain-text";
import { scriptCompiledFrom } from "./compiled";
import type { Target } from "./profilers";
import { TASK_TYPE } from "./recorder";
import { goTarget, goTests, nameOf, profilerOf, splitArguments } from "./targets";

interface Item extends vscode.QuickPickItem {
  /** The "Browse…" item has no choice. */
  choice?: Target | vscode.Task;
  asksForArguments?: boolean;
}

const MAX_FILES = 5000;
const MAX_MAPS = 20;
const LANGUAGES: Partial<Record<Target["profiler"], string>> = {
  python: "Python",
  node: "Node.js",
  julia: "Julia",
};

const heading = (label: string): Item => ({ label, kind: vscode.QuickPickItemKind.Separator });

function item(icon: string, label: string, description: string, choice?: Item["choice"]): Item {
  const iconPath = new vscode.ThemeIcon(icon);
  return { label: plainText(label), description: plainText(description), iconPath, choice };
}

/** Makes the item for a script or an executable, which will run in its workspace folder. */
function fileItem(uri: vscode.Uri): Item {
  const program = uri.fsPath;
  const profiler = profilerOf(program) ?? "native";
  const cwd = vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath ?? path.dirname(program);
  const icon = profiler === "native" ? "file-binary" : "file-code";
  const kind = LANGUAGES[profiler] ?? "";
  const target = { profiler, program, cwd };
  return {
    ...item(icon, vscode.workspace.asRelativePath(uri), kind, target),
    asksForArguments: true,
  };
}

/** Lists the scripts that a TypeScript file was compiled or bundled into. */
async function compiledScripts(source: string): Promise<Item[]> {
  const maps = await vscode.workspace.findFiles(
    "**/*.{js,cjs,mjs}.map",
    "**/{.*,node_modules}/**",
    MAX_FILES,
  );
  const stem = (file: string) => path.basename(file).split(".")[0];
  // Source maps can be many and large, so read only a few, preferably those with the same name.
  const namesakes = maps.filter((map) => stem(map.fsPath) === stem(source));
  const likely = (namesakes.length ? namesakes : maps).slice(0, MAX_MAPS);
  const scripts = await Promise.all(likely.map((map) => scriptCompiledFrom(source, map.fsPath)));
  return scripts.flatMap((script) => (script ? fileItem(vscode.Uri.file(script)) : []));
}

/** Lists what can be recorded from an editor's file. The Go test at the cursor comes first. */
async function inEditor(editor: vscode.TextEditor | undefined): Promise<Item[]> {
  if (editor?.document.uri.scheme !== "file") return [];
  const { document, selection } = editor;
  if (profilerOf(document.fileName)) return [fileItem(document.uri)];
  if (/\.[cm]?tsx?$/.test(document.fileName)) return compiledScripts(document.fileName);
  const tests = goTests(document.fileName, document.getText());
  const current = tests.findLast(({ line }) => line <= selection.active.line);
  return [...new Set([...(current ? [current] : []), ...tests])].flatMap(({ name }) => [
    item("beaker", name, "CPU", goTarget(document.fileName, name, "go")),
    item("database", name, "memory", goTarget(document.fileName, name, "go-memory")),
  ]);
}

/** Returns whether a file is an ELF executable, as opposed to a script or a shared library. */
async function isProgram(file: string): Promise<boolean> {
  if (/\.(so|node)(\.|$)/.test(path.basename(file)) || !(await executableAt(file))) return false;
  const handle = await open(file);
  try {
    return (await handle.read(Buffer.alloc(4), 0, 4)).buffer.toString("latin1") === "\x7fELF";
  } finally {
    await handle.close();
  }
}

/** Lists the workspace's executables, newest first, since the user has usually just built one. */
async function executables(): Promise<Item[]> {
  const files = await vscode.workspace.findFiles(
    "**/*",
    "**/{.*/**,node_modules/**,venv/**,CMakeFiles/**,deps/**,incremental/**," +
      "*.{c,cc,cpp,h,hpp,rs,go,py,js,ts,json,md,txt,o,d,a}}",
    MAX_FILES,
  );
  const found: { uri: vscode.Uri; time: number }[] = [];
  for (const uri of files) {
    if (!(await isProgram(uri.fsPath).catch(() => false))) continue;
    found.push({ uri, time: (await vscode.workspace.fs.stat(uri)).mtime });
  }
  return found.sort((a, b) => b.time - a.time).map(({ uri }) => fileItem(uri));
}

async function allItems(last: Target | undefined): Promise<Item[]> {
  const [current, tasks, programs] = await Promise.all([
    inEditor(vscode.window.activeTextEditor),
    vscode.tasks.fetchTasks({ type: TASK_TYPE }),
    executables(),
  ]);
  const sections: [string, Item[]][] = [
    ["this file", current],
    ["last run", last ? [item("history", nameOf(last), last.args?.join(" ") ?? "", last)] : []],
    ["tasks", tasks.map((task) => item("tools", task.name, "", task))],
    ["executables", programs],
    ["", [{ ...item("folder-opened", "Browse…", "an executable or a script"), alwaysShow: true }]],
  ];
  return sections.flatMap(([title, items]) => (items.length ? [heading(title), ...items] : []));
}

async function withArguments(target: Target, memory: vscode.Memento) {
  const key = `arguments ${target.program}`;
  const typed = await vscode.window.showInputBox({
    title: `Profile ${nameOf(target)}`,
    prompt: "The program's arguments, if it takes any",
    value: memory.get(key, ""),
  });
  if (typed === undefined) return undefined;
  await memory.update(key, typed || undefined);
  return { ...target, args: splitArguments(typed) };
}

/** Asks what to profile, or only for the arguments if `file` is given. Returns undefined on cancel. */
export async function pickTarget(
  memory: vscode.Memento,
  last: Target | undefined,
  file?: vscode.Uri,
): Promise<Target | vscode.Task | undefined> {
  const picked = file
    ? fileItem(file)
    : await vscode.window.showQuickPick(allItems(last), {
        title: "Profile",
        placeHolder:
          "Choose what to run. An open Go test, Python, JS, TS or Julia file is listed too",
        matchOnDescription: true,
      });
  if (!picked) return undefined;
  const { choice, asksForArguments } = picked;
  if (!choice) {
    const [browsed] = (await vscode.window.showOpenDialog({ title: "Profile" })) ?? [];
    return browsed && pickTarget(memory, last, browsed);
  }
  return asksForArguments && "profiler" in choice ? withArguments(choice, memory) : choice;
}
