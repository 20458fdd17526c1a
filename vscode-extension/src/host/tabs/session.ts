import type { Opened, PartialProfile, View, WorkDone } from "../../protocol";
import { toFailure } from "../../shared/failure";
import { isUrl, queriesOf, titleOf } from "../../shared/inputs";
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
  /** Is called after each whole load. `signal` aborts when the session lets go of the profile. */
  loaded?: (opened: Opened, signal: AbortSignal) => void;
  editor: EditorHandlers;
}

/**
 * A tab gives up after this many crashes while its profile loads. The number is below the daemon's
 * limit on restarts, so the other tabs still recover.
 */
const MAX_FATAL_LOADS = 2;
/** The daemon can report progress every few milliseconds. Drawing each report would slow the load. */
const PROGRESS_MS = 150;

function swapped({ sources, base }: Pick<Inputs, "sources" | "base">) {
  return base ? { sources: base, base: sources } : { sources };
}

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
  private progressTimer: NodeJS.Timeout | undefined;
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
        if (!this.shown) throw new DOMException("The profile is closed.", "AbortError");
        return daemon.request(method, { ...params, profile: this.shown.profile }, signal);
      },
      load: ({ swap, refresh, ...options }) => {
        const { queries } = this.inputs;
        const sides = swap && { ...swapped(this.inputs), queries: queries && swapped(queries) };
        this.inputs = { ...this.inputs, ...options, ...sides };
        void this.load({ refresh });
      },
      cancelLoad: () => {
        if (this.isLoading) this.enter({ kind: "cancelled" });
      },
    };
  }

  /** The profile that the tab draws, which may be only the beginning of its file. */
  get shown(): Opened | undefined {
    return this.status.kind === "open" ? this.status.opened : undefined;
  }

  get opened(): Opened | undefined {
    return this.isLoading ? undefined : this.shown;
  }

  private get isLoading(): boolean {
    const { status } = this;
    return status.kind === "loading" || (status.kind === "open" && status.partly !== undefined);
  }

  /**
   * Loads the inputs, replacing any earlier load. It never rejects: a failure becomes the tab's
   * status. `notice` is shown in place of the daemon's progress messages.
   */
  async load({ notice, refresh }: { notice?: string; refresh?: boolean } = {}): Promise<void> {
    this.enter({ kind: "loading", message: notice });
    const { signal } = this.loading;
    let percentage: number | undefined;
    const onProgress = (progress: WorkDone) => {
      if (signal.aborted || progress.kind === "end") return;
      ({ percentage } = progress);
      const { status } = this;
      this.status =
        status.kind === "open" && status.partly
          ? { ...status, partly: { ...status.partly, percentage } }
          : { kind: "loading", message: notice ?? progress.message, percentage };
      this.progressTimer ??= setTimeout(() => this.postStatus(), PROGRESS_MS);
    };
    const onPartial = ({ opened, share }: PartialProfile) => {
      if (signal.aborted) return;
      this.abortQueries();
      this.status = { kind: "open", opened, partly: { share, percentage } };
      this.postStatus();
    };
    const asked = refresh ? this.inputs.queries : {};
    const params = { ...this.inputs, ...asked, name: undefined, queries: undefined };
    try {
      const opened = await this.daemon.open(params, { onProgress, onPartial }, signal);
      if (signal.aborted) {
        this.close(opened);
        return;
      }
      this.fatalLoads = 0;
      this.keepDownloads(opened);
      // By the time of a later load, the files on disk may have been edited.
      this.inputs = { ...this.inputs, justRecorded: undefined };
      this.enter({ kind: "open", opened });
      this.owner.loaded?.(opened, this.loading.signal);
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
    const { isLoading, opened } = this;
    if (!isLoading && !opened) return;
    // Forget the profile without closing it: the next daemon may give its id to another profile.
    this.status = { kind: "cancelled" };
    if (isLoading && ++this.fatalLoads >= MAX_FATAL_LOADS) {
      this.fatalLoads = 0;
      const message = `The daemon stopped each time that it loaded this profile. ${reason}`;
      this.enter({ kind: "failed", message });
    } else if (restarts) {
      void this.load({ notice: "The daemon stopped, and is being started again." });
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
    this.dropProgress();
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

  /** Replaces URLs and queries by their downloads, so that a later load does not ask the server again. */
  private keepDownloads({ sources, base }: Opened): void {
    const queries = queriesOf(this.inputs);
    if (queries) {
      this.inputs = { ...this.inputs, sources, base: base.length ? base : undefined, queries };
    } else if (this.inputs.sources.some(isUrl)) {
      this.inputs = { ...this.inputs, sources, name: titleOf(this.inputs) };
    }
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
    this.abortQueries();
    if (this.opened) this.close(this.opened);
  }

  private abortQueries(): void {
    for (const { name, work } of this.calls.values()) {
      // Other calls go on. An export, for example, must end with a file or an error message.
      if (name === "query" || name === "jump") work.abort();
    }
  }

  private close({ profile }: Opened): void {
    this.daemon.request("profile/close", { profile }).catch(this.daemon.report);
  }

  private postStatus(): void {
    this.dropProgress();
    const { inputs, status } = this;
    this.owner.post({ type: "status", title: titleOf(inputs), inputs, status });
  }

  private dropProgress(): void {
    clearTimeout(this.progressTimer);
    this.progressTimer = undefined;
  }
}
