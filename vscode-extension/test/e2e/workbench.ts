import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Frame, Locator, Page } from "playwright-core";
import { expect, inject, onTestFailed } from "vitest";
import { escapeRegex } from "../../src/shared/patterns";
import { newPage, saveScreenshot, screenshot } from "../support/chromium";
import { ProfilePage } from "../support/profile-page";
import { type ThemeName, THEMES } from "../support/themes";
import type { CodeServer } from "./code-server";
import { KEYS } from "./keys";

const server = inject("codeServer");

/** For `describe.skipIf`. */
export const noVsCode = !server;

const WINDOW = { width: 1440, height: 860 };

let shared: Workbench | undefined;

/** Real VS Code in a browser, driven as a user drives it. */
export class Workbench {
  /** The workspace's folder on disk. */
  folder = "";
  /** The address that the page shows, while the next test can go on with it. */
  private loaded: string | undefined;

  private constructor(
    readonly page: Page,
    readonly server: CodeServer,
  ) {}

  /**
   * The window that all tests share, on a folder of a copy of testdata/, with no editor open.
   * Another folder than the last test's costs a reload; with none, the window is empty.
   */
  static async open(folder?: string): Promise<Workbench> {
    if (!server) throw new Error("There is no VS Code to test in.");
    shared ??= new Workbench(await newPage(WINDOW.width, WINDOW.height), server);
    const { page } = shared;
    onTestFailed(({ task }) => saveScreenshot(page, `failed-${task.name.replace(/\W+/g, "-")}`));
    shared.folder = folder === undefined ? "" : path.join(server.data, folder);
    const query = shared.folder ? `folder=${encodeURIComponent(shared.folder)}` : "ew=true";
    if (shared.loaded !== query) {
      await page.goto(`${server.url}?${query}`);
      await shared.ready();
      shared.loaded = query;
    }
    await shared.resize(WINDOW.width);
    if (await shared.quickInput.isVisible()) await shared.endQuickInput("Escape");
    await shared.closeAllEditors();
    return shared;
  }

  /** Leaves the page, so that the next `open` loads the window anew. */
  async close(): Promise<void> {
    this.loaded = undefined;
    await this.page.goto("about:blank");
  }

  resize(width: number): Promise<void> {
    return this.page.setViewportSize({ ...WINDOW, width });
  }

  async reload(): Promise<void> {
    // Unlike the browser's reload, this waits until the workbench has saved its state.
    const title = "Developer: Reload Window";
    await this.searchPalette(title);
    await Promise.all([this.page.waitForEvent("load"), this.quickRow(title).click()]);
    await this.ready();
  }

  /** Runs a command by its exact title in the palette. */
  async command(title: string): Promise<void> {
    await this.searchPalette(title);
    await this.quickRow(title).click();
    await this.afterTimers();
  }

  /** Opens the command palette and types `text` into it. */
  async searchPalette(text: string): Promise<void> {
    await this.openQuickInput("workbench.action.showCommands");
    await this.quickInput.fill(`>${text}`);
  }

  /** Types into the open quick pick, and clicks the row whose label is `label`. */
  async pick(label: string, typed = label): Promise<void> {
    await this.quickRow("").waitFor();
    await this.quickInput.fill(typed);
    await this.quickRow(label).click();
    await this.afterTimers();
  }

  /** Accepts the save dialog's suggestion, which must be `file`. */
  async saveAs(file: string): Promise<void> {
    const replaces = existsSync(file);
    await expect.poll(() => this.quickInput.inputValue()).toBe(file);
    await this.endQuickInput("Enter");
    if (!replaces) return;
    await this.page.locator(".quick-input-widget", { hasText: "already exists" }).waitFor();
    await this.endQuickInput("Enter");
  }

  /** Clicks an entry of the open file dialog, once its folder has been read. */
  async browseTo(name: string): Promise<void> {
    await this.quickRow(name).click();
    await this.afterTimers();
  }

