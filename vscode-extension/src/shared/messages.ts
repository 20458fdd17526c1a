// The messages between the extension host and a tab's webview. All of them are plain JSON data.
import type { ExportFormat, OpenParams, Opened, Requests, Selection, View } from "../protocol";
import type { Failure } from "./failure";

/** The part of the profile that a tab is showing. Without `path` or `pivot`, it is the whole. */
export interface TabContext {
  /**
   * The call path that the flame graph is zoomed to: function keys, outermost first, without the
   * root.
   */
  path?: number[];
  /** The key of the function in the middle of the Callers panel, while that panel is shown. */
  pivot?: number;
  /** The name of the function that `path` ends at, or of the pivot. */
  name?: string;
}

/** A request to show a frame's source. A row of the functions table is a `pivot` with no path. */
export interface JumpTarget {
  /** The tab's view. Only `invert` may differ, because some panels set it themselves. */
  view: View;
  selection: Selection;
  /** Whether the source editor takes the keyboard focus. After a click, the graph keeps it. */
  takeFocus: boolean;
  /** Asks the user to pick the local file. It follows a result that had `canLocate`. */
  locate?: boolean;
}

export interface JumpResult {
  /** Why no source could be shown. The tab shows this text in its details bar. */
  reason?: string;
  /** Whether the tab should offer to let the user pick the local file. */
  canLocate?: boolean;
  /** Set when the user has located a script, whose source map leads to a new revision. */
  isReadAgain?: boolean;
}

/** The inputs that a tab has loaded, with the options for loading them. */
export interface Inputs extends Omit<
  OpenParams,
  "workDoneToken" | "partialResultToken" | "pyroscope"
> {
  /** The tab's title. By default, the title is made from the names of the inputs. */
  name?: string;
  /** The queries of Pyroscope whose downloads `sources` and `base` are. A refresh asks them again. */
  queries?: { sources: string[]; base?: string[] };
}

/** A load that is still running. `share` is how much of the file is shown, from 0 to 1. */
export interface Partly {
  share: number;
  percentage?: number;
}

export type LoadStatus =
  | { kind: "loading"; message?: string; percentage?: number }
  | { kind: "open"; opened: Opened; partly?: Partly }
  | { kind: "failed"; message: string }
  | { kind: "noDaemon"; message: string }
  | { kind: "cancelled" };

/** An icicle graph has its root at the top, and a flame graph at the bottom. */
export type Direction = "icicle" | "flame";
export type PaletteName = "package" | "myCode" | "heat" | "warm" | "colorBlind";

/** The user's settings that affect a tab. */
export interface Settings {
  fontSize: number;
  direction: Direction;
  palette: PaletteName;
  savedViews: Record<string, View>;
}

/** The only methods of the daemon that a webview may call. None of them changes anything. */
export const QUERIES = [
  "view/top",
  "view/flame",
  "view/box",
  "view/children",
  "view/hotPath",
  "view/search",
  "view/row",
  "view/graph",
  "view/tags",
  "view/idle",
  "view/leaks",
  "view/changes",
  "view/summary",
  "view/timeline",
  "view/chart",
  "view/chartBox",
  "view/chartSearch",
  "source/locate",
  "source/ownFiles",
] as const satisfies (keyof Requests)[];

export type QueryMethod = (typeof QUERIES)[number];

/**
 * The calls that need VS Code's API. `saveFile` and `export` return the name of the saved file, or
 * undefined if the user cancelled.
 */
export interface EditorCalls {
  /** Opens a frame's source. */
  jump: { params: JumpTarget; result: JumpResult };
  showLine: { params: { uri: string; line: number }; result: undefined };
  /** Whether another editor group than the tab's is the active one. */
  isFocusBeside: { params: object; result: boolean };
  disassemble: { params: { key: number; name: string }; result: undefined };
  /** Asks the user for a binary that the profile needs, and returns its path. */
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
  run: {
    params: { action: "compare" | "showLog" | "openAsText" | "settings" | "connect" };
    result: undefined;
  };
  /** Asks the user how to change the tab's query of Pyroscope, and opens the result in a new tab. */
  requery: { params: { action: "compare" | "labels" | "build" }; result: undefined };
}

/** Every call that a webview can make to the host. */
export interface HostCalls extends EditorCalls {
  /** Forwards a request to the daemon. The host adds the id of the tab's profile. */
  query: { params: { method: QueryMethod; params: object }; result: unknown };
  /**
   * Loads the inputs again with these options changed. `swap` exchanges before and after, and
   * `refresh` asks Pyroscope anew.
   */
  load: {
    params: Pick<Inputs, "baseMode" | "normalize" | "allFrames" | "binaries"> & {
      swap?: boolean;
      refresh?: boolean;
    };
    result: undefined;
  };
  cancelLoad: { params: object; result: undefined };
}

/**
 * `ready` says that the webview is listening. A `call` is answered by the `reply` with the same
 * `id`, and `abort` cancels it. `looking` reports each change of the tab's view or context.
 */
export type FromWebview =
  | { type: "ready" }
  | { type: "call"; id: number; name: keyof HostCalls; params: unknown }
  | { type: "abort"; id: number }
  | { type: "looking"; view: View; context: TabContext };

/**
 * `sourcesChanged` says that recorded paths may resolve to different local files, and
 * `sourceEdited` that the user edited a file. `reveal` selects a call path in the flame graph.
 * `updateView` sets the given fields of the view and keeps the others.
 */
export type ToWebview =
  | { type: "status"; title: string; inputs: Inputs; status: LoadStatus }
  | { type: "settings"; settings: Settings }
  | { type: "reply"; id: number; result?: unknown; failure?: Failure }
  | { type: "sourcesChanged" }
  | { type: "sourceEdited" }
  | { type: "reveal"; path: number[] }
  | { type: "showCallers"; key: number }
  | { type: "updateView"; change: View };
