import path from "node:path";
import { expect, test } from "vitest";
import { findProgram } from "../../src/host/processes/find-program";
import { scratchFolder } from "../support/scratch";
import { write } from "../support/write";

const CARGO = process.platform === "win32" ? "cargo.EXE" : "cargo";

test("the first executable file on the search path is found", async () => {
  const top = scratchFolder();
  write(path.join(top, "folder", CARGO, "file"), "");
  write(path.join(top, "plain", "cargo"), "", 0o644);
  const first = write(path.join(top, "first", CARGO), "", 0o755);
  write(path.join(top, "second", CARGO), "", 0o755);
  const folders = ["absent", "folder", "plain", "first", "second"].map((name) =>
    path.join(top, name),
  );
  expect((await findProgram("cargo", folders.join(path.delimiter)))?.toLowerCase()).toBe(
    first.toLowerCase(),
  );
});

test("a relative entry of the search path, and the working folder, are ignored", async () => {
  const top = scratchFolder();
  write(path.join(top, "bin", CARGO), "", 0o755);
  write(path.join(top, CARGO), "", 0o755);
  const before = process.cwd();
  process.chdir(top);
  try {
    expect(await findProgram("cargo", [".", "", "bin"].join(path.delimiter))).toBeUndefined();
  } finally {
    process.chdir(before);
  }
});
