// The rows of "Profile…" that a project defines: launch configurations, npm scripts, Cargo targets
// and .NET projects.
import * as vscode from "vscode";
import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import { toolPath } from "../daemon/native-options";
import { findProgram } from "../processes/find-program";
import { type Choice, choice, withArguments } from "./choice";
import { dotnetCommand } from "./dotnet-project";
import { type LaunchConfiguration, runOfLaunch } from "./launch";
import { packageManagerOf, readPackage } from "./project";

const MAX_MANIFESTS = 200;
const CARGO_MS = 10_000;

/** The folders that hold a file called `name`, the outermost first. */
async function foldersWith(name: string): Promise<string[]> {
  const skipped = "**/{.*,node_modules,target,vendor}/**";
  const files = await vscode.workspace.findFiles(`**/${name}`, skipped, MAX_MANIFESTS);
  return files.map(({ fsPath }) => path.dirname(fsPath)).sort((a, b) => a.length - b.length);
}

/** Only Java's own extension knows a project's class path. */
async function withClassPath(launch: LaunchConfiguration): Promise<LaunchConfiguration> {
  const { type, mainClass = "", projectName, classPaths = ["$Auto"] } = launch;
  const isAutomatic = (entry: string) => /^\$(Auto|Runtime|Test)$/.test(entry);
  if (type !== "java" || !classPaths.some(isAutomatic)) return launch;
  if (
    !vscode.extensions.getExtension("vscjava.vscode-java-debug") ||
    !/^[\w.$/]+$/.test(mainClass)
  ) {
    if (/\.java$|^\$\{file\}$/.test(mainClass)) return { ...launch, classPaths: [] };
    throw new Error(
      `To profile “${launch.name}”, give it "classPaths", or install Debugger for Java.`,
    );
  }
  const resolved = await vscode.commands.executeCommand<string[][]>(
    "java.execute.workspaceCommand",
    "vscode.java.resolveClasspath",
    mainClass,
    projectName,
  );
  return {
    ...launch,
    classPaths: classPaths.flatMap((at) => (isAutomatic(at) ? resolved.flat() : at)),
  };
}

export function launchChoices(): Choice[] {
  const folders = vscode.workspace.workspaceFolders ?? [];
  return folders.flatMap((folder) => {
    const root = folder.uri.fsPath;
    const where = folders.length > 1 ? folder.name : "";
    return vscode.workspace
      .getConfiguration("launch", folder)
      .get<LaunchConfiguration[]>("configurations", [])
      .filter((launch) => runOfLaunch(launch, root))
      .map((launch) =>
        choice("debug-alt", launch.name, where, async () =>
          runOfLaunch(await withClassPath(launch), root),
        ),
      );
  });
}

export async function npmChoices(): Promise<Choice[]> {
  return (await foldersWith("package.json")).map(readPackage).flatMap((one) => {
    const manager = packageManagerOf(one);
    const where = path.dirname(
      vscode.workspace.asRelativePath(path.join(one.folder, "package.json")),
    );
    return Object.entries(one.scripts).map(([script, line]) => {
      const command = [manager, "run", script];
      const name = `${manager} ${script === "test" ? script : `run ${script}`}`;
      const description = where === "." ? line : `${where} · ${line}`;
      return choice("terminal", name, description, () => ({ command, cwd: one.folder, name }));
    });
  });
}

interface CargoPackage {
  name: string;
  manifest_path: string;
  targets: { name: string; kind: string[]; test: boolean; "required-features"?: string[] }[];
}

async function cargoPackages(cwd: string): Promise<CargoPackage[]> {
  const cargo = await findProgram("cargo", [...toolPath(), process.env.PATH].join(path.delimiter));
  if (!cargo) return [];
  const args = ["metadata", "--no-deps", "--offline", "--format-version=1"];
  const options = { cwd, timeout: CARGO_MS, maxBuffer: Infinity };
  const { stdout } = await promisify(execFile)(cargo, args, options);
  return (JSON.parse(stdout) as { packages: CargoPackage[] }).packages;
}

function targetChoices({ name: crate, manifest_path, targets }: CargoPackage): Choice[] {
  const cwd = path.dirname(manifest_path);
  return targets.flatMap(({ name, kind: [kind = ""], test, "required-features": needed = [] }) => {
    const isLibrary = /lib|proc-macro/.test(kind);
    const verb = { bin: "run", example: "run", test: "test", bench: "bench" }[kind];
    if (!verb && !(isLibrary && test)) return [];
    const words = ["cargo", verb ?? "test", ...(isLibrary ? ["--lib"] : [`--${kind}`, name])];
    const features = needed.length ? [`--features=${needed.join()}`] : [];
    const command = [...words, ...(verb === "bench" ? [] : ["--release"]), ...features, "--"];
    const run = { command, cwd, name };
    return choice("package", words.join(" "), crate, (memory) =>
      verb === "run" ? withArguments(run, `${cwd} ${name}`, memory) : run,
    );
  });
}

export async function cargoChoices(): Promise<Choice[]> {
  const folders = await foldersWith("Cargo.toml");
  // The outermost manifest lists the packages of its whole workspace.
  const tops = folders.filter((inner) => !folders.some((top) => inner.startsWith(top + path.sep)));
  const packages = await Promise.all(tops.map((top) => cargoPackages(top).catch(() => [])));
  return packages.flat().flatMap(targetChoices);
}

export async function dotnetChoices(): Promise<Choice[]> {
  const skipped = "**/{.*,node_modules,bin,obj}/**";
  const files = await vscode.workspace.findFiles("**/*.{cs,fs,vb}proj", skipped, MAX_MANIFESTS);
  const rows = files.sort().map(async (uri) => {
    const file = uri.fsPath;
    const command = dotnetCommand(file, await readFile(file, "utf8"));
    if (!command) return [];
    const { dir: cwd, name } = path.parse(file);
    const run = { command, cwd, name };
    const label = `dotnet ${command[1]} ${name}`;
    return choice("package", label, vscode.workspace.asRelativePath(uri), (memory) =>
      command[1] === "run" ? withArguments(run, file, memory) : run,
    );
  });
  return (await Promise.all(rows)).flat();
}
