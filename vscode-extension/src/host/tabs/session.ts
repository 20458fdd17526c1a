import type { Opened, View, WorkDone } from "../../protocol";
import { toFailure } from "../../shared/failure";
import { isUrl, titleOf } from "../../shared/inputs";
import {
  type EditorCalls,
  type FromWebview,
  type HostCalls,
  type Inputs,
  type LoadStatus,
  QUERIES,
  type Settings,
  type TabContext,
  type ToWebview,
} from "../../shared/messages";
import { type Connection, type Crash, NoDaemon } from "../daemon/connection";

type Handlers<Calls extends Record<keyof Calls, { params: unknown; result: unknown }>> = {
  [Name in keyof Calls]: (
    params: Calls[Name]["params"],
    signal: AbortSignal,
  ) => Calls[Name]["result"] | PromiseLike<Calls[Name]["result"]>;
};

/** The implementations of the webview's calls that need VS Code. */
export type EditorHandlers = Handlers<EditorCalls>;

/** What a session needs from the tab that owns it. */
export interface SessionOwner {
  post: (message: ToWebview) => void;
  settings: () => Settings;
  /** Is called when the session's `inputs`, `opened`, `view` or `context` has changed. */
  changed: () => void;
  editor: EditorHandlers;
}

/**
 * A tab gives up after this many crashes while its profile loads. The number is below the daemon's
 * limit on restarts, so the other tabs still recover.
 */
const MAX_FATAL_LOADS = 2;

/**
 * Keeps one tab's profile open in the daemon, and answers the calls of the tab's webview. It does
 * not import VS Code, so that the browser tests can run it.
 */
export class Session {
  view: View = {};
  context: TabContext = {};
  private status: LoadStatus = { kind: "loading" };
  private loading = new AbortController();
  private readonly calls = new Map<number, { name: keyof HostCalls; work: AbortController }>();
  /** How many times in a row the daemon has crashed while it loaded this profile. */
  private fatalLoads = 0;
  private readonly handlers: Handlers<HostCalls>;

  constructor(
    private readonly daemon: Connection,
    public inputs: Inputs,
    private readonly owner: SessionOwner,
  ) {
    this.handlers = {
      ...owner.editor,
      query: ({ method, params }, signal) => {
        if (!QUERIES.includes(method)) throw new Error(`${method} is not a query.`);
        if (!this.opened) throw new DOMException("The profile is closed.", "AbortError");
        return daemon.request(method, { ...params, profile: this.opened.profile }, signal);
      },
      load: ({ swap, ...options }) => {
        const { sources, base } = this.inputs;
        const sides = swap && base ? { sources: base, base: sources } : {};
        this.inputs = { ...this.inputs, ...options, ...sides };
        void this.load();
      },
      cancelLoad: () => {
        if (this.status.kind === "loading") this.enter({ kind: "cancelled" });
      },
    };
  }

  get opened(): Opened | undefined {
    return this.status.kind === "open" ? this.status.opened : undefined;
  }

  /**
   * Loads the inputs, replacing any earlier load. It never rejects: a failure becomes the tab's
   * status. `notice` is shown in place of the daemon's progress messages.
   */
  async load(notice?: string): Promise<void> {
    this.enter({ kind: "loading", message: notice });
    const { signal } = this.loading;
    const onProgress = ({ kind, message, percentage }: WorkDone) => {
      if (signal.aborted || kind === "end") return;
      this.status = { kind: "loading", message: notice ?? message, percentage };
      this.postStatus();
    };
    const params = { ...this.inputs, name: undefined };
    try {
      const opened = await this.daemon.open(params, onProgress, signal);
      if (signal.aborted) {
        this.close(opened);
        return;
      }
      this.fatalLoads = 0;
      this.keepDownloads(opened);
      // By the time of a later load, the files on disk may have been edited.
      this.inputs = { ...this.inputs, justRecorded: undefined };
      this.enter({ kind: "open", opened });
    } catch (error) {
      const kind = error instanceof NoDaemon ? "noDaemon" : "failed";
      if (!signal.aborted) this.enter({ kind, message: toFailure(error).message });
    }
  }

  /** Switches to a new revision. A revision of another tab's profile is ignored. */
  revise(opened: Opened): void {
    if (opened.profile !== this.opened?.profile) return;
    this.status = { kind: "open", opened };
    this.postStatus();
    this.owner.changed();
  }

  /** Loads again if this tab was waiting for a daemon, which another tab may have started. */
  daemonStarted(): void {
    if (this.status.kind === "noDaemon") void this.load();
  }

  daemonCrashed({ reason, restarts }: Crash): void {
    const { kind } = this.status;
    if (kind !== "open" && kind !== "loading") return;
    // Forget the profile without closing it: the next daemon may give its id to another profile.
    this.status = { kind: "cancelled" };
    if (kind === "loading" && ++this.fatalLoads >= MAX_FATAL_LOADS) {
      this.fatalLoads = 0;
      const message = `The daemon stopped each time that it loaded this profile. ${reason}`;
      this.enter({ kind: "failed", message });
    } else if (restarts) {
      void this.load("The daemon stopped, and is being started again.");
    } else {
      this.enter({ kind: "noDaemon", message: `It keeps stopping. ${reason}` });
    }
  }

  receive(message: FromWebview): void {
    switch (message.type) {
      case "ready":
        this.owner.post({ type: "settings", settings: this.owner.settings() });
        this.postStatus();
        break;
      case "call":
        void this.answer(message.id, message.name, message.params);
        break;
      case "abort":
        this.calls.get(message.id)?.work.abort();
        break;
      case "looking":
        this.view = message.view;
        this.context = message.context;
        this.owner.changed();
    }
  }

  dispose(): void {
    this.release();
    this.status = { kind: "cancelled" };
  }

  private async answer(id: number, name: keyof HostCalls, params: unknown): Promise<void> {
    const call = new AbortController();
    this.calls.set(id, { name, work: call });
    try {
      const result = await this.handlers[name](params as never, call.signal);
      this.owner.post({ type: "reply", id, result });
    } catch (error) {
      const failure = toFailure(call.signal.aborted ? call.signal.reason : error);
      this.owner.post({ type: "reply", id, failure });
    } finally {
      this.calls.delete(id);
    }
  }

  /** Replaces URLs by the downloaded files, so that a later load does not profile the server again. */
  private keepDownloads(opened: Opened): void {
    if (!this.inputs.sources.some(isUrl)) return;
    this.inputs = { ...this.inputs, sources: opened.sources, name: titleOf(this.inputs) };
  }

  private enter(status: LoadStatus): void {
    this.release();
    this.status = status;
    this.postStatus();
    this.owner.changed();
  }

  /** Cancels the load and the requests that depend on the profile, and closes the profile. */
  private release(): void {
    this.loading.abort();
    this.loading = new AbortController();
    for (const { name, work } of this.calls.values()) {
      // Other calls go on. An export, for example, must end with a file or an error message.
      if (name === "query" || name === "jump") work.abort();
    }
    if (this.opened) this.close(this.opened);
  }

  private close({ profile }: Opened): void {
    this.daemon.request("profile/close", { profile }).catch(this.daemon.report);
  }

  private postStatus(): void {
    const { inputs, status } = this;
    this.owner.post({ type: "status", title: titleOf(inputs), inputs, status });
  }
}
