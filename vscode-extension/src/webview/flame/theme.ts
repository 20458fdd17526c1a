/** The parts of VS Code's theme that drawing needs, since a canvas cannot use CSS variables. */
export interface Theme {
  dark: boolean;
  highContrast: boolean;
  background: string;
  foreground: string;
  accent: string;
  fontFamily: string;
}

/** Reads the theme from the CSS variables and attributes that VS Code sets on the page. */
export function readTheme(): Theme {
  const style = getComputedStyle(document.documentElement);
  const variable = (name: string) => style.getPropertyValue(`--vscode-${name}`).trim();
  const kind = document.body.dataset.vscodeThemeKind ?? "vscode-dark";
  return {
    dark: !kind.endsWith("light"),
    highContrast: kind.includes("high-contrast"),
    background: variable("editor-background"),
    foreground: variable("editor-foreground"),
    accent: variable("focusBorder"),
    fontFamily: variable("font-family") || "sans-serif",
  };
}

/** Calls `listener` whenever the theme may have changed, for as long as the page lives. */
export function watchTheme(listener: (theme: Theme) => void): void {
  const observer = new MutationObserver(() => listener(readTheme()));
  observer.observe(document.documentElement, { attributeFilter: ["style"] });
  observer.observe(document.body, { attributeFilter: ["data-vscode-theme-kind"] });
}
