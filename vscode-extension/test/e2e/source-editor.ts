import { cpSync, existsSync } from "node:fs";
import path from "node:path";
import type { Locator } from "playwright-core";
import { expect, inject } from "vitest";
import { TESTDATA } from "../support/paths";
import { Workbench } from "./workbench";

const SAMPLES = [
  "go-search",
  "phases",
  "python-pyspy",
  "node-ts",
  "cpp-callgrind",
  "java-jfr",
  "julia",
];

/** The window on several programs of testdata/, in a copy that several test files share. */
export function openSamples(): Promise<Workbench> {
  const copy = path.join(inject("codeServer")?.data ?? "", "samples");
  for (const folder of existsSync(copy) ? [] : SAMPLES) {
    cpSync(path.join(TESTDATA, folder), path.join(copy, folder), { recursive: true });
  }
  return Workbench.open("samples");
}

export function statusItem({ page }: Workbench): Locator {
  return page.locator(".statusbar-item:has(.codicon-flame)");
}

export async function expectText(element: Locator, text: string): Promise<void> {
  const read = async () => (await element.allInnerTexts()).join(" ").replace(/\s+/g, " ");
  await expect.poll(read).toContain(text);
}

/** One source file in the window. */
export class SourceEditor {
  constructor(
    private readonly workbench: Workbench,
    private readonly name: string,
  ) {}

  get element(): Locator {
    return this.workbench.editor(this.name);
  }

  async expectCursor(line: number): Promise<void> {
    await expect.poll(() => this.workbench.cursorLine(this.name)).toBe(line);
  }

  /** Waits until the column has these figures beside these lines. */
  async expectCosts(costs: Record<number, string | undefined>): Promise<void> {
    const read = async (line: string) => [line, await this.workbench.costAt(this.name, +line)];
    await expect
      .poll(
        async () => Object.fromEntries(await Promise.all(Object.keys(costs).map(read))) as object,
      )
      .toEqual(costs);
  }

  /** Gives it the focus, with the cursor on `line`. */
  async goTo(line: number): Promise<void> {
    // A tall hover can cover the editor's tab, and stays while the pointer is on its line.
    await this.workbench.page.mouse.move(0, 0);
    await this.workbench.selectTab(this.name);
    await this.workbench.page.keyboard.press("Control+g");
    await this.workbench.quickInput.fill(`:${line}`);
    await this.workbench.endQuickInput("Enter");
    await this.expectCursor(line);
  }

  /**
   * Finds a code lens that can be clicked. When a file is opened again, VS Code first shows the
   * titles of its last lenses as plain text, and replaces them with links after a delay.
   */
  lens(title: string): Locator {
    return this.element.locator(".codelens-decoration a", { hasText: title });
  }

  /** The row of the line in sight that holds `code`. */
  row(code: string): Locator {
    return this.element.locator(".view-line", { hasText: code }).first();
  }

  /** A CSS property of the figure before or after the line that holds `code`. */
  cellStyle(code: string, property: string, side = "::before"): Promise<string | undefined> {
    return this.row(code)
      .locator('[class*="ced-"]')
      .evaluateAll(
        (spans, [at, name]) =>
          spans
            .map((span) => getComputedStyle(span, at))
            .find((style) => style.content !== "none")
            ?.getPropertyValue(name),
        [side, property] as const,
      );
  }

  /** The texts that are drawn after the ends of the lines in sight. */
  notesAfterLines(): Promise<string[]> {
    return this.element
      .locator('.view-line [class*="ced-"]')
      .evaluateAll((spans) =>
        spans.map((span) =>
          getComputedStyle(span, "::after").content.slice(1, -1).replace(/\s+/g, " ").trim(),
        ),
      );
  }

  /** Rests the pointer on the figure of the line that holds `code`. */
  async hover(code: string, { hasLenses = true } = {}): Promise<Locator> {
    const hover = this.workbench.page.locator(".monaco-hover:visible", { hasText: "Total" });
    // The column and the lenses arrive after the text, and would move the line from under the pointer.
    await this.row(code).locator('[class*="ced-"]').first().waitFor({ state: "attached" });
    const lens = this.element.locator(".codelens-decoration").first();
    if (hasLenses) await lens.waitFor({ state: "attached" });
    await this.workbench.page.mouse.move(0, 0);
    await hover.waitFor({ state: "hidden" });
    await this.row(code).hover({ position: { x: 25, y: 8 } });
    await hover.waitFor();
    await hover.evaluate((box) => Promise.all(box.getAnimations().map((fade) => fade.finished)));
    return hover;
  }
}
