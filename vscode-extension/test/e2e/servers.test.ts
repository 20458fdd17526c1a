// Profiles from a stand-in for Pyroscope, and symbols from a stand-in for debuginfod.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import type { ServerResponse } from "node:http";
import path from "node:path";
import { createInterface } from "node:readline";
import { describe, expect, inject, onTestFinished, test } from "vitest";
import { DAEMON, TESTDATA } from "../support/paths";
import { serve } from "../support/serve";
import { write } from "../support/write";
import { SourceEditor } from "./source-editor";
import { noVsCode, Workbench } from "./workbench";

const TOKEN = "glsa-s3cret";
const FILE = "services/rank/main.py";
const FIRST = `def main(items):
    return score(items)


def score(items):
    total = 0
    for item in items:
        total += len(item) ** 2
    return total
`;
// Line 8 of this fits the profile as well as line 8 of the first does.
const SECOND = FIRST.replace("    for item", "    items = set(items)\n    for item");

function commit(folder: string, text: string): string {
  write(path.join(folder, FILE), text);
  const git = (...words: string[]) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...words], {
      cwd: folder,
      env: { ...process.env, GIT_CONFIG_GLOBAL: "/dev/null" },
      encoding: "utf8",
    });
  git("init", "--quiet");
  git("add", "--all");
  git("commit", "--quiet", "--message", "Change the score");
  return git("rev-parse", "HEAD").trim();
}

function profileOf(service: string, ref: string, line: number, seconds: number) {
  const labels = {
    __profile_type__: "process_cpu:cpu:nanoseconds:cpu:nanoseconds",
    service_name: service,
    service_git_ref: ref,
    service_root_path: "services/rank",
  };
  const stack = (at: number) => [
    ["main", "/srv/main.py", 2],
    ["score", "/srv/main.py", at],
  ];
  return {
    labels,
    minutes: 5,
    stacks: [
      [stack(line), 3e9 * seconds],
      [stack(6), 1e9 * seconds],
    ],
  };
}

async function startPyroscope(file: string, profiles: object[]): Promise<string> {
  write(file, JSON.stringify({ profiles, path: "/proxy/uid/p", authorization: `Bearer ${TOKEN}` }));
  const server = spawn("python3", [
    "-B",
    path.join(TESTDATA, "../tests/e2e/pyroscope_server.py"),
    file,
  ]);
  onTestFinished(() => void server.kill());
  const [url] = (await once(createInterface({ input: server.stdout }), "line")) as [string];
  return url;
}

