import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { replaceFile } from "../../src/host/export/replace-file";
import { scratchFolder } from "../support/scratch";
import { write } from "../support/write";

test("a file is replaced", async () => {
  const file = write(`${scratchFolder()}/graph.svg`, "old");
  await replaceFile(file, Buffer.from("new"));
  expect(readFileSync(file, "utf8")).toBe("new");
});

// Windows has no modes, and few of its users may make links.
test.skipIf(process.platform === "win32")(
  "a file is replaced through a link, and keeps its mode",
  async () => {
    const folder = scratchFolder();
    const file = write(`${folder}/graph.svg`, "old", 0o600);
    symlinkSync("graph.svg", `${folder}/link`);
    await replaceFile(`${folder}/link`, Buffer.from("new"));
    expect([readFileSync(file, "utf8"), statSync(file).mode & 0o777]).toEqual(["new", 0o600]);
    expect(lstatSync(`${folder}/link`).isSymbolicLink()).toBe(true);
    expect(readdirSync(folder)).toEqual(["graph.svg", "link"]);
  },
);

test("a folder is not replaced", async () => {
  await expect(replaceFile(scratchFolder(), Buffer.from(""))).rejects.toThrow("not a regular file");
});
