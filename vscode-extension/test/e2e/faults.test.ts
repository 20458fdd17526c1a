// The daemon dies, will not start or is slow; the disk fills; the editor goes.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { DAEMON } from "../support/paths";
import type { ProfilePage } from "../support/profile-page";
import { write } from "../support/write";
import { daemonOf, processesOf } from "./processes";
import { expectText, openSamples, SourceEditor, statusItem } from "./source-editor";
import { noVsCode, type Workbench } from "./workbench";

const CPU = "before.cpu.pb.gz";
const HEAP = "before.heap.pb.gz";
const DISTANCE = "example.com/search/index.distance";

/** Kills the daemon, and waits until the tab has noticed. */
async function killDaemon({ server }: Workbench, profile: ProfilePage): Promise<void> {
  const header = await profile.frame.locator(".header").elementHandle();
  process.kill((await daemonOf(server)).pid, "SIGKILL");
  await header.waitForElementState("hidden");
}

/** Takes the installed daemon away until the test ends, and gives its path. */
async function removeDaemon(workbench: Workbench, profile: ProfilePage): Promise<string> {
  const program = (await daemonOf(workbench.server)).command.replace(/ serve$/, "");
  renameSync(program, `${program}.kept`);
  onTestFinished(() => renameSync(`${program}.kept`, program));
  await killDaemon(workbench, profile);
  await expectText(profile.frame.locator(".notice h2"), "daemon is not running");
  return program;
}

