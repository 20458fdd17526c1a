import * as vscode from "vscode";
import { setImmediate } from "node:timers/promises";
import { ErrorCodes, type LanguageClient, ProgressType } from "vscode-languageclient/node";
import type {
  Notifications,
  OpenParams,
  Opened,
  PyroscopeServer,
  Requests,
  WorkDone,
} from "../../protocol";
import { isCancelled, toFailure } from "../../shared/failure";
import { isQuery } from "../../shared/pyroscope";
import { configuration, onDidChangeSettings, userSetting } from "../workbench/configuration";
import { plainText } from "../workbench/plain-text";
import { NOT_BUNDLED } from "./bundled";
import { connect } from "./client";
import { type Connection, type Crash, type LoadListener, NoDaemon } from "./connection";
import { withNativeOptions } from "./native-options";
import { DaemonProcess } from "./process";
import { proxyVariables } from "./proxy";
import { RestartPolicy } from "./restart-policy";

/** How long the daemon gets to shut down. VS Code gives extensions only a few seconds to end. */
const SHUTDOWN_MS = 1000;
const CONNECTION_LOST: unknown[] = [
  ErrorCodes.PendingResponseRejected,
  ErrorCodes.ConnectionInactive,
  ErrorCodes.MessageWriteError,
];

/** The client of this window's `emberline serve`, which starts when it is first needed. */
export class Daemon implements Connection, vscode.Disposable {
  readonly log = vscode.window.createOutputChannel("Emberline", { log: true });

  private readonly started = new vscode.EventEmitter<void>();
  /** Fires when a new process has been initialized, before any profile is opened in it. */
  readonly onDidStart = this.started.event;

  private readonly crashed = new vscode.EventEmitter<Crash>();
  /** Fires before the pending requests fail. All profile ids are invalid from then on. */
  readonly onDidCrash = this.crashed.event;

  private readonly notified = new vscode.EventEmitter<{ method: string; params: unknown }>();
  private readonly subscribed = new Set<keyof Notifications>();
  private readonly settingsListener = onDidChangeSettings(() => this.sendSettings());
  private readonly restarts = new RestartPolicy();
  private process: DaemonProcess | undefined;
  private starting: Promise<LanguageClient> | undefined;
  private client: LanguageClient | undefined;
  private isClosing = false;
  private nextToken = 1;

  /** `bundled` is the path of the program to run unless the user has set another, if there is one. */
  constructor(
    private readonly bundled: string | undefined,
    readonly pyroscopeServer: () => Promise<PyroscopeServer>,
  ) {}

  /** The daemon's executable, which is also the command line. Throws if there is none. */
  program(): string {
    const program = userSetting<string>("daemon.path") || this.bundled;
    if (!program) throw new NoDaemon(NOT_BUNDLED);
    return program;
  }

  async ensureStarted(): Promise<LanguageClient> {
    return (this.starting ??= this.start(this.program()));
  }

  async open(params: OpenParams, listener: LoadListener, signal: AbortSignal): Promise<Opened> {
    const timeout = Math.max(configuration().get("downloadTimeout", 0), 0) || undefined;
    const asksPyroscope = [...params.sources, ...(params.base ?? [])].some(isQuery);
    const pyroscope = asksPyroscope ? await this.pyroscopeServer() : undefined;
    const partialResultToken = `partial-${this.nextToken++}`;
    const partials = this.onNotification("profile/partial", (partial) => {
      if (partial.token === partialResultToken) listener.onPartial(partial);
    });
    const complete = { ...withNativeOptions(params), timeout, pyroscope, partialResultToken };
    try {
      return await this.withProgress(listener.onProgress, (workDoneToken) =>
        this.request("profile/open", { ...complete, workDoneToken }, signal),
      );
    } finally {
      partials.dispose();
    }
  }

  /** Gives `ask` a token for a request, whose progress then goes to `onProgress`. */
  async withProgress<T>(
    onProgress: (progress: WorkDone) => void,
    ask: (workDoneToken: string) => Promise<T>,
  ): Promise<T> {
    const token = `work-${this.nextToken++}`;
    const client = await this.ensureStarted();
    const listener = client.onProgress(new ProgressType<WorkDone>(), token, onProgress);
    try {
      return await ask(token);
    } finally {
      listener.dispose();
    }
  }

