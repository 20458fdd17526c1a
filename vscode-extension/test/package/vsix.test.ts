import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import manifest from "../../package.json";
import { ROOT, VSIX } from "../support/paths";
import { scratchFolder } from "../support/scratch";

function unpack() {
  const folder = scratchFolder();
  execFileSync("python3", ["-m", "zipfile", "--extract", VSIX, folder]);
  const at = (name: string) => path.join(folder, "extension", name);
  const files = readdirSync(at(""), { recursive: true, encoding: "utf8" })
    .filter((name) => statSync(at(name)).isFile())
    .sort();
  return { at, files, text: (name: string) => readFileSync(at(name), "latin1") };
}

test("the package holds what is needed, and nothing of the checkout", () => {
  const { files, text } = unpack();
  expect(files.filter((name) => !/^(sample|images)\//.test(name))).toEqual([
    "LICENSE.txt",
    "bin/emberline",
    "dist/codicon.ttf",
    "dist/extension.js",
    "dist/graphviz.js",
    "dist/licenses.txt",
    "dist/webview.css",
    "dist/webview.js",
    "media/disassembly.tmLanguage.json",
    "media/icon.png",
    "media/tab.svg",
    "package.json",
    "readme.md",
  ]);
  expect(files.filter((name) => text(name).includes(`${ROOT}/`))).toEqual([]);
});

test("the icon and the pictures of the README and the walkthrough are in it", () => {
  const { at, text } = unpack();
  const inReadme = [...text("readme.md").matchAll(/!\[.+\]\(.*?(images\/[^/]+)\)/g)];
  expect(inReadme).not.toEqual([]);
  const pictures = [
    manifest.icon,
    ...inReadme.map(([, file = ""]) => file),
    ...manifest.contributes.walkthroughs.flatMap(({ steps }) => steps.map((s) => s.media.image)),
  ];
  for (const picture of pictures) {
    const bytes = readFileSync(at(picture));
    expect(bytes.toString("latin1", 1, 4), picture).toBe("PNG");
    expect(bytes.readUInt32BE(16), picture).toBeGreaterThanOrEqual(128);
  }
});

test("the daemon reads the sample", () => {
  const { at } = unpack();
  const daemon = at("bin/emberline");
  chmodSync(daemon, 0o755);
  const top = execFileSync(daemon, ["top", "-nodecount=1", at("sample/before.cpu.pb.gz")], {
    env: {},
  });
  expect(top.toString()).toContain("example.com/search/index.distance");
  expect(existsSync(at("sample/src/index/index.go"))).toBe(true);
});

test("each thing that is bundled has the text of its licence", () => {
  const all = unpack().text("dist/licenses.txt");
  const sections = all.split(/^== /m);
  const npm = [
    "preact",
    "@preact/signals",
    "@viz-js/viz",
    "@vscode/codicons",
    "vscode-languageclient",
    "which",
    "isexe",
    "dotenv",
  ];
  const linked = [
    "Boost",
    "Expat",
    "fmt",
    "libmd",
    "LLVM's demangler",
    "Protocol Buffers",
    "RE2",
    "zlib",
    "Zstandard",
  ];
  for (const name of [...npm, "Graphviz", ...linked]) {
    const section = sections.find(
      (text) => text.startsWith(`${name} `) || text.startsWith(`${name},`),
    );
    expect(section, name).toMatch(/permission|redistribut|licensed under|Apache|Eclipse Public/i);
  }
  expect(all).toContain("Eclipse Public License - v 2.0");
  expect(all).not.toContain("its licence was not found");
  expect(all).toContain("GCC RUNTIME LIBRARY EXCEPTION");
});
