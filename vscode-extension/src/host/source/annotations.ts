import * as vscode from "vscode";
import type { AnnotationContext, FileAnnotations } from "../../protocol";
import type { Daemon } from "../daemon/daemon";
import type { ProfileTab, Tabs } from "../tabs/tabs";

function contextOf(tab: ProfileTab | undefined): AnnotationContext {
  if (!tab?.opened) return {};
  const { pivot, path } = tab.context;
  return {
    profile: tab.opened.profile,
    view: tab.view,
    context: pivot === undefined ? { path } : { pivot },
  };
}

/** Keeps the daemon's context on the active tab, and the figures of visible files up to date. */
export class Annotations implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.TextDocument>();
  /** Fires when a document has new figures for its current text, or has lost them. */
  readonly onDidChange = this.changed.event;

  private readonly files = new WeakMap<vscode.TextDocument, FileAnnotations>();
  /** The documents with a request under way, and whether its answer is already out of date. */
  private readonly pending = new Map<
    vscode.TextDocument,
    { outdated: boolean; work: AbortController }
  >();
  private readonly subscriptions: vscode.Disposable;
  /** What the daemon was last told; undefined while it does not run. */
  private sent: string | undefined;

  constructor(
    private readonly daemon: Daemon,
    private readonly tabs: Tabs,
  ) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      tabs.onDidChange(() => this.follow()),
      daemon.onDidStart(() => {
        this.sent = "";
        this.follow();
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
        const matters = this.files.has(document) || this.pending.has(document);
        if (matters && contentChanges.length > 0) this.refresh(document);
      }),
    );
  }

  /** The tab whose costs are shown. */
  get tab(): ProfileTab | undefined {
    return this.sent !== undefined && this.tabs.active?.opened ? this.tabs.active : undefined;
  }

  /** The last figures that came; undefined if the profile does not name the file. */
  of(document: vscode.TextDocument): FileAnnotations | undefined {
    return this.files.get(document);
  }

  async fetch(
    { uri }: vscode.TextDocument,
    signal?: AbortSignal,
  ): Promise<FileAnnotations | undefined> {
    if (!this.tab || uri.scheme !== "file") return undefined;
    const file = await this.daemon.request("annotations/file", { uri: uri.toString() }, signal);
    return file.profiled || file.version !== undefined ? file : undefined;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private follow(): void {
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

  /** One request at a time for a document, however fast the user types. */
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
