// The command line of each profiler, and the advice to give when a profiler fails.
import path from "node:path";

export const PROFILERS = [
  "go",
  "go-memory",
  "python",
  "py-spy",
  "cProfile",
  "node",
  "julia",
  "native",
  "perf",
  "callgrind",
  "custom",
] as const;

export type Profiler = (typeof PROFILERS)[number];
/** `python` and `native` are not profilers: each stands for the best one that works on the machine. */
export type ExactProfiler = Exclude<Profiler, "python" | "native">;

/** Describes what to record. These are the fields of a task in tasks.json. */
export interface Target {
  profiler: Profiler;
  /** A script, an executable, or for Go a package. */
  program: string;
  args?: string[];
  cwd?: string;
  env?: Record<string, string>;
  /** The recording's name. The default is the program's name. */
  name?: string;
}

export interface Command {
  program: string;
  args: string[];
  env?: Record<string, string>;
}

interface Run {
  program: string;
  args: string[];
  /** The profile must be written to this path. Its folder belongs to this run alone. */
  output: string;
  python: string;
}

/** Describes how to run one profiler. */
interface Recipe {
  /** The file name extension of the profile. */
  extension: string;
  /** Is set if the profiler writes no profile when Ctrl+C stops it. */
  mustFinish?: boolean;
  /** Maps names to the text of helper files, which are written into the run's folder first. */
  files?: Record<string, string>;
  command: (run: Run) => Command;
}

/**
 * Profiles a Julia script, and prints the call tree on exit. Samples of sleeping threads are dropped
 * here, because the printed tree does not mark them.
 */
const JULIA = `using Profile
let output = popfirst!(ARGS), script = popfirst!(ARGS)
    Profile.init(n = 10^7, delay = 0.002)
    Base.exit_on_sigint(false)
    atexit() do
        Profile.stop_timer()
        data, awake, start = Profile.fetch(include_meta = true), UInt[], 1
        for i in eachindex(data)
            Profile.is_block_end(data, i) || continue
            data[i - Profile.META_OFFSET_SLEEPSTATE] == 1 && append!(awake, data[start:i])
            start = i + 1
        end
        isempty(awake) || open(output, "w") do io
            Profile.print(IOContext(io, :displaysize => (10^6, 2000)), awake; C = true)
        end
    end
    @eval Base PROGRAM_FILE = $script
    @profile include(script)
end`;

/** Turns Ctrl+C into a normal exit, because Node writes no profile when a signal ends it. */
const NODE_EXIT = `process.on("SIGINT", () => process.listenerCount("SIGINT") > 1 || process.exit(130));`;

/** The test binary is kept beside the profile, where disassembly finds it. */
function goTest(flags: (output: string) => string[]): Recipe {
  return {
    extension: "pb.gz",
    mustFinish: true,
    command: ({ program, args, output }) => ({
      program: "go",
      args: ["test", "-o", path.dirname(output) + path.sep, ...flags(output), program, ...args],
    }),
  };
}

