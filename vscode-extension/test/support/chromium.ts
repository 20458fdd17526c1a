import { existsSync } from "node:fs";
import path from "node:path";
import { type Browser, chromium, type Page } from "playwright-core";
import which from "which";
import { SCREENSHOTS } from "./paths";

export function findChromium(): string | undefined {
  // The headless shell has no window to build for each page, which makes it much cheaper.
  const names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
  const onPath = names.flatMap((name) => which.sync(name, { nothrow: true }) ?? []);
  return [process.env.EMBERLINE_CHROMIUM ?? "", ...onPath].find(existsSync);
}

/** Says loudly that tests were skipped for want of `missing`; under CI, fails instead. */
export function reportSkipped(tests: string, missing: string): void {
  const message = `SKIPPED ${tests}: no ${missing} was found. scripts/setup test installs it.`;
  if (process.env.CI) throw new Error(message);
  const rule = "!".repeat(message.length);
  process.stderr.write(`\n${rule}\n${message}\n${rule}\n\n`);
}

let browser: Promise<Browser> | undefined;

/** A page that can reach nothing but loopback. The browser ends with the worker that started it. */
export async function newPage(width: number, height: number, pixelRatio = 1): Promise<Page> {
  browser ??= chromium.launch({
    executablePath: findChromium(),
    ignoreDefaultArgs: ["--hide-scrollbars"],
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-gpu",
      "--disable-sync",
      "--no-first-run",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
  const context = await (
    await browser
  ).newContext({
    viewport: { width, height },
    deviceScaleFactor: pixelRatio,
    permissions: ["clipboard-read", "clipboard-write"],
  });
  context.setDefaultTimeout(45_000);
  return context.newPage();
}

/** Writes build/screenshots/NAME.png if EMBERLINE_SCREENSHOTS is set: no test reads it. */
export async function screenshot(page: Page, name: string): Promise<void> {
  if (process.env.EMBERLINE_SCREENSHOTS) await saveScreenshot(page, name);
}

export async function saveScreenshot(page: Page, name: string): Promise<void> {
  await page.screenshot({ path: path.join(SCREENSHOTS, `${name}.png`) });
}
