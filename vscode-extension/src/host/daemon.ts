import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  type LanguageClientOptions,
  ProgressType,
  RevealOutputChannelOn,
  State,
} from "vscode-languageclient/node";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import type { Notifications, OpenParams, Opened, Requests, WorkDone } from "../protocol";
import { isCancelled, toFailure } from "../shared/failure";
import { withNativeOptions } from "./native/options";

/** The one `emberline serve` of this window. It starts with the first request. */
export class Daemon implements vscode.Disposable {
  readonly log = vscode.window.createOutputChannel("Emberline", { log: true });

  private readonly started = new vscode.EventEmitter<LanguageClient>();
  /** Fires for each new process, before it is sent any request of ours. */
  readonly onDidStart = this.started.event;

  private readonly stopped = new vscode.EventEmitter<void>();
  /** The process ended and its profile ids are void. The next request starts another. */
  readonly onDidStop = this.stopped.event;

  private readonly notified = new vscode.EventEmitter<{ method: string; params: unknown }>();
  private readonly subscribed = new Set<keyof Notifications>();
  private client: Promise<LanguageClient> | undefined;
  private nextToken = 1;

  /** `options` is asked again at each start. */
  constructor(
    private readonly bundled: string,
    private readonly options: () => LanguageClientOptions,
  ) {}

  async request<M extends keyof Requests>(
    method: M,
    params: Requests[M]["params"],
    signal?: AbortSignal,
  ): Promise<Requests[M]["result"]> {
    const client = await this.connect();
    signal?.throwIfAborted();
    const source = new vscode.CancellationTokenSource();
    const cancel = () => source.cancel();
    signal?.addEventListener("abort", cancel);
    try {
      return await client.sendRequest<Requests[M]["result"]>(method, params, source.token);
    } finally {
      signal?.removeEventListener("abort", cancel);
      source.dispose();
    }
  }

  async open(
    params: OpenParams,
    onProgress: (progress: WorkDone) => void,
    signal: AbortSignal,
  ): Promise<Opened> {
    const workDoneToken = `open-${this.nextToken++}`;
    const client = await this.connect();
    const listener = client.onProgress(new ProgressType<WorkDone>(), workDoneToken, onProgress);
    try {
      return await this.request(
        "profile/open",
        { ...withNativeOptions(params), workDoneToken },
        signal,
      );
    } finally {
      listener.dispose();
    }
  }

  /** Listens across restarts, and does not start the daemon. */
  onNotification<M extends keyof Notifications>(
    method: M,
    listener: (params: Notifications[M]) => void,
  ): vscode.Disposable {
    if (!this.subscribed.has(method)) {
      this.subscribed.add(method);
      this.client?.then((client) => this.forward(client, method), this.report);
    }
    return this.notified.event((event) => {
      if (event.method === method) listener(event.params as Notifications[M]);
    });
  }

  /** For the `catch` of work that nobody waits for: logs all but a cancellation. */
  readonly report = (error: unknown): void => {
    if (!isCancelled(error)) this.log.error(toFailure(error).message);
  };

  async stop(): Promise<void> {
    const client = await this.client?.catch(() => undefined);
    await client?.dispose().catch(this.report);
  }

  dispose(): void {
    vscode.Disposable.from(this.started, this.stopped, this.notified, this.log).dispose();
  }

  private connect(): Promise<LanguageClient> {
    this.client ??= this.start().catch((error: unknown) => {
      this.client = undefined;
      throw new Error(`Could not start ${this.command()}: ${toFailure(error).message}`);
    });
    return this.client;
  }

  /** Only the user's own settings may name a program, never a workspace's. */
  private command(): string {
    const setting = vscode.workspace.getConfiguration("emberline").inspect<string>("daemon.path");
    return setting?.globalValue || this.bundled;
  }

  private async start(): Promise<LanguageClient> {
    const toLog = (stream: Readable) => {
      createInterface({ input: stream }).on("line", (line) => this.log.info(line));
    };
    const megabytes = Math.floor(
      vscode.workspace.getConfiguration("emberline").get("memoryLimit", 0),
    );
    const args = ["serve", ...(megabytes > 0 ? [`--memory-limit=${megabytes}MB`] : [])];
    const client = new LanguageClient(
      "emberline",
      "Emberline",
      { command: this.command(), args },
      {
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        stdioOptions: { stdout: toLog, stderr: toLog },
        // No restart here: each tab says what happened, and offers to load again.
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue, handled: true }),
          closed: () => ({ action: CloseAction.DoNotRestart, handled: true }),
        },
        ...this.options(),
      },
    );
    await client.start();
    client.onDidChangeState(({ newState }) => {
      if (newState !== State.Stopped) return;
      this.client = undefined;
      this.stopped.fire();
    });
    for (const method of this.subscribed) this.forward(client, method);
    this.started.fire(client);
    return client;
  }

  private forward(client: LanguageClient, method: string): void {
    client.onNotification(method, (params: unknown) => this.notified.fire({ method, params }));
  }
}
