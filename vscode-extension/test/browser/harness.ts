// The real webview in a plain page, with the real session and daemon behind it. Only what VS Code
// itself would do, such as opening an editor, is recorded instead of done.
import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished } from "vitest";
import * as rpc from "vscode-jsonrpc/node";
import { webviewPage } from "../../src/host/profile-editor/page";
import type { Connection, LoadListener } from "../../src/host/daemon/connection";
import { Session } from "../../src/host/tabs/session";
import type { Located, Opened } from "../../src/protocol";
import type {
  FromWebview,
  Inputs,
  JumpResult,
  Settings,
  ToWebview,
} from "../../src/shared/messages";
import { findChromium, newPage, reportSkipped } from "../support/chromium";
import { DAEMON, EXTENSION, TESTDATA } from "../support/paths";
import { ProfilePage } from "../support/profile-page";
import { scratchFolder } from "../support/scratch";
import { serve } from "../support/serve";

/** Whether the browser tests must be skipped. Pass it to `describe.skipIf`. */
export const noChromium = !findChromium();
if (noChromium) reportSkipped("the tests of the panels", "Chromium");

const SAMPLE = path.join(TESTDATA, "go-search");
export const sample = (name: string) => path.join(SAMPLE, name);
export const CPU = sample("before.cpu.pb.gz");

/**
 * Writes a temporary profile from lines of folded stacks, such as `main;parse 12`. Returns its
 * path.
 */
export function folded(lines: string[], name = "test.folded"): string {
  const file = path.join(scratchFolder(), name);
  writeFileSync(file, lines.join("\n") + "\n");
  return file;
}

const THEME = {
  "font-family": "sans-serif",
  foreground: "#cccccc",
  "editor-background": "#1f1f1f",
  "editor-foreground": "#cccccc",
  focusBorder: "#0078d4",
};

function serveWebview(): Promise<string> {
  const types: Record<string, string> = { ".css": "text/css", ".js": "text/javascript" };
  return serve(({ url = "/" }, response) => {
    const name = path.basename(url.replace(/\?.*/, ""));
    response.setHeader(
      "Content-Type",
      `${types[path.extname(name)] ?? "text/html"}; charset=utf-8`,
    );
    const isAsset = url.startsWith("/dist/");
    response.end(
      isAsset ? readFileSync(path.join(EXTENSION, "dist", name)) : webviewPage("/dist", "'self'"),
    );
  });
}

/** A profile tab with its own daemon. The test fails if the page logs an error. */
export class Tab extends ProfilePage {
  /** The location that each jump to source would have opened. */
  readonly jumps: Located[] = [];
  readonly shownLines: { uri: string; line: number }[] = [];
  /** What the next jumps are answered with, in place of the daemon's reason. */
  readonly jumpResults: JumpResult[] = [];
  clipboard = "";
  /** The path of the file last exported, by its extension. */
  readonly saved = new Map<string, string>();
  settings: Settings = { fontSize: 12, direction: "icicle", palette: "package", savedViews: {} };
  session!: Session;
  daemon!: Connection;
  /** The listener of the latest load, through which a test can stand in for a slow one. */
  loadListener!: LoadListener;
  /** What the page has thrown, or logged as an error. */
  readonly errors: string[] = [];
  /** Requests to the daemon wait for this promise, so a pending one simulates a busy daemon. */
  stall: Promise<unknown> = Promise.resolve();

  /**
   * Opens a tab until the test ends. `state` is its stored state, and `settings` go to the daemon.
   */
  static async open(
    inputs: string | Inputs,
    { width = 1100, pixelRatio = 1, wait = true, state = {}, settings = {} } = {},
  ): Promise<Tab> {
    const tab = new Tab(await newPage(width, 700, pixelRatio));
    const { errors } = tab;
    tab.page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
    tab.page.on("console", (message) => {
      if (message.type() === "error") errors.push(message.text());
    });
    await tab.connect(typeof inputs === "string" ? { sources: [inputs] } : inputs, state, settings);
    await tab.page.goto(await serveWebview());
    onTestFinished(async () => {
      await tab.page.context().close();
      expect(errors).toEqual([]);
    });
    if (wait) await tab.settled();
    return tab;
  }

  post(message: ToWebview): void {
    const deliver = (json: string) => postMessage(JSON.parse(json));
    // This fails only while the page is closing or reloading, when VS Code also drops messages.
    this.page.evaluate(deliver, JSON.stringify(message)).catch(() => undefined);
  }

  configure(change: Partial<Settings>): void {
    this.settings = { ...this.settings, ...change };
    this.post({ type: "settings", settings: this.settings });
  }

