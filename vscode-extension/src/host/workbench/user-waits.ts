// Keeps the result of slow work from interrupting what the user has started meanwhile.
import * as vscode from "vscode";

/**
 * After this long, the user may be busy with something else. VS Code does not tell extensions of
 * an open quick pick or a focused terminal, and a quick pick closes when it loses the focus.
 */
const PROMPT_MS = 500;

export interface Wait {
  /** True once the user has typed or clicked in a text editor, or has started another wait. */
  hasMovedOn(): boolean;
  /** True only while the result still looks like the direct answer to the user's action. */
  mayTakeFocus(): boolean;
}

/** The last wait that was started, until the user types or clicks in a text editor. */
let current: Wait | undefined;

/** Call this when the user asks for work that ends by opening or moving an editor. */
export function startWait(): Wait {
  const start = performance.now();
  const wait: Wait = {
    hasMovedOn: () => current !== wait,
    mayTakeFocus: () => current === wait && performance.now() - start < PROMPT_MS,
  };
  current = wait;
  return wait;
}

/** Ends the current wait whenever the user types or clicks in a text editor. */
export function activateWaits(): vscode.Disposable {
  const { Keyboard, Mouse } = vscode.TextEditorSelectionChangeKind;
  return vscode.window.onDidChangeTextEditorSelection(({ kind }) => {
    if (kind === Keyboard || kind === Mouse) current = undefined;
  });
}