  async request<M extends keyof Requests>(
    method: M,
    params: Requests[M]["params"],
    signal?: AbortSignal,
  ): Promise<Requests[M]["result"]> {
    const { client, process } = this;
    if (!client || !process) throw new NoDaemon("Emberline's daemon is not running.");
    // If an edit caused this request, let the language client send the edit first.
    await setImmediate();
    signal?.throwIfAborted();
    const cancellation = new vscode.CancellationTokenSource();
    const cancel = () => cancellation.cancel();
    signal?.addEventListener("abort", cancel);
    try {
      return await client.sendRequest<Requests[M]["result"]>(method, params, cancellation.token);
    } catch (error) {
      if (!CONNECTION_LOST.includes(toFailure(error).code)) throw error;
      const reason = await process.expectEnd("It closed its input.");
      throw new NoDaemon(`Emberline's daemon stopped. ${reason}`);
    } finally {
      signal?.removeEventListener("abort", cancel);
      cancellation.dispose();
    }
  }

  /** Subscribes to a notification. The subscription survives restarts of the daemon. */
  onNotification<M extends keyof Notifications>(
    method: M,
    listener: (params: Notifications[M]) => void,
  ): vscode.Disposable {
    if (!this.subscribed.has(method)) {
      this.subscribed.add(method);
      this.forward(method);
    }
    return this.notified.event((event) => {
      if (event.method === method) listener(event.params as Notifications[M]);
    });
  }

  readonly report = (error: unknown): void => {
    if (!isCancelled(error) && !this.isClosing) this.log.error(toFailure(error).message);
  };

  /** Shuts the daemon down with no restart, and kills the process if it does not exit in time. */
  async stop(): Promise<void> {
    this.isClosing = true;
    await this.client?.dispose(SHUTDOWN_MS).catch(this.report);
    await this.process?.expectEnd("The editor was closed.");
  }

  dispose(): void {
    const { started, crashed, notified, settingsListener, log } = this;
    vscode.Disposable.from(started, crashed, notified, settingsListener, log).dispose();
  }

  private async start(program: string): Promise<LanguageClient> {
    const megabytes = Math.floor(configuration().get("memoryLimit", 0));
    const args = ["serve", ...(megabytes > 0 ? [`--memory-limit=${megabytes}MB`] : [])];
    try {
      const log = (line: string) => this.log.info(line);
      this.process = await DaemonProcess.start(program, args, log, proxyVariables());
      this.client = await connect(this.process, this.log);
    } catch (error) {
      this.starting = undefined;
      const origin = program === this.bundled ? "" : " (from the setting emberline.daemon.path)";
      const message = `Could not start ${program}${origin}. ${toFailure(error).message}`;
      this.log.error(message);
      throw new NoDaemon(message);
    }
    void this.process.ended.then((reason) => this.handleEnd(reason));
    for (const method of this.subscribed) this.forward(method);
    this.sendSettings();
    this.started.fire();
    return this.client;
  }

  private handleEnd(reason: string): void {
    this.process = this.starting = this.client = undefined;
    if (this.isClosing) return;
    const restarts = this.restarts.mayRestart(performance.now());
    const message = restarts
      ? `The daemon stopped. ${reason}`
      : `Emberline's daemon keeps stopping, and was not started again. ${reason} ` +
        "To start it, press “Try again” in a profile's tab.";
    this.log.error(message);
    this.crashed.fire({ reason, restarts });
    if (restarts) return;
    this.log.show(true);
    void vscode.window.showErrorMessage(plainText(message));
  }

  private sendSettings(): void {
    const settings = { emberline: vscode.workspace.getConfiguration().get("emberline") };
    this.client
      ?.sendNotification("workspace/didChangeConfiguration", { settings })
      .catch(this.report);
  }

  private forward(method: string): void {
    this.client?.onNotification(method, (params: unknown) =>
      this.notified.fire({ method, params }),
    );
  }
}
