// Keeps the keyboard focus on something that answers keys.
import { focusPanel } from "../components/controls";

/** `.panel` holds the focus only until its graph or table, which is still loading, appears. */
const USELESS = "body, .panel, :disabled, [hidden]";

function recoverFocus(): void {
  if (document.hasFocus() && document.activeElement?.matches(USELESS)) focusPanel();
}

/**
 * Moves the focus to the current panel whenever the focused element is removed, disabled or hidden,
 * for as long as the page lives. It never takes the focus from another editor.
 */
export function keepFocus(): void {
  addEventListener("focus", recoverFocus);
  new MutationObserver(recoverFocus).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ["disabled", "hidden"],
  });
}
