import type { Selection, View } from "../protocol";

/** The part of the profile that a tab is looking at. With neither field, it is all of it. */
export interface TabContext {
  /** The call path that the flame graph is zoomed to, as keys from below the root. */
  path?: number[];
  /** The function in the middle of the callers and callees, while that panel is shown. */
  pivot?: number;
  /** The name of the function that is zoomed to, or of the pivot. */
  name?: string;
}

/** A frame whose source is wanted. A table's row is a `pivot` with no path. */
export interface JumpTarget {
  /** The tab's view, but for `invert`, which a panel may set for itself. */
  view: View;
  selection: Selection;
  /** Whether the editor takes the focus; after a click, the graph keeps it. */
  takeFocus: boolean;
  /** The user asks to point out the file, after a result with `canLocate`. */
  locate?: boolean;
}

export interface JumpResult {
  /** Why there is no source to show; the tab says it quietly. */
  reason?: string;
  /** Whether the user could point out the file. */
  canLocate?: boolean;
}