  /** Fills in the open input box. */
  async answer(text: string): Promise<void> {
    await this.page.locator(".quick-input-message:visible").waitFor();
    await this.quickInput.fill(text);
    await this.endQuickInput("Enter");
  }

  explorerItem(name: string): Locator {
    return this.page.locator(".explorer-folders-view").getByRole("treeitem", { name, exact: true });
  }

  /** Selects files in the Explorer, and picks an item of their context menu. */
  async explorerMenu(names: string[], item: string): Promise<void> {
    await this.page.locator(".explorer-folders-view .monaco-list").press("Escape");
    for (const name of names) await this.explorerItem(name).click({ modifiers: ["Control"] });
    await this.explorerItem(names[0] ?? "").click({ button: "right" });
    // The menu ignores a click that comes too soon after it opened, but not a key.
    await this.page.getByRole("menuitem", { name: item }).hover();
    await this.page.keyboard.press("Enter");
  }

  get quickInput(): Locator {
    return this.page.locator(".quick-input-widget .quick-input-box input");
  }

  /** Accepts or dismisses the open quick input, and waits until keys go elsewhere again. */
  async endQuickInput(key: "Enter" | "Escape"): Promise<void> {
    await this.quickInput.press(key);
    await this.afterTimers();
  }

  /** Opens a profile from the workspace's list, by its file name, and waits for its graph. */
  async openProfile(name: string): Promise<ProfilePage> {
    await this.openQuickInput("emberline.openProfile");
    await this.pick(name);
    const profile = await this.profile(name);
    await profile.settled();
    return profile;
  }

  /**
   * Opens a file of the workspace by its name. A file that was just written needs its whole path,
   * because the search by name may use an older list of files.
   */
  async openFile(file: string): Promise<Locator> {
    const name = path.basename(file);
    await this.openQuickInput("workbench.action.quickOpen");
    await this.quickInput.fill(file);
    // Rows move as results arrive, so a click could land on another file.
    await this.page.locator(".quick-input-list .focused .label-name", { hasText: name }).waitFor();
    await this.endQuickInput("Enter");
    await this.editor(name).waitFor();
    return this.editor(name);
  }

  /** The content of the profile tab with this title. */
  async profile(title: string): Promise<ProfilePage> {
    let found: Frame | undefined;
    const find = async () => {
      for (const frame of this.page.frames()) {
        const main = frame.locator(`main[aria-label=${JSON.stringify(title)}]`);
        if (await main.count().catch(() => 0)) found = frame;
      }
      return found !== undefined;
    };
    await expect.poll(find, { message: `a tab for ${title}` }).toBe(true);
    return new ProfilePage(this.page, found);
  }

  editor(name: string): Locator {
    return this.page.locator(`.monaco-editor[data-uri$=${JSON.stringify(name)}]`).first();
  }

  tab(title: string): Locator {
    return this.page.locator(".tabs-container .tab", { hasText: title }).first();
  }

  /** Clicks a tab, and waits until its editor has been given the focus. */
  async selectTab(title: string): Promise<void> {
    await this.tab(title).click();
    await this.afterTimers();
  }

  /** The text of the cost column beside a line that is in sight; undefined if there is none. */
  costAt(name: string, line: number): Promise<string | undefined> {
    return this.editor(name).evaluate((editor, wanted) => {
      const top = [...editor.querySelectorAll(".line-numbers")].find(
        (number) => number.textContent === String(wanted),
      )?.parentElement?.style.top;
      const cell = [...editor.querySelectorAll<HTMLElement>(".view-line")]
        .find((row) => row.style.top === top)
        ?.querySelector('[class*="ced-"]');
      if (!cell) return undefined;
      return getComputedStyle(cell, "::before").content.slice(1, -1).replace(/\s+/g, " ").trim();
    }, line);
  }

  /** The number of the line that holds an editor's cursor. */
  cursorLine(name: string): Promise<number> {
    return this.editor(name).locator(".active-line-number").textContent().then(Number);
  }