  async keys(...keys: string[]): Promise<void> {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.settled();
    }
  }

  /** Returns the names of the boxes at one depth of a graph, from left to right. */
  async level(depth: number, graph?: string): Promise<string[]> {
    return (await this.boxes(graph)).filter((box) => box.depth === depth).map((box) => box.name);
  }

  /** Returns the flame graph below its root as text, with a `/` between levels: `main / a b`. */
  async shape(): Promise<string> {
    const levels: string[][] = [];
    for (const { depth, name } of await this.boxes()) (levels[depth] ??= []).push(name);
    return levels
      .slice(1)
      .map((level) => level.join(" "))
      .join(" / ");
  }

  /** Waits until there have been `count` jumps, and returns the last as `file:line`. */
  async jumpedTo(count: number): Promise<string> {
    await expect.poll(() => this.jumps.length).toBe(count);
    const { uri = "", line = 0 } = this.jumps.at(-1) ?? {};
    return `${path.basename(uri)}:${line}`;
  }

  /** Picks an item of the Export menu, and returns the content of the saved file. */
  async exported(item: string, extension: string): Promise<Buffer> {
    this.saved.delete(extension);
    await this.press("Export");
    await this.menuItem(item);
    await expect.poll(() => this.saved.has(extension), { message: item }).toBe(true);
    return readFileSync(this.saved.get(extension) ?? "");
  }

  private async connect(inputs: Inputs, state: object, settings: object): Promise<void> {
    const folder = scratchFolder();
    const child = spawn(DAEMON, ["serve"], {
      stdio: ["pipe", "pipe", "ignore"],
      env: { ...process.env, XDG_CACHE_HOME: folder },
    });
    const wire = rpc.createMessageConnection(child.stdout, child.stdin);
    onTestFinished(() => {
      wire.dispose();
      child.kill();
    });
    wire.listen();
    await wire.sendRequest("initialize", {
      workspaceFolders: [{ uri: pathToFileURL(SAMPLE).href }],
    });
    await wire.sendNotification("initialized", {});
    await wire.sendNotification("workspace/didChangeConfiguration", {
      settings: { emberline: settings },
    });

    const daemon: Connection = {
      request: async (method, params, signal) => {
        await this.stall;
        const source = new rpc.CancellationTokenSource();
        signal?.addEventListener("abort", () => source.cancel());
        return wire.sendRequest(method, params, source.token);
      },
      open: (params, listener, signal) => {
        this.loadListener = listener;
        return daemon.request("profile/open", params, signal);
      },
      report: () => undefined,
    };
    this.daemon = daemon;
    const profile = () => this.session.opened?.profile ?? 0;
    const save = async (extension: string, write: (file: string) => unknown) => {
      const file = path.join(folder, `export.${extension}`);
      await write(file);
      this.saved.set(extension, file);
      return path.basename(file);
    };
    this.session = new Session(daemon, inputs, {
      post: (message) => this.post(message),
      settings: () => this.settings,
      changed: () => undefined,
      editor: {
        jump: async ({ view, selection }) => {
          const found = await daemon.request("source/locate", {
            profile: profile(),
            view,
            ...selection,
          });
          this.jumps.push(found);
          return this.jumpResults.shift() ?? { reason: found.reason };
        },
        copy: ({ text }) => void (this.clipboard = text),
        showLine: (place) => void this.shownLines.push(place),
        isFocusBeside: () => false,
        disassemble: () => undefined,
        pickBinary: () => undefined,
        saveFile: ({ extension, content, encoding }) =>
          save(extension, (file) => writeFileSync(file, content, encoding)),
        export: ({ format, extension, view }) =>
          save(extension, (output) =>
            daemon.request("view/export", { profile: profile(), view, format, output }),
          ),
        requery: () => undefined,
        saveView: () => undefined,
        deleteView: () => undefined,
        run: () => undefined,
      },
    });
    wire.onNotification("profile/changed", (opened: Opened) => this.session.revise(opened));

    await this.page.exposeFunction("toHost", (json: string) =>
      this.session.receive(JSON.parse(json) as FromWebview),
    );
    await this.page.addInitScript(
      ([theme, stored]) => {
        const { toHost } = window as unknown as { toHost: (json: string) => void };
        const api = {
          postMessage: (message: unknown) => toHost(JSON.stringify(message)),
          getState: (): unknown => JSON.parse(sessionStorage.getItem("state") ?? stored),
          setState: (state: unknown) => sessionStorage.setItem("state", JSON.stringify(state)),
        };
        const acquireVsCodeApi = () => {
          for (const [name, value] of Object.entries(theme)) {
            document.documentElement.style.setProperty(`--vscode-${name}`, value);
          }
          return api;
        };
        Object.assign(window, { acquireVsCodeApi });
      },
      [THEME, JSON.stringify(state)] as const,
    );
    void this.session.load();
  }
}
