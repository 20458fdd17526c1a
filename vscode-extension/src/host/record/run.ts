// Describes what to record, and turns that into the arguments of `emberline record`.
import path from "node:path";

export type Measure = "cpu" | "waiting" | "memory";

/** Its strings may hold VS Code's variables, such as `${file}`, which are filled in when it runs. */
export interface Run {
  /** It is empty if the process `pid` is to be attached to. */
  command: string[];
  /** The folder to run in. A relative one starts from the workspace's folder. */
  cwd: string;
  /** The workspace folder that it belongs to, if `cwd` does not show that. */
  folder?: string;
  env?: Record<string, string>;
  /** Without these, the daemon works them out from the command. */
  profiler?: string;
  name?: string;
  /** The default is CPU time, or whatever `profiler` records. */
  measure?: Measure;
  /** The labels of the tasks that build the program, which are run first. */
  build?: string[];
  pid?: number;
  /** How long to stay attached. Without it, that is until Ctrl+C. */
  seconds?: number;
}

export function nameOfRun({ name, command }: Run): string {
  return (
    name || command.map((word) => (path.isAbsolute(word) ? path.basename(word) : word)).join(" ")
  );
}

export function recordArguments(
  { command, profiler, measure, name, pid, seconds }: Run,
  places: { recordings: string; result: string; tools: string[] },
  runs = 1,
): string[] {
  const { recordings, result, tools } = places;
  // A process that is watched until Ctrl+C has only that one run.
  const repeat = runs > 1 && !(pid && !seconds) ? runs : undefined;
  const options = Object.entries({
    profiler,
    measure,
    name,
    pid,
    seconds,
    repeat,
    recordings,
    result,
  });
  return [
    "record",
    ...options.flatMap(([option, value]) => (value ? [`--${option}=${value}`] : [])),
    `--end-with=${process.pid}`,
    ...tools.map((folder) => `--tools=${folder}`),
    "--",
    ...command,
  ];
}