  /** Changes the user's settings; `undefined` removes one. It takes effect after a `reload`. */
  configure(change: Record<string, unknown>): void {
    const settings = JSON.parse(readFileSync(this.server.settings, "utf8")) as object;
    writeFileSync(this.server.settings, JSON.stringify({ ...settings, ...change }));
  }

  async setTheme(theme: ThemeName): Promise<void> {
    await this.command("Preferences: Color Theme");
    await this.quickRow("").waitFor();
    await this.quickInput.fill(THEMES[theme].name);
    await this.page.locator(".quick-input-list .focused", { hasText: THEMES[theme].name }).click();
    await this.page.locator(`.monaco-workbench.${THEMES[theme].class}`).waitFor();
  }

  screenshot(name: string): Promise<void> {
    return screenshot(this.page, name);
  }

  async closeAllEditors(): Promise<void> {
    const tabs = this.page.locator(".tabs-container .tab");
    const dirty = this.page.locator(".tabs-container .tab.dirty");
    for (let left = await dirty.count(); left > 0; left = await dirty.count()) {
      await this.selectTab(await dirty.first().locator(".label-name").innerText());
      await this.command("View: Revert and Close Editor");
      await expect.poll(() => dirty.count()).toBeLessThan(left);
    }
    await this.press("workbench.action.closeAllGroups");
    await tabs.first().waitFor({ state: "detached" });
  }

  /**
   * Waits for VS Code's timers that have no delay, which a key press can overtake. One such timer
   * focuses the editor of a clicked tab. Another notes that a quick input has lost the focus, and
   * until then Enter and the arrow keys still go to that input. The timers run in order, so VS
   * Code's have run once a later one has.
   */
  private async afterTimers(): Promise<void> {
    await this.page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
  }

  /** Presses the key of a command, with the focus outside any webview. */
  private async press(command: keyof typeof KEYS): Promise<void> {
    // A webview passes keys on to the workbench, but not while it is loading or closing.
    await this.page.evaluate(() => {
      if (document.activeElement instanceof HTMLIFrameElement) {
        document.querySelector<HTMLElement>(".part.statusbar")?.focus();
      }
    });
    await this.page.keyboard.press(KEYS[command]);
  }

  private async openQuickInput(command: keyof typeof KEYS): Promise<void> {
    await this.quickInput.waitFor({ state: "hidden" });
    await this.press(command);
    await this.quickInput.waitFor();
  }

  /** Waits until VS Code knows the commands and editors of all extensions. */
  private async ready(): Promise<void> {
    // VS Code's late contributions start when it is idle. One of them says that the workspace is
    // trusted, and until then the palette has no command that records.
    const marks = ["code/didCreateWorkbenchContributions/3", "code/didLoadExtensions"];
    await this.page.waitForFunction(
      (names) => names.every((name) => performance.getEntriesByName(name).length > 0),
      marks,
      { timeout: 120_000 },
    );
    await this.restoredWebviews();
    // The commands are known at this point, but custom editors only once the extension host runs.
    // An answer from the extension proves that it does.
    await this.openQuickInput("emberline.openProfile");
    await this.page.locator(".quick-input-title", { hasText: "Open Profile" }).waitFor();
    await this.endQuickInput("Escape");
  }

  /** VS Code focuses a restored webview once it has loaded, which would close a quick input. */
  private async restoredWebviews(): Promise<void> {
    const restored = await this.page.locator("[id^=webview-editor-element-]").count();
    const hasContent = (frame: Frame) =>
      frame
        .locator("#active-frame")
        .count()
        .catch(() => 0);
    const loaded = async () =>
      (await Promise.all(this.page.frames().map(hasContent))).filter(Boolean).length;
    await expect.poll(loaded, { message: "restored webviews" }).toBeGreaterThanOrEqual(restored);
  }

  private quickRow(label: string): Locator {
    const exactly = new RegExp(`^\\s*${escapeRegex(label)}$`);
    return this.page
      .locator(".quick-input-list .monaco-list-row .label-name:visible")
      .filter({ hasText: label ? exactly : /./ })
      .first();
  }
}
