// Node.js loads this into every process and worker thread of a recording, through NODE_OPTIONS. It
// profiles its own thread, and saves the profile however the thread ends.
//
// Samples in functions whose names start with `emberlineOwn` are left out of the recording, and
// this file's other frames are hidden.
"use strict";
const childProcess = require("node:child_process");
const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");
const url = require("node:url");
const vm = require("node:vm");
const threads = require("node:worker_threads");

/** @import { HeapProfiler, Profiler } from "node:inspector" */

const WORK = path.dirname(__dirname);
const SAVE = "emberline.save";
/** Node.js keeps a message whose `cmd` starts with NODE_ from the program's own listeners. */
const SAVE_MESSAGE = "NODE_EMBERLINE_SAVE";
const PATIENCE_MS = 5000;
const RECORDS_MEMORY = Boolean(process.env.EMBERLINE_MEMORY);
const BYTES_BETWEEN_SAMPLES = 8192;

/** @typedef {Profiler.Profile | HeapProfiler.SamplingHeapProfile} Profile */

/** @type {Map<string, string>} The inline source map of each script, as a data URL. */
const inlineMaps = new Map();

function connect() {
  const session = new (require("node:inspector").Session)();
  session.connect();
  return session;
}

/** @param {number | undefined} pid @param {number} thread */
function filesOf(pid, thread) {
  const name = `${pid}-${thread}`;
  return {
    about: path.join(WORK, "about", `${name}.json`),
    profile: path.join(WORK, "parts", `${name}.cpuprofile`),
  };
}

/** Blocks until another thread has saved its profile. @param {ReturnType<typeof filesOf>} files */
function awaitProfile({ about, profile }) {
  const sleeper = new Int32Array(new SharedArrayBuffer(4));
  const deadline = Date.now() + PATIENCE_MS;
  while (fs.existsSync(about) && !fs.existsSync(profile) && Date.now() < deadline) {
    Atomics.wait(sleeper, 0, 0, 5);
  }
}

/** @param {string} code @param {unknown} options */
function emberlineOwnKeepMap(code, options) {
  const name = typeof options === "string" ? options : Object(options).filename;
  const at = String(code).lastIndexOf("sourceMappingURL=data:");
  if (typeof name !== "string" || at < 0 || name.includes("node_modules")) return;
  inlineMaps.set(name, /data:\S*/.exec(code.slice(at))?.[0] ?? "");
}

/** Jest and Vitest compile each file through `vm`, and their scripts may be gone before the end. */
function watchCompiledCode() {
  const { Script, compileFunction, runInThisContext } = vm;
  Object.assign(vm, {
    Script: new Proxy(Script, {
      construct(target, args, newTarget) {
        emberlineOwnKeepMap(args[0], args[1]);
        return Reflect.construct(target, args, newTarget);
      },
    }),
    /** @type {typeof compileFunction} */
    compileFunction(code, parameters, options) {
      emberlineOwnKeepMap(code, options);
      return compileFunction(code, parameters, options);
    },
    /** @type {typeof runInThisContext} */
    runInThisContext(code, options) {
      emberlineOwnKeepMap(code, options);
      return runInThisContext(code, options);
    },
  });
}

/**
 * tsx has esbuild put a whole file on one line, and V8's samples have lines but no columns. So
 * tsx's calls of esbuild, and only those, are changed to keep the line breaks.
 */
function keepLinesOfTsx() {
  const modules = Object(Module.prototype);
  const compile = modules._compile;
  /** @this {NodeJS.Module} @param {[code: string, file: string]} args */
  modules._compile = function (...args) {
    const result = compile.apply(this, args);
    if (!/[\\/]esbuild[\\/]lib[\\/]main\.js$/.test(args[1])) return result;
    const esbuild = { ...this.exports };
    for (const name of ["transform", "transformSync"]) {
      const transform = esbuild[name];
      /** @param {string} code @param {object} options */
      esbuild[name] = (code, options) => {
        const isTsx = /[\\/]tsx[\\/]dist[\\/]/.test(new Error().stack?.split("\n")[2] ?? "");
        return transform(code, isTsx ? { ...options, minifyWhitespace: false } : options);
      };
    }
    this.exports = Object.defineProperty(esbuild, "__esModule", { value: true });
    return result;
  };
}

/** @param {Profile} profile */
function scriptsOf(profile) {
  if ("nodes" in profile) return new Set(profile.nodes.map(({ callFrame }) => callFrame.url));
  const nodes = [profile.head];
  for (const { children } of nodes) nodes.push(...children);
  return new Set(nodes.map(({ callFrame }) => callFrame.url));
}

/** Returns the source maps of the scripts that have samples, in the form that DevTools saves. */
function mapsFor(/** @type {Profile} */ profile) {
  const session = connect();
  // The debugger reports every script that is alive. Until now it was off, as it slows a program.
  session.on("Debugger.scriptParsed", ({ params }) => {
    if (params.sourceMapURL?.startsWith("data:")) inlineMaps.set(params.url, params.sourceMapURL);
  });
  session.post("Debugger.enable");
  session.disconnect();
  return [...scriptsOf(profile)].flatMap((script) => {
    try {
      const file = script.startsWith("file:") ? url.fileURLToPath(script) : script;
      const data = (inlineMaps.get(script) ?? inlineMaps.get(file))?.split("base64,")[1];
      if (data === undefined) return [];
      const map = JSON.parse(Buffer.from(data, "base64").toString());
      // tsx calls a .mts file .ts, and fails to undo that in a path with letters outside ASCII.
      const sources = map.sources.map((/** @type {string} */ source) =>
        source === file.replace(/\.[cm]ts$/, ".ts") ? script : source,
      );
      return [{ url: script, sourceMap: { ...map, sources, sourcesContent: undefined } }];
    } catch {
      return [];
    }
  });
}