export const RECIPES: Record<ExactProfiler, Recipe> = {
  go: goTest((output) => [`-cpuprofile=${output}`]),
  "go-memory": goTest((output) => [`-memprofile=${output}`, "-memprofilerate=4096"]),
  "py-spy": {
    extension: "speedscope.json",
    command: ({ program, args, output, python }) => ({
      program: "py-spy",
      args: [
        ...["record", "--format=speedscope", "--full-filenames", "--subprocesses"],
        ...[`--output=${output}`, "--", python, program, ...args],
      ],
      env: { PYTHONUNBUFFERED: "1" },
    }),
  },
  cProfile: {
    extension: "pstats",
    command: ({ program, args, output, python }) => ({
      program: python,
      args: ["-u", "-m", "cProfile", "-o", output, program, ...args],
    }),
  },
  node: {
    extension: "cpuprofile",
    files: { "exit.cjs": NODE_EXIT },
    command: ({ program, args, output }) => ({
      program: "node",
      args: [
        `--require=${path.dirname(output)}/exit.cjs`,
        ...["--cpu-prof", `--cpu-prof-dir=${path.dirname(output)}`],
        ...[`--cpu-prof-name=${path.basename(output)}`, program, ...args],
      ],
    }),
  },
  julia: {
    extension: "julia.txt",
    command: ({ program, args, output }) => ({
      program: "julia",
      args: ["--project=@.", "--eval", JULIA, "--", output, program, ...args],
    }),
  },
  perf: {
    extension: "perf.data",
    // DWARF unwinding needs no frame pointers. `--buildid-all` makes perf keep a copy of each
    // binary, so the recording still has its source lines after a rebuild.
    command: ({ program, args, output }) => ({
      program: "perf",
      args: [
        ...["record", "--call-graph=dwarf", "--freq=499", "--buildid-all"],
        ...[`--output=${output}`, "--", program, ...args],
      ],
    }),
  },
  callgrind: {
    extension: "callgrind",
    command: ({ program, args, output }) => ({
      program: "valgrind",
      args: [
        ...["--tool=callgrind", "--dump-instr=yes"],
        ...[`--callgrind-out-file=${output.replaceAll("%", "%%")}`, program, ...args],
      ],
    }),
  },
  custom: {
    extension: "prof",
    command: ({ program, args, output }) => ({
      program,
      args: args.map((argument) => argument.split("{output}").join(output)),
      env: { EMBERLINE_OUTPUT: output },
    }),
  },
};

export const PERF_REFUSED =
  "The kernel does not allow perf. Allow it with `sudo sysctl kernel.perf_event_paranoid=2`; " +
  "a container needs `--cap-add PERFMON` too.";

const HOW_TO_INSTALL = new Map([
  ["go", "Install Go from go.dev/dl"],
  ["py-spy", "Install it with `pip install py-spy`"],
  ["python3", "Install Python 3"],
  ["node", "Install Node.js"],
  ["julia", "Install Julia 1.8 or later"],
  ["perf", "Install the package linux-perf, or on Ubuntu linux-tools-generic"],
  ["valgrind", "Install the package valgrind"],
]);

export function notInstalled(program: string): string {
  const advice = HOW_TO_INSTALL.get(program);
  return advice
    ? `${program} was not found. ${advice}, or add its folder to the setting emberline.toolPath.`
    : `${program} was not found, or is not executable.`;
}

/** Explains to the user why a run wrote no profile. `printed` is the end of the run's output. */
export function whyNoProfile(profiler: ExactProfiler, printed: string): string {
  if (profiler === "perf" && /perf_event_paranoid|No permission to enable/.test(printed)) {
    return PERF_REFUSED;
  }
  if (profiler === "py-spy" && /Permission Denied|Operation not permitted/i.test(printed)) {
    return (
      "py-spy may not read the program's memory. Allow it with `sudo sysctl " +
      "kernel.yama.ptrace_scope=1`; a container needs `--cap-add SYS_PTRACE`. " +
      "The profiler cProfile needs no permission."
    );
  }
  return profiler === "custom"
    ? "The command wrote no profile. It must write one to {output} or $EMBERLINE_OUTPUT."
    : "The run wrote no profile. See its terminal for the reason.";
}

/** Validates a task and throws a message for the user. VS Code runs tasks that break the schema. */
export function checkedTarget(definition: Record<string, unknown>): Target {
  const { profiler, program, args = [], cwd = "", env = {}, name = "" } = definition;
  const isText = (value: unknown) => typeof value === "string";
  const problems = [
    [PROFILERS.includes(profiler as Profiler), `"profiler" must be one of ${PROFILERS.join(", ")}`],
    [isText(program) && program !== "", `"program" must name what to run`],
    [Array.isArray(args) && args.every(isText), `"args" must be a list of strings`],
    [isText(cwd) && isText(name), `"cwd" and "name" must be strings`],
    [env instanceof Object && Object.values(env).every(isText), `"env" must hold strings`],
  ] as const;
  const problem = problems.find(([isFine]) => !isFine)?.[1];
  if (problem) throw new Error(`Correct the task in tasks.json: ${problem}.`);
  return { profiler, program, args, cwd, env, name } as Target;
}
