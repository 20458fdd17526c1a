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

export type EditorHandlers = Handlers<EditorCalls>;

export interface Surroundings {
  post: (message: ToWebview) => void;
  settings: () => Settings;
  /** The session's `inputs`, `opened`, `view` or `context` changed. */
  changed: () => void;
  editor: EditorHandlers;
}

/** A profile that brings the daemon down is given up first, so that the other tabs come back. */
const MOST_FATAL_LOADS = 2;

/** Keeps one tab's profile open in the daemon and answers its webview. It needs no VS Code. */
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
    private readonly around: Surroundings,
  ) {
    this.handlers = {
      ...around.editor,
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

  /** `notice` is shown in place of the load's own messages. */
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
      this.enter({ kind: "open", opened });
    } catch (error) {
      const kind = error instanceof NoDaemon ? "noDaemon" : "failed";
      if (!signal.aborted) this.enter({ kind, message: toFailure(error).message });
    }
  }

  /** Takes a new revision, if it is of this session's profile. */
  revise(opened: Opened): void {
    if (opened.profile !== this.opened?.profile) return;
    this.status = { kind: "open", opened };
    this.postStatus();
    this.around.changed();
  }

  /** Another tab has started the daemon that this one lacked. */
  daemonStarted(): void {
    if (this.status.kind === "noDaemon") void this.load();
  }

  daemonCrashed({ reason, restarts }: Crash): void {
    const { kind } = this.status;
    if (kind !== "open" && kind !== "loading") return;
    // Its profile went with it, and the id may soon be another's, so nothing must be closed.
    this.status = { kind: "cancelled" };
    if (kind === "loading" && ++this.fatalLoads >= MOST_FATAL_LOADS) {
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
        this.around.post({ type: "settings", settings: this.around.settings() });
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
        this.around.changed();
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
      this.around.post({ type: "reply", id, result });
    } catch (error) {
      const failure = toFailure(call.signal.aborted ? call.signal.reason : error);
      this.around.post({ type: "reply", id, failure });
    } finally {
      this.calls.delete(id);
    }
  }

  /** Loading again, as after a reload of the window, must not profile the server again. */
  private keepDownloads(opened: Opened): void {
    if (!this.inputs.sources.some(isUrl)) return;
    this.inputs = { ...this.inputs, sources: opened.sources, name: titleOf(this.inputs) };
  }

  private enter(status: LoadStatus): void {
    this.release();
    this.status = status;
    this.postStatus();
    this.around.changed();
  }

  private release(): void {
    this.loading.abort();
    this.loading = new AbortController();
    for (const { name, work } of this.calls.values()) {
      // An export must end in a file or an error, never in silence.
      if (name === "query" || name === "jump") work.abort();
    }
    if (this.opened) this.close(this.opened);
  }

  private close({ profile }: Opened): void {
    this.daemon.request("profile/close", { profile }).catch(this.daemon.report);
  }

  private postStatus(): void {
    const { inputs, status } = this;
    this.around.post({ type: "status", title: titleOf(inputs), inputs, status });
  }
}
