import path from "node:path";
import { expect, test } from "vitest";
import { findProgram } from "../../src/host/processes/find-program";
import { scratchFolder } from "../support/scratch";
import { write } from "../support/write";

test("the first executable file on the search path is found", async () => {
  const top = scratchFolder();
  write(`${top}/folder/go/file`, "");
  write(`${top}/plain/go`, "", 0o644);
  const first = write(`${top}/first/go`, "", 0o755);
  write(`${top}/second/go`, "", 0o755);
  const folders = ["absent", "folder", "plain", "first", "second"].map((name) => `${top}/${name}`);
  expect(await findProgram("go", top, folders.join(path.delimiter))).toBe(first);
});

test("a name with a folder is a path from the working folder", async () => {
  const top = scratchFolder();
  const program = write(`${top}/build/server`, "", 0o755);
  expect(await findProgram("build/server", top, "")).toBe(program);
  expect(await findProgram("./server", top, `${top}/build`)).toBeUndefined();
});

test("a relative entry of the search path is ignored", async () => {
  const top = scratchFolder();
  write(`${top}/go`, "", 0o755);
  const relative = [".", "", path.relative(process.cwd(), top)];
  expect(await findProgram("go", top, relative.join(path.delimiter))).toBeUndefined();
});