describe.skipIf(noVsCode)("servers", () => {
  test("from Pyroscope's services to the line in a checkout that is several commits newer", async () => {
    const { data = "", home = "" } = inject("codeServer") ?? {};
    const folder = path.join(data, "fleet");
    write(path.join(folder, "services/mail/main.py"), FIRST);
    const [old, newer] = [commit(folder, FIRST), commit(folder, SECOND)];
    commit(folder, `import math\n\n\n${SECOND}`);
    commit(folder, `"""Ranks items."""\nimport math\n\n\n${SECOND}`);
    const url = await startPyroscope(path.join(home, "pyroscope.json"), [
      profileOf("rank", old, 8, 10),
      profileOf("rank", newer, 9, 20),
      profileOf("mail", old, 8, 1),
    ]);
    const workbench = await Workbench.open("fleet");
    const asked = (text: string) =>
      expect.poll(() => workbench.quickInput.getAttribute("placeholder")).toContain(text);
    const pick = async (question: string, label: string) => {
      await asked(question);
      await workbench.pick(label);
    };
    const answer = async (question: string, text: string) => {
      await workbench.page.locator(".quick-input-message:visible", { hasText: question }).waitFor();
      await workbench.answer(text);
    };
    await workbench.command("Emberline: Open from Pyroscope…");
    await answer("address", url);
    await pick("How to log in", "Bearer token");
    await answer("The token", TOKEN);
    await answer("The tenant", "");
    await pick("The service", "rank");
    await pick("The type", "cpu");
    await pick("The range", "Last hour");
    await pick("Open the profile", "Open");
    await pick("several builds", "All 2 builds");
    const mixed = await workbench.profile("rank cpu, last 1h");
    await mixed.settled();
    expect(await mixed.text(".caution")).toContain("mixes 2 builds");
    await workbench.screenshot("pyroscope-mixed");
    await mixed.press("Narrow to one build…");
    await pick("several builds", old.slice(0, 7));

    const title = `rank cpu ${old.slice(0, 7)}, last 1h`;
    const profile = await workbench.profile(title);
    await profile.settled();
    await profile.click("score");
    await new SourceEditor(workbench, FILE).expectCosts({ 10: "25.0%", 12: "", 13: "75.0%" });
    expect(await workbench.cursorLine(FILE)).toBe(13);
    await workbench.screenshot("pyroscope-line");

    const downloads = () => readdirSync(path.join(home, ".cache/emberline/downloads")).length;
    const before = downloads();
    await profile.press("Ask the server again");
    await expect.poll(downloads).toBe(before + 1);
    await profile.frame.locator(".pyroscope-bar").waitFor();
    await profile.press("Compare with another range or label value");
    await pick("The baseline", "Two values of a label…");
    await pick("The label", "service_git_ref");
    await pick("The baseline's", old.slice(0, 7));
    await pick("to compare with it", newer.slice(0, 7));
    const compared = await workbench.profile(`rank cpu ${old.slice(0, 7)} ↔ ${newer.slice(0, 7)}`);
    await expect.poll(() => compared.text(".compare-bar .change")).toContain("+40");
    await workbench.screenshot("pyroscope-compared");

    const stored = readdirSync(path.join(home, "user"), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && /\.(json|log)$/.test(entry.name))
      .map((entry) => readFileSync(path.join(entry.parentPath, entry.name), "utf8"));
    expect([url, TOKEN].map((text) => stored.some((file) => file.includes(text)))).toEqual([
      true,
      false,
    ]);
  });

  test("a stripped program's graph is drawn first, and then gets its names and its source", async () => {
    const { data = "", home = "" } = inject("codeServer") ?? {};
    const built = path.join(home, "stripped");
    cpSync(path.join(TESTDATA, "record"), built, { recursive: true });
    const run = (program: string, words: string, env = {}) =>
      execFileSync(program, words.split(" "), {
        cwd: built,
        env: { ...process.env, ...env },
        stdio: "ignore",
      });
    run("g++", "-O2 -g -Wl,--build-id main.cc churn.cc -o program -Wl,--no-as-needed -lprofiler");
    run("./program", "20000000", { CPUPROFILE: "cpu.prof" });
    // Looking the addresses up records the build id, and with no tool it adds no lines.
    run("strip", "program -o bare");
    const files = { debuginfo: "program", executable: "bare", "mix.h": "mix.h" };
    const content = new Map(
      Object.entries(files).map(([item, name]) => [item, readFileSync(path.join(built, name))]),
    );
    run("mv", "bare program");
    write(path.join(data, "stripped/README"), "");
    run(DAEMON, `export -o ${path.join(data, "stripped/cpu.pb.gz")} cpu.prof`);
    rmSync(built, { recursive: true });

    const held: (() => ServerResponse)[] = [];
    let isHeld = true;
    const url = await serve(({ url: asked = "" }, response) => {
      const bytes = content.get(path.basename(asked));
      const reply = () => response.writeHead(bytes ? 200 : 404).end(bytes);
      if (isHeld) held.push(reply);
      else reply();
    });
    const workbench = await Workbench.open("stripped");
    const wrapper = write(
      path.join(home, "with-debuginfod"),
      `#!/bin/sh\nDEBUGINFOD_URLS=${url} exec '${DAEMON}' "$@"\n`,
      0o755,
    );
    const machine = readFileSync(workbench.server.machineSettings, "utf8");
    write(
      workbench.server.machineSettings,
      JSON.stringify({ ...(JSON.parse(machine) as object), "emberline.daemon.path": wrapper }),
    );
    onTestFinished(async () => {
      write(workbench.server.machineSettings, machine);
      await workbench.closeAllEditors();
      await workbench.close();
    });
    await workbench.reload();
    const profile = await workbench.openProfile("cpu.pb.gz");
    const names = async () => (await profile.boxes()).map(({ name }) => name);
    expect(await names()).not.toContain("mix");
    const toast = workbench.page.locator(".notification-toast", {
      hasText: "fetching the symbols of program",
    });
    await toast.getByRole("button", { name: "Cancel" }).waitFor();
    await workbench.screenshot("debuginfod-fetching");
    isHeld = false;
    for (const reply of held) reply();
    await expect.poll(names).toContain("mix");
    await workbench.page
      .locator(".notification-toast", { hasText: "debuginfod:" })
      .waitFor({ state: "detached" });
    await profile.click("mix");
    await workbench.editor("mix.h").waitFor();
    expect(await workbench.cursorLine("mix.h")).toBe(4);
    await workbench.screenshot("debuginfod-source");
  });
});
