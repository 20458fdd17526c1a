// What the widgets share for handling the pointer and the keyboard.

/** A position in CSS pixels. */
export interface Point {
  x: number;
  y: number;
}

/** Whether the key opens a context menu. */
export function isMenuKey(event: KeyboardEvent): boolean {
  return event.key === "ContextMenu" || (event.key === "F10" && event.shiftKey);
}

/** The longest time between the clicks of a double click, by the default of most systems. */
export const DOUBLE_CLICK_MS = 500;