describe.skipIf(noVsCode)("faults", () => {
  test("a killed daemon comes back with every tab as it was, until it dies too often", async () => {
    const workbench = await openSamples();
    const heap = await workbench.openProfile(HEAP);
    await heap.frame.getByLabel("Metric").selectOption("alloc_objects");
    await heap.showPanel("Functions");
    const table = await heap.rows();
    const cpu = await workbench.openProfile(CPU);
    await cpu.frameMenu("runtime.makeslice", "Drop stacks through this");
    await cpu.doubleClick("main.serve");
    await cpu.click(DISTANCE);
    const index = new SourceEditor(workbench, "index.go");
    await index.expectCursor(58);
    await index.goTo(48);
    await workbench.page.keyboard.press("Enter");
    await index.expectCosts({ 56: "0.2%", 59: "13.7%" });
    const looks = async () => [
      await cpu.boxes(),
      ...(await Promise.all([".chips", ".crumbs", ".details"].map((part) => cpu.text(part)))),
    ];
    await expectText(cpu.frame.locator(".details"), "index.go:59");
    const before = await looks();

    await killDaemon(workbench, cpu);
    await expect.poll(looks).toEqual(before);
    await expectText(statusItem(workbench), `${CPU} · cpu · in main.serve · filtered`);
    // Only the new daemon can follow a new edit, and it must know of the unsaved one.
    await workbench.page.keyboard.press("Enter");
    await index.expectCosts({ 57: "0.2%", 60: "13.7%" });
    await expectText(await index.hover("smallest(prev"), "740 ms (13.7%)");

    for (let crashes = 2; crashes <= 4; crashes++) {
      await cpu.box(DISTANCE);
      await killDaemon(workbench, cpu);
      if (crashes < 4) await cpu.frame.locator(".header").waitFor();
    }
    await expectText(cpu.frame.locator(".notice"), "It keeps stopping. It was killed (SIGKILL)");
    await expectText(workbench.page.locator(".output-view"), "was not started again");
    await index.expectCosts({ 60: undefined });
    expect(processesOf(workbench.server).filter((p) => p.command.endsWith(" serve"))).toEqual([]);
    await workbench.screenshot("daemon-keeps-stopping");

    await workbench.command("Notifications: Clear All Notifications");
    await workbench.command("View: Toggle Panel Visibility");
    await cpu.press("Try again");
    await index.expectCosts({ 60: "13.7%" });
    await workbench.selectTab(HEAP);
    await expect
      .poll(() => heap.rows().then((rows) => rows[0]?.slice(0, 3)))
      .toEqual(table[0]?.slice(0, 3));
  });

  test("a daemon that cannot start says why, in the tab alone", async () => {
    const workbench = await openSamples();
    const profile = await workbench.openProfile(CPU);
    const program = await removeDaemon(workbench, profile);
    const expectReason = async (reason: string) => {
      await profile.button("Try again").click();
      await expectText(profile.frame.locator(".notice"), `Could not start ${program}. ${reason}`);
    };
    const reply = JSON.stringify({
      jsonrpc: "2.0",
      id: 0,
      result: { capabilities: {}, serverInfo: { name: "other" } },
    });
    const notOurs = "It does not speak Emberline's protocol";

    // Each reason differs from the notice before it, which proves that its start is over.
    write(program, "");
    await expectReason("It is not an executable file.");
    rmSync(program);
    await expectReason("There is no such file.");
    for (const [script, reason] of [
      ["echo 'no library' >&2; exit 3", "It exited with status 3. It last logged “no library”"],
      ["echo Welcome; sleep 600", `${notOurs}: it printed “Welcome”`],
      ["exec cat", `${notOurs}: Unhandled method initialize`],
      [
        `read -r _; printf 'Content-Length: ${reply.length}\\r\\n\\r\\n${reply}'; sleep 600`,
        `${notOurs}: it is another language server, other.`,
      ],
    ] as const) {
      write(program, `#!/bin/sh\n${script}\n`, 0o755);
      await expectReason(reason);
    }
    await workbench.screenshot("daemon-cannot-start");
    expect(await workbench.page.locator(".notification-toast").allInnerTexts()).toEqual([]);
    expect(processesOf(workbench.server).filter((p) => p.command === "sleep 600")).toEqual([]);
  });

  test("typing a filter or a search cancels the request before it in the daemon", async () => {
    const workbench = await openSamples();
    const profile = await workbench.openProfile(CPU);
    const program = await removeDaemon(workbench, profile);
    const notes = write(path.join(workbench.server.home, "messages"), "");
    const proxy = [process.execPath, `${import.meta.dirname}/slow-daemon.mjs`, notes, DAEMON];
    write(program, `#!/bin/sh\nexec '${proxy.join("' '")}' serve\n`, 0o755);
    await profile.button("Try again").click();
    await profile.frame.locator(".header").waitFor();

    const sent = () =>
      readFileSync(notes, "utf8")
        .split("\n")
        .slice(0, -1)
        .map(
          (line) => JSON.parse(line) as { id?: number; method: string; params: { id?: number } },
        );
    const asked = (text: string) => sent().filter((m) => JSON.stringify(m).includes(`"${text}"`));
    const cancelled = () =>
      sent().flatMap((m) => (m.method === "$/cancelRequest" ? m.params.id : []));
    const supersede = async (label: string, first: string, methods: string[]) => {
      const field = profile.frame
        .getByLabel(label, { exact: true })
        .and(profile.frame.locator("input"));
      await field.fill(first);
      await expect
        .poll(() =>
          asked(first)
            .map(({ method }) => method)
            .sort(),
        )
        .toEqual(methods);
      const ids = asked(first).map(({ id }) => id);
      expect(cancelled().filter((id) => ids.includes(id))).toEqual([]);
      await field.fill("distance");
      await expect.poll(cancelled).toEqual(expect.arrayContaining(ids));
      await profile.settled();
    };

    await profile.press("Filters");
    await supersede("Keep only stacks through", "slow filter", ["view/flame"]);
    expect(await profile.text(".kept")).toBe("70.3% of the profile remains");
    await profile.press("Close filters");
    await profile.press("Search");
    await supersede("Search", "slow search", ["view/flame", "view/search"]);
    expect(await profile.text(".matches")).toMatch(/^1 match · 3\.81 s/);
    await profile.showPanel("Functions");
    await supersede("Search", "slow rows", ["view/top"]);
    expect(await profile.rows()).toHaveLength(1);
    // The next test gets the installed daemon again.
    rmSync(program);
    await killDaemon(workbench, profile);
  });

  test("a source that is found after its profile was closed does not open", async () => {
    const workbench = await openSamples();
    const profile = await workbench.openProfile(CPU);
    const program = await removeDaemon(workbench, profile);
    // The daemon's answers pass through `cat`, and wait while that is stopped.
    const notes = write(path.join(workbench.server.home, "answers"), "");
    write(program, `#!/bin/sh\n'${DAEMON}' serve | tee '${notes}' | cat -u\n`, 0o755);
    await profile.button("Try again").click();
    await profile.frame.locator(".header").waitFor();
    const point = await profile.pointOf(DISTANCE);
    const pipes = processesOf(workbench.server).filter(({ command }) => command === "cat -u");
    try {
      for (const { pid } of pipes) process.kill(pid, "SIGSTOP");
      await workbench.page.mouse.click(...point);
      await expect.poll(() => readFileSync(notes, "utf8")).toMatch(/"uri":"[^"]*index\.go"/);
      await workbench.closeAllEditors();
      await statusItem(workbench).waitFor({ state: "detached" });
    } finally {
      for (const { pid } of pipes) process.kill(pid, "SIGCONT");
    }
    const heap = await workbench.openProfile(HEAP);
    expect(await workbench.page.locator(".tabs-container .tab").allInnerTexts()).toEqual([HEAP]);
    rmSync(program);
    await killDaemon(workbench, heap);
  });

  test("an export that finds no room leaves the old file, and says so", async () => {
    const workbench = await openSamples();
    const profile = await workbench.openProfile(CPU);
    const folder = path.join(workbench.folder, "go-search");
    const file = write(path.join(folder, "before.cpu.html"), "the old export");
    onTestFinished(() => rmSync(file));
    const files = readdirSync(folder);
    const save = async () => {
      await profile.button("Export").click();
      await profile.menuItem("Flame graph that zooms and searches");
      await workbench.saveAs(file);
    };
    // Like a full disk, a limit on file size fails a write midway; unlike one, it needs no root.
    const host = (await daemonOf(workbench.server)).parent;
    const limit = (bytes: string) =>
      execFileSync("prlimit", [`--pid=${host}`, `--fsize=${bytes}:`]);

    limit("50000");
    try {
      await save();
      await expectText(
        profile.frame.locator(".note"),
        "Could not write before.cpu.html: file too large.",
      );
    } finally {
      limit("unlimited");
    }
    expect([readFileSync(file, "utf8"), readdirSync(folder)]).toEqual(["the old export", files]);
    await save();
    await expectText(profile.frame.locator(".note"), "Saved before.cpu.html.");
    expect(readFileSync(file, "utf8")).toMatch(/<\/html>\s*$/);
  });

  test.for(["is closed", "is killed"])("no process is left when the editor %s", async (how) => {
    const workbench = await openSamples();
    write(`${workbench.folder}/endless.js`, "setInterval(() => {}, 200);");
    await workbench.openProfile(CPU);
    await workbench.openFile(`${workbench.folder}/endless.js`);
    await workbench.command("Emberline: Profile…");
    await workbench.pick("endless.js");
    await workbench.answer("");
    const daemon = await daemonOf(workbench.server);
    const ours = () =>
      processesOf(workbench.server).filter((p) => /emberline serve|endless\.js/.test(p.command));
    await expect.poll(ours).toHaveLength(3);

    if (how === "is closed") {
      // Even a daemon that hangs must go.
      process.kill(daemon.pid, "SIGSTOP");
    } else {
      process.kill(daemon.parent, "SIGKILL");
    }
    await workbench.close();
    await expect.poll(ours).toEqual([]);
  });
});
