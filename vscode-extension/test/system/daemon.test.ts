// The packaged daemon, driven as the extension drives it, on whichever system this runs on.
// EMBERLINE_EXTENSION names the folder `extension` of an unpacked .vsix.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { cp, rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { createMessageConnection } from "vscode-jsonrpc/node";
import { bundledDaemon } from "../../src/host/daemon/bundled";
import { DaemonProcess } from "../../src/host/daemon/process";
import type { Opened, Recorded, Requests } from "../../src/protocol";
import { TESTDATA } from "../support/paths";
import { write } from "../support/write";

const IS_WINDOWS = process.platform === "win32";
const UNPACKED = process.env.EMBERLINE_EXTENSION ?? "";

/** VS Code writes a drive as `c%3A`, and other editors as `C:`. */
function uriOf(file: string): string {
  const drive = (_: string, letter: string) => `///${letter.toLowerCase()}%3A`;
  return pathToFileURL(file).href.replace(/\/\/\/([A-Z]):/i, drive);
}

/** A daemon whose workspace is a copy of the sample, in a folder with a name outside ASCII. */
async function start() {
  const folder = path.join(IS_WINDOWS ? "C:\\" : os.tmpdir(), "prøf 日本");
  // On Windows, `cpSync` of Node.js 22 garbles such a name.
  await cp(path.join(UNPACKED, "sample"), folder, { recursive: true });
  onTestFinished(() => rm(folder, { recursive: true }));
  const program = bundledDaemon(UNPACKED) ?? "";
  chmodSync(program, 0o755);
  const daemon = await DaemonProcess.start(program, ["serve"], () => undefined);
  const connection = createMessageConnection(daemon.child.stdout, daemon.child.stdin);
  onTestFinished(async () => {
    connection.dispose();
    daemon.kill("The test is over.");
    await daemon.ended;
  });
  connection.listen();
  const workspaceFolders = [{ uri: uriOf(folder), name: "sample" }];
  await connection.sendRequest("initialize", { capabilities: {}, workspaceFolders });

  const ask = <M extends keyof Requests>(method: M, params: Requests[M]["params"]) =>
    connection.sendRequest<Requests[M]["result"]>(method, params);
  const at = (name: string) => path.join(folder, name);
  const open = async (name: string) => (await ask("profile/open", { sources: [at(name)] })).profile;
  const totals = async (profile: number, uri: string) => {
    const { lines } = await ask("source/lineCosts", { profile, uri });
    return Object.fromEntries(lines.map(({ line, total }) => [line, total]));
  };
  return { daemon, connection, ask, at, open, totals };
}

test("a profile that was recorded on Linux has line costs, before and after an edit", async () => {
  const { connection, ask, at, open, totals } = await start();
  const source = at("src/index/index.go");
  const text = readFileSync(source, "utf8").replaceAll("\n", "\r\n");
  writeFileSync(source, text);
  const profile = await open("before.cpu.pb.gz");
  const [hottest] = (await ask("view/top", { profile, limit: 1 })).rows;
  const place = await ask("source/locate", { profile, pivot: hottest?.key });
  expect([uriOf(source).toLowerCase(), place.line]).toEqual([place.uri?.toLowerCase(), 55]);
  for (const uri of [uriOf(source), pathToFileURL(source).href]) {
    expect(await totals(profile, uri)).toMatchObject({ 55: 2_370_000_000, 58: 740_000_000 });
  }

  const textDocument = { uri: uriOf(source), languageId: "go", version: 1, text };
  await connection.sendNotification("textDocument/didOpen", { textDocument });
  const top = { line: 0, character: 0 };
  await connection.sendNotification("textDocument/didChange", {
    textDocument: { uri: textDocument.uri, version: 2 },
    contentChanges: [{ range: { start: top, end: top }, text: "// Über\r\n//\r\n" }],
  });
  expect(await totals(profile, textDocument.uri)).toMatchObject({ 57: 2_370_000_000 });
});

test("paths of Windows match in any case, on a share and past 260 characters", async () => {
  const { at, open, totals } = await start();
  const deep = Array<string>(30).fill("a_long_name").join("\\");
  for (const [local, recorded] of Object.entries({
    "App\\Main.py": "d:\\WORK\\app\\main.py",
    "lib\\shared.py": "\\\\build.invalid\\x\\lib\\shared.py",
    [`${deep}\\deep.py`]: `\\\\?\\D:\\${deep}\\deep.py`,
  })) {
    const file = write(at(local.replaceAll("\\", "/")), "def f():\n  g()\n");
    write(at("windows.folded"), `f (${recorded}:2) 3\r\n`);
    expect(await totals(await open("windows.folded"), uriOf(file)), file).toEqual({ 2: 3 });
  }
});

test("an open profile can be replaced, and is then read again", async () => {
  const { connection, at, open } = await start();
  const changed = new Promise<Opened>((resolve) =>
    connection.onNotification("profile/changed", resolve),
  );
  await open("before.cpu.pb.gz");
  renameSync(write(at("next"), "main;work 7\n"), at("before.cpu.pb.gz"));
  expect((await changed).metrics).toMatchObject([{ name: "samples", total: 7 }]);
});

test("an export replaces a file, but never its own input", async () => {
  const { ask, at, open } = await start();
  write(at("small.folded"), "main;work 7\n");
  const profile = await open("small.folded");
  const output = write(at("ausführung.folded"), "old");
  await ask("view/export", { profile, format: "folded", output });
  expect(readFileSync(output, "utf8")).toBe("main;work 7\n");
  const input = at(IS_WINDOWS ? "SMALL.folded" : "small.folded");
  await expect(ask("view/export", { profile, format: "folded", output: input })).rejects.toThrow(
    "would overwrite the input",
  );
});

test("a launcher's arguments arrive as they were given, and its Node.js is recorded", async () => {
  const { daemon, at } = await start();
  await cp(path.join(TESTDATA, "record/mix.js"), at("mix.js"));
  const main = 'require("./mix.js"); console.error(JSON.stringify(process.argv.slice(2)));';
  write(at("main.js"), `${main} process.exitCode = 3;`);
  const launcher = IS_WINDOWS
    ? write(at("start.cmd"), `@"${process.execPath}" main.js %*\r\n`)
    : write(at("start"), `#!/bin/sh\nexec "${process.execPath}" main.js "$@"\n`, 0o755);
  const words = ["a b", "^x$", "a&b|c", "C:\\my dir\\"];
  const args = ["record", "--json", "--output=out.pb.gz", "--", launcher, ...words];
  const done = spawnSync(daemon.child.spawnfile, args, { cwd: at(""), encoding: "utf8" });
  const { recording, lines } = JSON.parse(done.stdout) as Recorded;
  expect([done.status, recording?.profiler], done.stderr).toEqual([3, "node"]);
  expect(recording?.lastOutput.split("\n")).toContain(JSON.stringify(words));
  expect(lines[0]).toMatchObject({ function: "churn", line: 4 });
});

test("the daemon ends when it is killed, and at the end of its input", async () => {
  const { daemon } = await start();
  daemon.kill("Killed on purpose.");
  expect(await daemon.ended).toBe("Killed on purpose.");

  const other = await DaemonProcess.start(daemon.child.spawnfile, ["serve"], () => undefined);
  other.child.stdin.end();
  expect(await once(other.child, "exit")).toEqual([0, null]);
});
