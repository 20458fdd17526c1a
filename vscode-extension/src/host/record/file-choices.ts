// The rows of "Profile…" that are files: the one in the editor, and the workspace's executables.
import * as vscode from "vscode";
import { open } from "node:fs/promises";
import path from "node:path";
import type { Measure, Run } from "./run";
import { executableAt } from "../processes/find-program";
import { type Choice, choice, withArguments } from "./choice";
import { scriptCompiledFrom } from "./compiled";
import { testsIn } from "./tests";

const MAX_FILES = 5000;
const MAX_MAPS = 20;
const SCRIPTS: [ending: RegExp, profiler: string, language: string][] = [
  [/\.py$/, "python", "Python"],
  [/\.[cm]?[jt]s$/, "node", "Node.js"],
  [/\.jl$/, "julia", "Julia"],
  [/\.(cs|fs|vb)proj$/, "dotnet", ".NET"],
  [/\.(java|jar)$/, "java", "Java"],
];
/** How the programs of Linux, Windows and macOS start. */
const MAGICS = ["7f454c46", "4d5a", "cffaedfe", "cafebabe"];

export function rootOf(uri: vscode.Uri): string {
  return vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath ?? path.dirname(uri.fsPath);
}

const scriptKindOf = (file: string) => SCRIPTS.find(([ending]) => ending.test(file));

/** A script or an executable, which will run in its workspace folder. */
export function fileChoice(uri: vscode.Uri): Choice {
  const file = uri.fsPath;
  const [, profiler, language = ""] = scriptKindOf(file) ?? [];
  const run = { command: [file], cwd: rootOf(uri), profiler, name: path.basename(file) };
  const icon = profiler ? "file-code" : "file-binary";
  const label = vscode.workspace.asRelativePath(uri);
  return choice(icon, label, language, (memory) => withArguments(run, file, memory));
}

/** Lists the scripts that a TypeScript file was compiled or bundled into. */
async function compiledScripts(source: string): Promise<Choice[]> {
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
  return scripts.flatMap((script) => (script ? fileChoice(vscode.Uri.file(script)) : []));
}

/** A test's runs in a list of one measure. Go has two profiles of waiting. */
function runsOf(measure: Measure, { CPU: run }: Record<string, Run>): Record<string, Run> {
  if (!run) return {};
  if (measure !== "waiting" || run.profiler !== "go") return { [measure]: run };
  return {
    "where it waits": run,
    "whose locks make others wait": { ...run, profiler: "go-mutex" },
  };
}

/** Lists what can be recorded from an editor's file. The test at the cursor comes first. */
export async function editorChoices(
  editor: vscode.TextEditor | undefined,
  measure?: Measure,
): Promise<Choice[]> {
  if (editor?.document.uri.scheme !== "file") return [];
  const { document, selection } = editor;
  const { uri, fileName } = document;
  const { cases, all } = testsIn(fileName, document.getText(), rootOf(uri));
  if (!cases.length) {
    const compiled = /\.[cm]?tsx?$/.test(fileName) ? await compiledScripts(fileName) : [];
    return [...(scriptKindOf(fileName) ? [fileChoice(uri)] : []), ...compiled];
  }
  const current = cases.findLast(({ line }) => line <= selection.active.line);
  const rows = [...new Set([...(current ? [current] : []), ...cases])].map(({ name, runs }) =>
    Object.entries(measure ? runsOf(measure, runs) : runs).map(([what, run]) =>
      choice(what === "memory" ? "database" : "beaker", name, what, () => run),
    ),
  );
  const whole = all ? [choice("beaker", path.basename(fileName), "all tests", () => all)] : [];
  return rows.toSpliced(current ? 1 : 0, 0, whole).flat();
}

/** Returns whether a file is an executable, as opposed to a script or a shared library. */
async function isProgram(file: string): Promise<boolean> {
  const isLibrary = /\.(so|dylib|dll|node|class)(\.|$)/.test(path.basename(file));
  if (isLibrary || (await executableAt(file)) === undefined) return false;
  const handle = await open(file);
  try {
    const start = (await handle.read(Buffer.alloc(4), 0, 4)).buffer.toString("hex");
    return MAGICS.some((magic) => start.startsWith(magic));
  } finally {
    await handle.close();
  }
}

/** Lists the workspace's executables, newest first, since the user has usually just built one. */
export async function executableChoices(): Promise<Choice[]> {
  const files = await vscode.workspace.findFiles(
    "**/*",
    "**/{.*/**,node_modules/**,venv/**,CMakeFiles/**,apphost*,deps/**,incremental/**,build-script-*," +
      "build_script_*,*.{c,cc,cpp,h,hpp,rs,go,py,js,ts,json,md,txt,o,d,a}}",
    MAX_FILES,
  );
  const found: { uri: vscode.Uri; time: number }[] = [];
  for (const uri of files) {
    if (!(await isProgram(uri.fsPath).catch(() => false))) continue;
    found.push({ uri, time: (await vscode.workspace.fs.stat(uri)).mtime });
  }
  return found.sort((a, b) => b.time - a.time).map(({ uri }) => fileChoice(uri));
}
