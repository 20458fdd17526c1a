// What the extension host and a tab's webview say to each other.
import type { ExportFormat, OpenParams, Opened, Requests, Selection, View } from "../protocol";
import type { Failure } from "./failure";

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

/** A place in the tab, in shares of its width and height. */
export interface Click {
  x: number;
  y: number;
}

export interface JumpResult {
  /** Why there is no source to show; the tab says it quietly. */
  reason?: string;
  /** Whether the user could point out the file. */
  canLocate?: boolean;
}

/** What a tab shows. */
export interface Inputs extends Omit<OpenParams, "workDoneToken"> {
  /** The tab's title, where the names of its sources would make a poor one. */
  name?: string;
}

export type LoadStatus =
  | { kind: "loading"; message?: string; percentage?: number }
  | { kind: "open"; opened: Opened }
  | { kind: "failed"; message: string }
  | { kind: "noDaemon"; message: string }
  | { kind: "cancelled" };

export type Direction = "icicle" | "flame";
export type PaletteName = "package" | "myCode" | "heat" | "warm" | "colorBlind";

export interface Settings {
  fontSize: number;
  direction: Direction;
  palette: PaletteName;
  savedViews: Record<string, View>;
}

/** The daemon's methods that a webview may call. They only read. */
export const QUERIES = [
  "view/top",
  "view/flame",
  "view/box",
  "view/children",
  "view/hotPath",
  "view/search",
  "view/graph",
  "view/tags",
  "view/timeline",
  "view/chart",
  "view/chartBox",
  "view/chartSearch",
  "source/locate",
  "source/ownFiles",
] as const satisfies (keyof Requests)[];

export type QueryMethod = (typeof QUERIES)[number];

/** What only the editor can do for a tab. Saving gives the file's name, or nothing if cancelled. */
export interface EditorCalls {
  /** `click` is the one that asked, if it may be the first of a double click. */
  jump: { params: JumpTarget & { click?: Click }; result: JumpResult };
  disassemble: { params: { key: number; name: string }; result: undefined };
  /** Asks for a binary that the profile lacks, and gives its path. */
  pickBinary: { params: object; result: string | undefined };
  copy: { params: { text: string }; result: undefined };
  saveFile: {
    params: { extension: string; content: string; encoding: "utf8" | "base64" };
    result: string | undefined;
  };
  export: {
    params: { format: ExportFormat; extension: string; view: View };
    result: string | undefined;
  };
  saveView: { params: { view: View }; result: undefined };
  deleteView: { params: object; result: undefined };
  run: { params: { action: "compare" | "showLog" | "openAsText" | "settings" }; result: undefined };
}

export interface HostCalls extends EditorCalls {
  query: { params: { method: QueryMethod; params: object }; result: unknown };
  /** Loads again, with some options changed and perhaps the two sides swapped. */
  load: {
    params: Pick<Inputs, "baseMode" | "normalize" | "allFrames" | "binaries"> & { swap?: boolean };
    result: undefined;
  };
  cancelLoad: { params: object; result: undefined };
}

export type FromWebview =
  | { type: "ready" }
  | { type: "call"; id: number; name: keyof HostCalls; params: unknown }
  | { type: "abort"; id: number }
  | { type: "looking"; view: View; context: TabContext };

export type ToWebview =
  | { type: "status"; title: string; inputs: Inputs; status: LoadStatus }
  | { type: "settings"; settings: Settings }
  | { type: "reply"; id: number; result?: unknown; failure?: Failure }
  | { type: "sourcesChanged" }
  | { type: "sourceEdited" }
  | { type: "reveal"; path: number[] }
  | { type: "showCallers"; key: number }
  | { type: "updateView"; change: View };
