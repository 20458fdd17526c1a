// The colours that VS Code gives a webview in three of its themes, for tests in a plain page.
// test/e2e/looks.test.ts holds the records to what real VS Code gives.
import { readFileSync } from "node:fs";
import path from "node:path";
import type { Frame } from "playwright-core";
import { EXTENSION } from "./paths";

/** Each theme's name in VS Code, and the classes that it gives the workbench and a webview. */
export const THEMES = {
  dark: { name: "Dark Modern", class: "vs-dark", kind: "vscode-dark" },
  light: { name: "Light Modern", class: "vs", kind: "vscode-light" },
  contrast: { name: "Default High Contrast", class: "hc-black", kind: "vscode-high-contrast" },
};

export type ThemeName = keyof typeof THEMES;
export const THEME_NAMES = Object.keys(THEMES) as ThemeName[];

export const themeFile = (theme: ThemeName) =>
  path.join(EXTENSION, "test/support/themes", `${theme}.json`);

/** Waits until a real webview has the theme, and returns the colours that the tab uses as JSON. */
export async function colorsOf(frame: Frame, theme: ThemeName): Promise<string> {
  const styles = readFileSync(path.join(EXTENSION, "dist/webview.css"), "utf8");
  const used = new Set([...(styles.match(/--vscode-[\w-]+/g) ?? []), "--vscode-editor-foreground"]);
  await frame.locator(`body[data-vscode-theme-id="${THEMES[theme].name}"]`).waitFor();
  const colors = await frame.evaluate(
    (names) => names.map((name) => [name, document.documentElement.style.getPropertyValue(name)]),
    [...used].filter((name) => !name.includes("font")).sort(),
  );
  return `${JSON.stringify(Object.fromEntries(colors), undefined, 2)}\n`;
}

/** Gives a plain page a theme, as VS Code does. A colour that the theme lacks is "", and unset. */
export async function applyTheme(frame: Frame, theme: ThemeName): Promise<void> {
  const recorded = JSON.parse(readFileSync(themeFile(theme), "utf8")) as Record<string, string>;
  await frame.evaluate(
    ([kind, colors]) => {
      for (const [name, value] of Object.entries(colors)) {
        document.documentElement.style.setProperty(name, value);
      }
      document.body.className = document.body.dataset.vscodeThemeKind = kind;
    },
    [THEMES[theme].kind, recorded] as const,
  );
}
