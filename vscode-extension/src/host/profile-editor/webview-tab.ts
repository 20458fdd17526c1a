import * as vscode from "vscode";
import type { Opened, View } from "../../protocol";
import { namedInputs, titleOf } from "../../shared/inputs";
import type { FromWebview, Inputs, TabContext, ToWebview } from "../../shared/messages";
import type { Daemon } from "../daemon/daemon";
import { fetchSymbols } from "../symbols/fetch-symbols";
import { Session } from "../tabs/session";
import type { ProfileTab, Tabs } from "../tabs/tabs";
import { onDidChangeSettings } from "../workbench/configuration";
import { editorHandlers } from "./editor-calls";
import { webviewPage } from "./page";
import { demangleMode, readSettings } from "./settings";

/** The objects that all tabs share. `extension` is the folder where the extension is installed. */
export interface Services {
  extension: vscode.Uri;
  daemon: Daemon;
  tabs: Tabs;
}

/** Shows a profile in a webview panel, and stays in `tabs` until the panel closes. */
export class WebviewTab implements ProfileTab {
  private readonly session: Session;
  private closed = false;

  static show(services: Services, panel: vscode.WebviewPanel, inputs: Inputs): WebviewTab {
    return new WebviewTab(services, panel, inputs);
  }

  private constructor(
    private readonly services: Services,
    private readonly panel: vscode.WebviewPanel,
    inputs: Inputs,
  ) {
    const { extension, daemon, tabs } = services;
    const firstInput = () => vscode.Uri.file(this.session.inputs.sources[0] ?? "");
    const session = new Session(
      daemon,
      { ...inputs, demangle: demangleMode() },
      {
        post: (message) => this.post(message),
        settings: readSettings,
        changed: () => {
          // VS Code adds the folder itself to the tabs of files that share a name.
          const title = titleOf(this.inputs);
          if (panel.title !== title) panel.title = title;
          tabs.notifyChanged();
        },
        loaded: (opened, signal) => void fetchSymbols(daemon, opened, signal).catch(daemon.report),
        editor: editorHandlers(daemon, this, firstInput),
      },
    );
    this.session = session;

    const { webview } = panel;
    const dist = vscode.Uri.joinPath(extension, "dist");
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
    webview.html = webviewPage(webview.asWebviewUri(dist).toString(), webview.cspSource);
    panel.iconPath = vscode.Uri.joinPath(extension, "media/tab.svg");

    const listeners = vscode.Disposable.from(
      webview.onDidReceiveMessage((message: FromWebview) => session.receive(message)),
      panel.onDidChangeViewState(() => {
        if (panel.active) tabs.setActive(this);
      }),
      daemon.onDidStart(() => session.daemonStarted()),
      daemon.onDidCrash((crash) => session.daemonCrashed(crash)),
      daemon.onNotification("profile/changed", (opened) => session.revise(opened)),
      daemon.onNotification("source/changed", ({ profile }) => {
        if (profile === this.opened?.profile) this.post({ type: "sourcesChanged" });
      }),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (document.uri.scheme === "file" && contentChanges.length)
          this.post({ type: "sourceEdited" });
      }),
      // Git and the tools for native code may run from now on.
      vscode.workspace.onDidGrantWorkspaceTrust(() => void session.load()),
      onDidChangeSettings(() => this.post({ type: "settings", settings: readSettings() })),
    );
    panel.onDidDispose(() => {
      this.closed = true;
      listeners.dispose();
      session.dispose();
      tabs.remove(this);
    });

    if (panel.active) tabs.setActive(this);
    else tabs.add(this);
    // VS Code holds messages until the page has loaded, so the page need not wait for its answer
    // to `ready`.
    this.post({ type: "settings", settings: readSettings() });
    void session.load();
  }

  get title(): string {
    const others = this.services.tabs.all.flatMap(({ inputs }) => namedInputs(inputs));
    return titleOf(this.inputs, others);
  }

  get inputs(): Inputs {
    return this.session.inputs;
  }

  get opened(): Opened | undefined {
    return this.session.opened;
  }

  get shown(): Opened | undefined {
    return this.session.shown;
  }

  get view(): View {
    return this.session.view;
  }

  get context(): TabContext {
    return this.session.context;
  }

  get viewColumn(): vscode.ViewColumn | undefined {
    return this.closed ? undefined : this.panel.viewColumn;
  }

  activate(preserveFocus = false): void {
    if (this.closed) return;
    this.panel.reveal(this.panel.viewColumn, preserveFocus);
    this.services.tabs.setActive(this);
  }

  reveal(path: number[], preserveFocus: boolean): void {
    this.activate(preserveFocus);
    this.post({ type: "reveal", path });
  }

  showCallers(key: number): void {
    this.activate();
    this.post({ type: "showCallers", key });
  }

  updateView(change: View): void {
    this.post({ type: "updateView", change });
  }

  private post(message: ToWebview): void {
    if (!this.closed) void this.panel.webview.postMessage(message);
  }
}
