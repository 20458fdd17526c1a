import type { OpenParams, Opened, Requests, View, WorkDone } from "../protocol";
import { toFailure } from "../shared/failure";
import { isUrl, titleOf } from "../shared/inputs";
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
} from "../shared/messages";

type Handlers<Calls extends Record<keyof Calls, { params: unknown; result: unknown }>> = {
  [Name in keyof Calls]: (
    params: Calls[Name]["params"],
    signal: AbortSignal,
  ) => Calls[Name]["result"] | PromiseLike<Calls[Name]["result"]>;
};

export type EditorHandlers = Handlers<EditorCalls>;

export interface Connection {
  request<M extends keyof Requests>(
    method: M,
    params: Requests[M]["params"],
    signal?: AbortSignal,
  ): Promise<Requests[M]["result"]>;
  open(params: OpenParams, onProgress: (p: WorkDone) => void, signal: AbortSignal): Promise<Opened>;
  report: (error: unknown) => void;
}

export interface Surroundings {
  post: (message: ToWebview) => void;
  settings: () => Settings;
  /** The session's `inputs`, `opened`, `view` or `context` changed. */
  changed: () => void;
  editor: EditorHandlers;
}

/** Keeps one tab's profile open in the daemon and answers its webview. It needs no VS Code. */
export class Session {
  view: View = {};
  context: TabContext = {};
  private status: LoadStatus = { kind: "loading" };
  private loading = new AbortController();
  private readonly calls = new Map<number, AbortController>();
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

  async load(): Promise<void> {
    this.enter({ kind: "loading" });
    const { signal } = this.loading;
    const onProgress = ({ kind, message, percentage }: WorkDone) => {
      if (signal.aborted || kind === "end") return;
      this.status = { kind: "loading", message, percentage };
      this.postStatus();
    };
    const params = { ...this.inputs, name: undefined };
    try {
      const opened = await this.daemon.open(params, onProgress, signal);
      if (signal.aborted) {
        this.close(opened);
        return;
      }
      this.keepDownloads(opened);
      this.enter({ kind: "open", opened });
    } catch (error) {
      if (!signal.aborted) this.enter({ kind: "failed", message: toFailure(error).message });
    }
  }

  /** Takes a new revision, if it is of this session's profile. */
  revise(opened: Opened): void {
    if (opened.profile !== this.opened?.profile) return;
    this.status = { kind: "open", opened };
    this.postStatus();
    this.around.changed();
  }

  daemonStopped(): void {
    if (!this.opened) return;
    // Its profile went with it, so there is nothing to close.
    this.status = { kind: "cancelled" };
    this.enter({ kind: "failed", message: "Emberline's daemon stopped unexpectedly." });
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
        this.calls.get(message.id)?.abort();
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
    this.calls.set(id, call);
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
    for (const call of this.calls.values()) call.abort();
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
