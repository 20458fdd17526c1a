// Real profilers, run on real programs. Tests ask which line is hottest, never how hot it is.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import path from "node:path";
import { describe, expect, inject, onTestFinished, test } from "vitest";
import { CACHE, TESTDATA } from "../support/paths";
import { write } from "../support/write";
import { expectHotLine, has, record, recorded } from "./recording";
import { expectText, SourceEditor } from "./source-editor";
import { noVsCode, Workbench } from "./workbench";

const FOLDER = `it's a "folder"`;

const WITHOUT_PERF = {
  program: "program",
  args: ["1000000"],
  env: { PATH: `\${workspaceFolder}/.refusing:${process.env.PATH ?? ""}` },
};

const TASKS = [
  { label: "any profiler", profiler: "native", ...WITHOUT_PERF },
  { label: "only perf", profiler: "perf", ...WITHOUT_PERF },
  { label: "plain Python", profiler: "cProfile", program: "${workspaceFolder}/mix.py" },
  { label: "endless", profiler: "node", program: "endless.js" },
  {
    label: "on cue",
    profiler: "custom",
    program: "sh",
    args: ["-c", 'cat cue > "$0"', "{output}"],
  },
  { label: "no program", profiler: "native", program: "absent" },
  {
    label: "gperftools",
    profiler: "custom",
    program: "sh",
    args: ["-c", 'CPUPROFILE="$0" ./program', "{output}"],
  },
].map((task) => ({ type: "emberline", ...task }));

function build(cwd: string): void {
  const compile = (...args: string[]) => execFileSync("g++", ["-O2", "-g", ...args], { cwd });
  compile("-fPIC", "-shared", "churn.cc", "-o", "libchurn.so");
  const libraries = ["-L.", "-lchurn", "-Wl,-rpath,$ORIGIN,--no-as-needed", "-lprofiler"];
  compile("main.cc", "-o", "program", ...libraries);
}

async function open(): Promise<Workbench> {
  const folder = path.join(inject("codeServer")?.data ?? "", FOLDER);
  if (!fs.existsSync(folder)) {
    fs.cpSync(path.join(TESTDATA, "record"), folder, { recursive: true });
    build(folder);
    write(`${folder}/.vscode/tasks.json`, JSON.stringify({ version: "2.0.0", tasks: TASKS }));
    const refusal = "#!/bin/sh\necho 'Consider adjusting perf_event_paranoid' >&2\nexit 255\n";
    write(`${folder}/.refusing/perf`, refusal, 0o755);
    // The server has a home of its own, where Go would compile its whole library again.
    const goCache = path.join(folder, "../../.cache/go-build");
    for (const made of [path.dirname(goCache), `${CACHE}/go-build`]) {
      fs.mkdirSync(made, { recursive: true });
    }
    fs.symlinkSync(`${CACHE}/go-build`, goCache);
    // If a workspace could choose tools or the daemon, every recording below would fail.
    for (const tool of ["go", "perf", "llvm-symbolizer"]) {
      write(`${folder}/.tools/${tool}`, "#!/bin/sh\nexit 1\n", 0o755);
    }
    const settings = {
      "emberline.toolPath": [`${folder}/.tools`],
      "emberline.daemon.path": `${folder}/.tools/go`,
    };
    write(`${folder}/.vscode/settings.json`, JSON.stringify(settings));
  }
  return Workbench.open(FOLDER);
}

