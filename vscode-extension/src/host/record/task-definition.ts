// The tasks of type `emberline` in tasks.json.
import { existsSync } from "node:fs";
import path from "node:path";
import { contributes } from "../../../package.json";
import type { Measure, Run } from "./run";

export const TASK_TYPE = "emberline";
const PROFILERS = contributes.taskDefinitions.flatMap(({ properties }) => properties.profiler.enum);
const MEASURES = contributes.taskDefinitions.flatMap(({ properties }) => properties.measure.enum);

/** The fields of such a task. */
export interface Target {
  profiler: string;
  measure?: Measure;
  /** A program or a script, or for Go's profilers a package. */
  program: string;
  args?: string[];
  cwd?: string;
  env?: Record<string, string>;
  name?: string;
}

/** Validates a task and throws a message for the user. VS Code runs tasks that break the schema. */
export function checkedTarget(definition: Record<string, unknown>): Target {
  const { profiler, measure, program, args = [], cwd = "", env = {}, name = "" } = definition;
  const isText = (value: unknown) => typeof value === "string";
  const problems = [
    [PROFILERS.includes(profiler as string), `"profiler" must be one of ${PROFILERS.join(", ")}`],
    [
      measure === undefined || MEASURES.includes(measure as string),
      `"measure" must be one of ${MEASURES.join(", ")}`,
    ],
    [isText(program) && program !== "", `"program" must name what to run`],
    [Array.isArray(args) && args.every(isText), `"args" must be a list of strings`],
    [isText(cwd) && isText(name), `"cwd" and "name" must be strings`],
    [env instanceof Object && Object.values(env).every(isText), `"env" must hold strings`],
  ] as const;
  const problem = problems.find(([isFine]) => !isFine)?.[1];
  if (problem) throw new Error(`Correct the task in tasks.json: ${problem}.`);
  return { profiler, measure, program, args, cwd, env, name } as Target;
}

/** `root` is the workspace's folder. */
export function runOfTarget(target: Target, root: string): Run {
  const { profiler, measure, program, args = [], cwd = "", env, name } = target;
  const folder = path.resolve(root, cwd.replace("${workspaceFolder}", root));
  const words = [program, ...args];
  if (/^go(-|$)/.test(profiler)) {
    const ownName = name || path.basename(path.resolve(folder, program));
    return { command: ["go", "test", ...words], cwd, env, profiler, measure, name: ownName };
  }
  // A task's program is looked for in its folder first, so `test` is not /usr/bin/test.
  if (path.basename(program) === program && existsSync(path.join(folder, program))) {
    words[0] = `.${path.sep}${program}`;
  }
  return { command: words, cwd, env, profiler, measure, name };
}
