import * as vscode from "vscode";
import type { View } from "../../protocol";
import { toFailure } from "../../shared/failure";
import type { EditorCalls } from "../../shared/messages";
import type { Daemon } from "../daemon/daemon";
import { CostColumn } from "../source/cost-column";
import { showLine } from "../source/jump";
import type { ProfileTab, Tabs } from "../tabs/tabs";
import { changeSetting, configuration, onDidChangeSettings } from "../workbench/configuration";
import { startWait } from "../workbench/user-waits";
import { type Listing, listingOf } from "./listing";

const SCHEME = "emberline-disassembly";
const SYNTAX = "disassembly.syntax";
export const SHOW_DISASSEMBLY = "emberline.showDisassembly";

type Row = EditorCalls["disassemble"]["params"];

/** The state of one open disassembly. */
interface Shown {
  tab: ProfileTab;
  key: number;
  /** The fields of the view that give `key` its meaning. They stay fixed when the view changes. */
  identity: View;
  /** The result of `describe` for the last request. A different result means `listing` is stale. */
  asked: string;
  listing: Listing;
}

/** Read-only editors of machine code, whose costs follow the view of the tab that they came from. */
class Disassemblies implements vscode.TextDocumentContentProvider, vscode.DocumentLinkProvider {
  private readonly textChanged = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.textChanged.event;
  readonly costsChanged = new vscode.EventEmitter<vscode.TextDocument>();
  private readonly shown = new Map<string, Shown>();

  constructor(private readonly daemon: Daemon) {}

  provideTextDocumentContent(uri: vscode.Uri): string {
    return (
      this.shown.get(uri.query)?.listing.text ??
      "; The profile was closed. Open it and choose “Show disassembly” again."
    );
  }

  provideDocumentLinks({ uri }: vscode.TextDocument): vscode.DocumentLink[] {
    return (this.shown.get(uri.query)?.listing.links ?? []).map(
      ({ listingLine, columns: [start, end], file, line }) =>
        new vscode.DocumentLink(
          new vscode.Range(listingLine, start, listingLine, end),
          vscode.Uri.file(file).with({ fragment: `L${line}` }),
        ),
    );
  }

  costsOf({ uri }: vscode.TextDocument) {
    const shown = this.shown.get(uri.query);
    return shown && { profiled: true, cells: shown.listing.cells };
  }

  async show(tab: ProfileTab, { key, name }: Row): Promise<void> {
    const wait = startWait();
    const { granularity, showColumns } = tab.view;
    const row = { tab, key, identity: { granularity, showColumns } };
    const params = this.paramsOf(row);
    const listing = listingOf(
      await vscode.window.withProgress(
        { location: vscode.ProgressLocation.Window, title: "Disassembling" },
        () => this.daemon.request("view/disassembly", params),
      ),
    );
    const query = `${params.profile}-${key}`;
    const title = name.replace(/^.*\//, "").slice(0, 80);
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${title}.disasm`, query });
    this.shown.set(query, { ...row, asked: this.describe(row), listing });
    this.textChanged.fire(uri);
    await showLine(tab, { uri: uri.toString(), line: listing.hottest }, wait, true);
    this.refreshVisible();
  }

  refreshVisible(): void {
    for (const { document } of vscode.window.visibleTextEditors) {
      const shown = document.uri.scheme === SCHEME && this.shown.get(document.uri.query);
      if (!shown) continue;
      this.costsChanged.fire(document);
      if (shown.asked !== this.describe(shown)) void this.refresh(document, shown);
    }
  }

  forget({ uri }: vscode.TextDocument): void {
    if (uri.scheme === SCHEME) this.shown.delete(uri.query);
  }

  dispose(): void {
    vscode.Disposable.from(this.textChanged, this.costsChanged).dispose();
  }

  private paramsOf({ tab, key, identity }: Omit<Shown, "asked" | "listing">) {
    const intelSyntax = configuration().get(SYNTAX) === "intel";
    return {
      profile: tab.opened?.profile ?? 0,
      view: { ...tab.view, ...identity },
      key,
      intelSyntax,
    };
  }

  /** Serializes everything that a listing depends on. */
  private describe(row: Omit<Shown, "asked" | "listing">): string {
    const { revision } = row.tab.opened ?? {};
    return JSON.stringify([this.paramsOf(row), revision, configuration().get("annotations")]);
  }

  /** Fetches the listing again. If the view lacks the function, the code stays without costs. */
  private async refresh(document: vscode.TextDocument, shown: Shown): Promise<void> {
    const asked = (shown.asked = this.describe(shown));
    const listing = await this.daemon
      .request("view/disassembly", this.paramsOf(shown))
      .then(listingOf, (error: unknown) => {
        this.daemon.log.info(`No disassembly: ${toFailure(error).message}`);
        return { ...shown.listing, cells: [] };
      });
    if (shown.asked !== asked) return;
    shown.listing = listing;
    if (listing.text === document.getText()) this.costsChanged.fire(document);
    else this.textChanged.fire(document.uri);
  }
}

export function activateDisassembly(daemon: Daemon, tabs: Tabs): vscode.Disposable {
  const editors = new Disassemblies(daemon);
  const refresh = () => editors.refreshVisible();
  return vscode.Disposable.from(
    editors,
    new CostColumn({
      onDidChange: editors.costsChanged.event,
      of: (text) => editors.costsOf(text),
    }),
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, editors),
    vscode.languages.registerDocumentLinkProvider({ scheme: SCHEME }, editors),
    vscode.commands.registerCommand(SHOW_DISASSEMBLY, (tab: ProfileTab, row: Row) =>
      editors.show(tab, row),
    ),
    vscode.commands.registerCommand("emberline.toggleAssemblySyntax", () =>
      changeSetting(SYNTAX, configuration().get(SYNTAX) === "intel" ? "att" : "intel"),
    ),
    tabs.onDidChange(refresh),
    vscode.window.onDidChangeVisibleTextEditors(refresh),
    onDidChangeSettings(refresh),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document.uri.scheme === SCHEME) refresh();
    }),
    vscode.workspace.onDidCloseTextDocument((document) => editors.forget(document)),
  );
}