describe.skipIf(noVsCode)("recording", () => {
  test("a Go benchmark from its lens, and a test's memory", async ({ skip }) => {
    skip(!has("go", "version"));
    const workbench = await open();
    await workbench.openFile("mix_test.go");
    const editor = new SourceEditor(workbench, "mix_test.go");
    await editor.lens("profile CPU").first().click();
    await recorded(workbench, /^BenchmarkMix .*pb\.gz$/);
    await expectHotLine(workbench, "mix_test.go", 11);
    await workbench.screenshot("record-go");
    await workbench.command("Emberline: Profile…");
    const lastRun = workbench.page.locator(".quick-input-list .monaco-list-row", {
      hasText: "-bench=",
    });
    expect(await lastRun.innerText()).toMatch(/-benchtime=\d+x/);
    await workbench.endQuickInput("Escape");

    await editor.lens("profile memory").last().click();
    await recorded(workbench, /^TestGrow-memory/);
    await expectHotLine(workbench, "mix_test.go", 18);
    const sources = fs.readdirSync(path.join(TESTDATA, "record"));
    const added = fs.readdirSync(workbench.folder).filter((name) => !sources.includes(name));
    expect(added.sort()).toEqual([".refusing", ".tools", ".vscode", "libchurn.so", "program"]);
  }, 360_000);

  test("Python with py-spy", async ({ skip }) => {
    skip(!has("py-spy", "--version"));
    const workbench = await open();
    await workbench.openFile("mix.py");
    await record(workbench, "mix.py", "");
    await recorded(workbench, /^mix\.py /);
    await expectHotLine(workbench, "mix.py", 7);
  });

  test("Node, then again as a comparison, and both are listed", async () => {
    const workbench = await open();
    await workbench.openFile("mix.js");
    await workbench.command("Emberline: Profile…");
    await workbench.page.locator(".quick-input-list", { hasText: "executables" }).waitFor();
    await workbench.screenshot("record-picker");
    await workbench.pick("mix.js");
    await workbench.answer("");
    const first = await recorded(workbench, /^mix\.js /);
    await expectHotLine(workbench, "mix.js", 4);

    await workbench.command("Emberline: Profile Again and Compare");
    const [before = "", after = ""] = (await recorded(workbench, /↔/)).split(" ↔ ");
    expect(`${before}.pb.gz`).toBe(first);
    await workbench.openProfile(`mix.js ${after}.pb.gz`);
  });

  test("several runs a side, across an edit that helps", async () => {
    const workbench = await open();
    const settings = path.join(workbench.folder, ".vscode/settings.json");
    onTestFinished(() => void write(settings, "{}"));
    write(settings, '{ "emberline.record.runs": 3 }');
    await workbench.reload();
    const program = (milliseconds: string) =>
      write(
        path.join(workbench.folder, "runs.js"),
        `function spin(until) {\n  while (performance.now() < until);\n}\nspin(performance.now() + ${milliseconds});\n`,
      );
    await workbench.openFile(program("900"));
    await record(workbench, "runs.js", "");
    await recorded(workbench, /^runs\.js run 3 /);
    program("200");
    await workbench.command("Emberline: Profile Again and Compare");
    const profile = await workbench.profile(
      await recorded(workbench, /\(3 runs\) ↔ .*\(3 runs\)$/),
    );
    await expectText(profile.frame.locator(".verdict-bar"), " fell from ");
    await expectText(profile.frame.locator(".verdict-bar"), "(3 runs a side)");
    await workbench.screenshot("several-runs");
  });

  test("an executable, down to its hot instruction in either syntax", async () => {
    const workbench = await open();
    await record(workbench, "program", "40000000");
    const title = await recorded(workbench, /^program /);
    const profile = await workbench.profile(title);
    await expectHotLine(workbench, "mix.h", 4);

    await profile.frameMenu("churn", "Show disassembly");
    const code = workbench.page.locator('.monaco-editor[data-uri^="emberline-disassembly"]');
    await expectText(code, "return x / divisor");
    const figures = () =>
      code
        .locator('.view-line [class*="ced-"]')
        .evaluateAll((cells) =>
          cells.map((cell) => getComputedStyle(cell, "::before").content).join(),
        );
    await expect.poll(figures).toMatch(/\d%/);
    await workbench.screenshot("disassembly");
    if (process.arch !== "x64") return;
    await expectText(code, "%edx");
    onTestFinished(() => workbench.configure({ "emberline.disassembly.syntax": undefined }));
    await code.locator(".view-lines").click();
    await workbench.command("Emberline: Switch Between AT&T and Intel Syntax");
    await expectText(code, "edx, edx");
    await expect.poll(figures).toMatch(/\d%/);
  });

  test("with callgrind where the kernel refuses perf", async () => {
    const workbench = await open();
    await record(workbench, "any profiler");
    const profile = await workbench.profile(await recorded(workbench, /^program /));
    expect(await profile.text(".caution-bar")).toContain("recorded with callgrind");
    await expectHotLine(workbench, "mix.h", 4);
    await record(workbench, "only perf");
    await expectText(workbench.page.locator(".notification-toast"), "perf_event_paranoid=2");
  });

  test("tasks of tasks.json", async () => {
    const workbench = await open();
    await record(workbench, "plain Python");
    await recorded(workbench, /^mix\.py /);
    await record(workbench, "gperftools");
    await recorded(workbench, /^sh /);
    await expectHotLine(workbench, "mix.h", 4);
    await record(workbench, "no program");
    await expectText(workbench.page.locator(".notification-toast"), "absent was not found");
  });

  test("a recording that ends while the user types in the palette leaves the focus there", async () => {
    const workbench = await open();
    const cue = path.join(workbench.folder, "cue");
    execFileSync("mkfifo", [cue]);
    onTestFinished(() => fs.rmSync(cue));
    await record(workbench, "on cue");
    await expectText(workbench.page.locator(".terminal-wrapper.active"), "Ctrl+C stops");
    await workbench.searchPalette("Emberline");

    await fs.promises.writeFile(cue, "mix (mix.py:7) 4\n");
    await (await workbench.profile(await recorded(workbench, /^sh /))).settled();
    await expectHotLine(workbench, "mix.py", 7);
    await workbench.page.keyboard.type(": Open");
    expect(await workbench.quickInput.inputValue()).toBe(">Emberline: Open");
  });

  test("Ctrl+C stops a program that never ends, and opens its profile", async () => {
    const workbench = await open();
    const script = 'require("./mix.js"); setInterval(() => {}, 200);';
    write(`${workbench.folder}/endless.js`, `${script} require("fs").writeFileSync("ready", "");`);
    await record(workbench, "endless");
    await expect.poll(() => fs.existsSync(`${workbench.folder}/ready`)).toBe(true);
    await workbench.page.locator(".terminal-wrapper.active").click();
    await workbench.page.keyboard.press("Control+c");
    await recorded(workbench, /^endless\.js /);
    await expectHotLine(workbench, "mix.js", 4);
  });

  test("a missing binary can be located", async () => {
    const workbench = await open();
    const stored = path.join(TESTDATA, "cpp-gperftools");
    fs.copyFileSync(`${stored}/cpu.prof`, `${workbench.folder}/heat.prof`);
    fs.copyFileSync(`${stored}/heatflow`, `${workbench.folder}/a.out`);
    const profile = await workbench.openProfile("heat.prof");
    expect(await profile.text(".caution-bar")).toContain("heatflow was not found");
    await workbench.screenshot("locate-binary");
    await profile.button("Locate binary…").click();
    await workbench.page.locator(".quick-input-list .label-name", { hasText: "a.out" }).click();
    await expect
      .poll(async () => (await profile.boxes()).map(({ name }) => name))
      .toContain("main");
  });

  test("an untrusted workspace shows profiles and runs nothing", async () => {
    const workbench = await open();
    // A folder of its own has no terminal to restore, for which VS Code would ask for trust.
    const folder = path.join(workbench.server.data, "untrusted");
    fs.mkdirSync(folder);
    const env = { CPUPROFILE: path.join(folder, "untrusted.prof") };
    execFileSync("./program", { cwd: workbench.folder, env, stdio: "ignore" });
    // An open window would answer this change with a dialog, at a moment that cannot be foreseen.
    const requireTrust = async (enabled: boolean) => {
      await workbench.close();
      workbench.configure({ "security.workspace.trust.enabled": enabled });
    };
    onTestFinished(() => requireTrust(false));
    await requireTrust(true);
    await Workbench.open("untrusted");
    await expectText(workbench.page.locator(".statusbar"), "Restricted Mode");
    const profile = await workbench.openProfile("untrusted.prof");
    expect(await profile.text(".caution-bar")).toContain("not trusted");
    const names = (await profile.boxes()).map(({ name }) => name);
    expect(names).toContain("churn");
    expect(names).not.toContain("mix");
    await workbench.searchPalette("Emberline: Profile");
    const commands = workbench.page.locator(".quick-input-list");
    await expectText(commands, "Open Profile…");
    expect(await commands.innerText()).not.toContain("Again and Compare");
  });
});
