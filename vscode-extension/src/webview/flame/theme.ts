/** What a canvas needs to know of the editor's theme, since it cannot use CSS. */
export interface Theme {
  dark: boolean;
  highContrast: boolean;
  background: string;
  foreground: string;
  accent: string;
  fontFamily: string;
}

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

export function watchTheme(listener: (theme: Theme) => void): void {
  const observer = new MutationObserver(() => listener(readTheme()));
  observer.observe(document.documentElement, { attributeFilter: ["style"] });
  observer.observe(document.body, { attributeFilter: ["data-vscode-theme-kind"] });
}