/** Has the workers, or only the one with the id `only`, save their profiles even if they are busy. */
function emberlineOwnSaveWorkers(/** @type {number | undefined} */ only) {
  if (!threads.isMainThread) return;
  const session = connect();
  /** @type {string[]} */
  const sessionIds = [];
  session.on("NodeWorker.attachedToWorker", ({ params }) => sessionIds.push(params.sessionId));
  session.post("NodeWorker.enable", { waitForDebuggerOnStart: false });
  const expression = `globalThis[Symbol.for("${SAVE}")]?.(${only})`;
  const message = JSON.stringify({ id: 1, method: "Runtime.evaluate", params: { expression } });
  for (const sessionId of sessionIds) {
    session.post("NodeWorker.sendMessageToWorker", { sessionId, message });
  }
  for (const name of sessionIds.length ? fs.readdirSync(path.join(WORK, "about")) : []) {
    const [pid, thread = 0] = path.parse(name).name.split("-").map(Number);
    if (pid === process.pid && thread > 0 && (only ?? thread) === thread) {
      awaitProfile(filesOf(pid, thread));
    }
  }
  session.disconnect();
}

/** Starts the profiler, and returns the function that stops it and saves the profile. */
function emberlineOwnStart() {
  const files = filesOf(process.pid, threads.threadId);
  const about = {
    process: `node ${path.basename(process.argv[1] ?? "")}`.trim(),
    thread: threads.isMainThread ? "main" : `worker ${threads.threadId}`,
  };
  // Test runners replace these with mocks.
  const { writeFileSync, renameSync } = fs;
  writeFileSync(files.about, JSON.stringify({ ...about, promisesProfile: true }));
  const session = connect();
  session.post("Profiler.enable");
  if (RECORDS_MEMORY) {
    // Coverage keeps scripts alive. V8 forgets the file and the lines of one that it has collected.
    session.post("Profiler.startPreciseCoverage", { callCount: false, detailed: false });
    session.post("HeapProfiler.startSampling", { samplingInterval: BYTES_BETWEEN_SAMPLES });
  } else {
    session.post("Profiler.start");
  }

  let isSaved = false;
  return function emberlineOwnSave(/** @type {unknown} */ thread = threads.threadId) {
    if (isSaved || thread !== threads.threadId) return;
    isSaved = true;
    session.post(
      RECORDS_MEMORY ? "HeapProfiler.stopSampling" : "Profiler.stop",
      (error, result) => {
        if (error || !fs.existsSync(WORK)) return;
        const { profile } = /** @type {{ profile: Profile }} */ (result);
        const unfinished = path.join(WORK, path.basename(files.profile));
        writeFileSync(unfinished, JSON.stringify({ sourceMaps: mapsFor(profile), ...profile }));
        renameSync(unfinished, files.profile);
      },
    );
    session.disconnect();
    if (fs.existsSync(WORK)) emberlineOwnSaveWorkers(undefined);
  };
}

/** Test runners end their workers by force, which runs no handler of `exit`. */
function saveBeforeForcedEnds() {
  const { terminate } = threads.Worker.prototype;
  threads.Worker.prototype.terminate = function () {
    if (this.threadId > 0) emberlineOwnSaveWorkers(this.threadId);
    return terminate.call(this);
  };
  const { kill } = childProcess.ChildProcess.prototype;
  /** @param {NodeJS.Signals | number} signal */
  childProcess.ChildProcess.prototype.kill = function (signal = "SIGTERM") {
    const isRunning = this.connected && this.exitCode === null && this.signalCode === null;
    if (isRunning && (signal === "SIGTERM" || signal === "SIGKILL")) emberlineOwnSaveChild(this);
    return kill.call(this, signal);
  };
}

/** @param {childProcess.ChildProcess} child */
function emberlineOwnSaveChild(child) {
  const files = filesOf(child.pid, 0);
  if (!fs.existsSync(files.about)) return;
  child.send({ cmd: SAVE_MESSAGE }, () => undefined);
  awaitProfile(files);
}

/** @param {() => void} save */
function saveAtEveryEnd(save) {
  Object.defineProperty(globalThis, Symbol.for(SAVE), { value: save });
  process.on("exit", () => save());
  if (!threads.isMainThread) return;
  process.on("internalMessage", (message) => message.cmd === SAVE_MESSAGE && save());
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
    process.prependOnceListener(signal, () => {
      save();
      // Unless the program handles the signal, it must still end the process.
      if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
    });
  }
}

function canBeProfiled() {
  try {
    connect().disconnect();
  } catch {
    // The parent process of `node --test` has no inspector.
    return false;
  }
  // The thread that runs a loader's hooks has no port, and none of the program's code.
  return threads.isMainThread || threads.parentPort !== null;
}

keepLinesOfTsx();
if (canBeProfiled()) {
  watchCompiledCode();
  saveBeforeForcedEnds();
  Module.syncBuiltinESMExports();
  saveAtEveryEnd(emberlineOwnStart());
}
