import * as vscode from "vscode";
import type { AnnotationContext, FileAnnotations } from "../../protocol";
import { RECORDED_SCHEME } from "../daemon/client";
import type { Daemon } from "../daemon/daemon";
import type { ProfileTab, Tabs } from "../tabs/tabs";

function isSource({ scheme }: vscode.Uri): boolean {
  return scheme === "file" || scheme === RECORDED_SCHEME;
}

function contextOf(tab: ProfileTab | undefined): AnnotationContext {
  if (!tab?.opened) return {};
  const { pivot, path } = tab.context;
  return {
    profile: tab.opened.profile,
    view: tab.view,
    context: pivot === undefined ? { path } : { pivot },
  };
}

/**
 * Tells the daemon the active tab's profile, view and context, and keeps the line costs of the
 * visible source files up to date.
 */
export class Annotations implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.TextDocument>();
  /** Fires when a document's line costs have been fetched for its current text, or removed. */
  readonly onDidChange = this.changed.event;

  private readonly files = new WeakMap<vscode.TextDocument, FileAnnotations>();
  /** The running request of each document. `outdated` is set if the request must be repeated. */
  private readonly pending = new Map<
    vscode.TextDocument,
    { outdated: boolean; work: AbortController }
  >();
  private readonly subscriptions: vscode.Disposable;
  /** The last context sent to the daemon, as JSON. It is undefined while no daemon runs. */
  private sent: string | undefined;

  constructor(
    private readonly daemon: Daemon,
    private readonly tabs: Tabs,
  ) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      tabs.onDidChange(() => this.sendContext()),
      daemon.onDidStart(() => {
        this.sent = "";
        this.sendContext();
      }),
      daemon.onDidCrash(() => {
        this.sent = undefined;
        this.refreshVisible();
      }),
      daemon.onNotification("annotations/changed", () => {
        for (const { work } of this.pending.values()) work.abort();
        this.refreshVisible();
      }),
      vscode.window.onDidChangeVisibleTextEditors(() => this.refreshVisible()),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        // An edit can move a function into this file, or out of it and into another.
        if (isSource(document.uri) && contentChanges.length > 0) this.refreshVisible();
      }),
    );
  }

  /** The tab whose costs are shown. */
  get tab(): ProfileTab | undefined {
    return this.sent !== undefined && this.tabs.active?.opened ? this.tabs.active : undefined;
  }

  /** Returns the line costs last fetched, or undefined if the profile does not name the file. */
  of(document: vscode.TextDocument): FileAnnotations | undefined {
    return this.files.get(document);
  }

  /** The source file that the user is looking at. After a click on the graph, no editor is active. */
  get inSight(): { editor: vscode.TextEditor; file: FileAnnotations } | undefined {
    const { activeTextEditor, visibleTextEditors } = vscode.window;
    for (const editor of activeTextEditor ? [activeTextEditor] : visibleTextEditors) {
      const file = this.of(editor.document);
      if (file) return { editor, file };
    }
    return undefined;
  }

  /** Asks the daemon for current line costs, without changing what `of` returns. */
  async fetch(
    { uri }: vscode.TextDocument,
    signal?: AbortSignal,
  ): Promise<FileAnnotations | undefined> {
    if (!this.tab || !isSource(uri)) return undefined;
    const file = await this.daemon.request("annotations/file", { uri: uri.toString() }, signal);
    return file.versions.length > 0 ? file : undefined;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private sendContext(): void {
    const context = contextOf(this.tabs.active);
    const text = JSON.stringify(context);
    if (this.sent === undefined || this.sent === text) return;
    this.sent = text;
    this.daemon.request("annotations/set", context).catch(this.daemon.report);
  }

  private refreshVisible(): void {
    const documents = new Set(vscode.window.visibleTextEditors.map((editor) => editor.document));
    for (const document of documents) this.refresh(document);
  }

  /** Fetches a document's costs. At most one request runs for it, however fast the user types. */
  private refresh(document: vscode.TextDocument): void {
    const running = this.pending.get(document);
    if (running) {
      running.outdated = true;
      return;
    }
    const request = { outdated: false, work: new AbortController() };
    this.pending.set(document, request);
    void this.fetch(document, request.work.signal)
      .catch(this.daemon.report)
      .then((file) => {
        this.pending.delete(document);
        if (request.outdated || request.work.signal.aborted) {
          this.refresh(document);
          return;
        }
        if (file) this.files.set(document, file);
        else this.files.delete(document);
        this.changed.fire(document);
      });
  }
}
