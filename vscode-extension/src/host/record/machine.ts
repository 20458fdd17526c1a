// Finds out which profilers are installed and permitted on this machine.
import { execFile } from "node:child_process";
import { rm } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import { findProgram } from "../processes/find-program";
import { type ExactProfiler, notInstalled, PERF_REFUSED, type Profiler } from "./profilers";

const PROBE_MS = 30_000;

/** The folder and environment that a recording runs in, and the programs that are found there. */
export class Machine {
  readonly env: NodeJS.ProcessEnv;

  /** `toolPath` is searched before PATH. A virtual environment may be in `cwd` or in `workspace`. */
  constructor(
    readonly cwd: string,
    env: NodeJS.ProcessEnv,
    toolPath: string[],
    private readonly workspace = cwd,
  ) {
    this.env = { ...env, PATH: [...toolPath, env.PATH ?? ""].join(path.delimiter) };
  }

  /** Returns the absolute path of a program, or undefined if it is not installed. */
  find(program: string): Promise<string | undefined> {
    return findProgram(program, this.cwd, this.env.PATH ?? "");
  }

  /** Returns the path of a program in the project's Python virtual environment, or else `name`. */
  async inVirtualEnv(name: string): Promise<string> {
    const own = [this.cwd, this.workspace].flatMap((top) => [`${top}/.venv`, `${top}/venv`]);
    for (const folder of [...own, ...(this.env.VIRTUAL_ENV ? [this.env.VIRTUAL_ENV] : [])]) {
      const file = await this.find(path.join(folder, "bin", name));
      if (file) return file;
    }
    return name;
  }

  /**
   * Resolves `python` and `native` to a profiler that works here, with a note for the user if that is
   * the second choice. Throws if perf is needed and cannot run. `scratch` is a folder for a trial.
   */
  async choose(wanted: Profiler, scratch: string): Promise<[ExactProfiler, note?: string]> {
    if (wanted === "python") {
      if (await this.find(await this.inVirtualEnv("py-spy"))) return ["py-spy"];
      return ["cProfile", `Using cProfile, which has no line costs. ${notInstalled("py-spy")}`];
    }
    if (wanted !== "native" && wanted !== "perf") return [wanted];
    const obstacle = await this.obstacleToPerf(scratch);
    if (!obstacle) return ["perf"];
    if (wanted === "perf") throw new Error(obstacle);
    if (!(await this.find("valgrind"))) throw new Error(`${obstacle} Or install valgrind.`);
    return ["callgrind", `Using callgrind, which counts instructions and is slow. ${obstacle}`];
  }

  /**
   * Returns why perf cannot record, or undefined if it can. This takes a trial run, because a sysctl,
   * a container or a package for another kernel can each stop perf.
   */
  private async obstacleToPerf(scratch: string): Promise<string | undefined> {
    const perf = await this.find("perf");
    if (!perf) return notInstalled("perf");
    const output = path.join(scratch, "trial");
    try {
      const args = ["record", "--no-buildid", `--output=${output}`, "--", perf, "--version"];
      await promisify(execFile)(perf, args, { env: this.env, timeout: PROBE_MS });
      return undefined;
    } catch (error) {
      const stderr = String((error as { stderr?: string }).stderr).trim();
      return /paranoid|permission|not permitted/i.test(stderr)
        ? PERF_REFUSED
        : `perf does not work here: ${stderr.replace(/\s+/g, " ").slice(0, 200)}`;
    } finally {
      await rm(output, { force: true });
    }
  }
}
