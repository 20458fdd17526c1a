// Turns a configuration of launch.json into the command that its debugger would start.
import { parse as parseEnvFile } from "dotenv";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { splitArguments } from "./arguments";
import type { Run } from "./run";

type Words = string | string[] | undefined;

/** The fields that the debuggers of the supported languages use to start a program. */
export interface LaunchConfiguration {
  name: string;
  type: string;
  request?: string;
  program?: string;
  args?: Words;
  cwd?: string;
  env?: Record<string, string | null>;
  environment?: { name: string; value: string }[];
  envFile?: string;
  preLaunchTask?: string;
  runtimeExecutable?: string;
  runtimeArgs?: Words;
  command?: string;
  python?: Words;
  pythonArgs?: Words;
  module?: string;
  mode?: string;
  buildFlags?: Words;
  cargo?: { args?: string[] };
  mainClass?: string;
  projectName?: string;
  projectPath?: string;
  classPaths?: string[];
  vmArgs?: Words;
  linux?: object;
  osx?: object;
  windows?: object;
}

const wordsOf = (value: Words) =>
  typeof value === "string" ? splitArguments(value) : (value ?? []);
const one = (value: string | undefined) => (value ? [value] : []);

type Start = Pick<Run, "command" | "profiler">;

function node({ runtimeExecutable, runtimeArgs, program, args }: LaunchConfiguration): Start {
  // These would make the program wait for a debugger.
  const options = wordsOf(runtimeArgs).filter((word) => !word.startsWith("--inspect"));
  const command = [runtimeExecutable ?? "node", ...options, ...one(program), ...wordsOf(args)];
  return { command, profiler: "node" };
}

function python(launch: LaunchConfiguration): Start {
  const target = launch.module ? ["-m", launch.module] : one(launch.program);
  const interpreter = [launch.python ?? []].flat();
  const command = [...interpreter, ...wordsOf(launch.pythonArgs), ...target];
  return { command: [...command, ...wordsOf(launch.args)], profiler: "python" };
}

function go({ mode, program = ".", buildFlags, args }: LaunchConfiguration): Start {
  if (mode === "exec") return { command: [program, ...wordsOf(args)] };
  const isTest = mode === "test" || program.endsWith("_test.go");
  const target = isTest && program.endsWith(".go") ? path.dirname(program) : program;
  return {
    command: ["go", isTest ? "test" : "run", ...wordsOf(buildFlags), target, ...wordsOf(args)],
  };
}

function native({ cargo, program, args }: LaunchConfiguration): Start {
  if (!cargo?.args) return { command: [...one(program), ...wordsOf(args)] };
  const words = cargo.args
    .filter((word) => word !== "--no-run")
    .map((word, index) => (index === 0 && word === "build" ? "run" : word));
  return { command: ["cargo", ...words, "--", ...wordsOf(args)] };
}

function java({ vmArgs, classPaths = [], mainClass, args }: LaunchConfiguration): Start {
  const classes = classPaths.length ? ["-cp", classPaths.join(path.delimiter)] : [];
  // Of `module/Class`, the class runs on the class path too.
  const main = mainClass?.replace(/^[\w.]+\/(?=[\w.]+$)(?!.*\.java$)/, "");
  return { command: ["java", ...wordsOf(vmArgs), ...classes, ...one(main), ...wordsOf(args)] };
}

const BY_TYPE = new Map<string, (launch: LaunchConfiguration) => Start>([
  ["node", node],
  ["pwa-node", node],
  ["node-terminal", ({ command }) => ({ command: wordsOf(command), profiler: "node" })],
  ["python", python],
  ["debugpy", python],
  ["go", go],
  ["cppdbg", native],
  ["cppvsdbg", native],
  ["lldb", native],
  ["lldb-dap", native],
  ["java", java],
  ["coreclr", (launch) => ({ ...native(launch), profiler: "dotnet" })],
  ["dotnet", ({ projectPath }) => ({ command: one(projectPath), profiler: "dotnet" })],
  ["julia", (launch) => ({ ...native(launch), profiler: "julia" })],
]);

function environmentOf(launch: LaunchConfiguration, root: string): Record<string, string> {
  const file = path.resolve(root, launch.envFile?.replace("${workspaceFolder}", root) ?? "");
  const pairs = [
    ...Object.entries(launch.envFile && existsSync(file) ? parseEnvFile(readFileSync(file)) : {}),
    ...(launch.environment ?? []).map(({ name, value }) => [name, value] as const),
    ...Object.entries(launch.env ?? {}),
  ];
  return Object.fromEntries(pairs.map(([name, value]) => [name, value ?? ""]));
}

/** Returns nothing for a configuration that attaches, or whose debugger is not known. */
export function runOfLaunch(
  given: LaunchConfiguration,
  root: string,
  system = process.platform,
): Run | undefined {
  const forSystem =
    system === "win32" ? given.windows : system === "darwin" ? given.osx : given.linux;
  const launch = { ...given, ...forSystem };
  const start = launch.request === "attach" ? undefined : BY_TYPE.get(launch.type)?.(launch);
  if (!start?.command.length) return undefined;
  const { name, cwd = root, preLaunchTask } = launch;
  return {
    ...start,
    cwd,
    folder: root,
    env: environmentOf(launch, root),
    name,
    build: one(preLaunchTask),
  };
}
