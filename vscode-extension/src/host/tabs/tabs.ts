import * as vscode from "vscode";
import type { Opened, View } from "../../protocol";
import type { TabContext } from "../../shared/messages";

/** A profile in an editor tab, as the rest of the extension sees it. */
export interface ProfileTab {
  readonly title: string;
  /** Undefined while it loads, and if it failed to. */
  readonly opened: Opened | undefined;
  readonly view: View;
  readonly context: TabContext;
  readonly viewColumn: vscode.ViewColumn | undefined;
  /** Brings it to the front, and makes it the active tab. */
  activate(preserveFocus?: boolean): void;
  /** Selects a call path in the flame graph. The keys are those of `view`, from below the root. */
  reveal(path: number[], preserveFocus: boolean): void;
  /** Opens the callers and callees of a function, by its key under `view`. */
  showCallers(key: number): void;
  /** Changes some fields of the view, as a step that can be undone. */
  updateView(change: View): void;
}

/** The open profile tabs, and which of them annotates the source. */
export class Tabs<Tab extends ProfileTab = ProfileTab> implements vscode.Disposable {
  /** The most recently active comes first. */
  private tabs: Tab[] = [];

  private readonly changed = new vscode.EventEmitter<void>();
  /** Another tab is active, one came or went, or the `opened`, `view` or `context` of one changed. */
  readonly onDidChange = this.changed.event;

  get all(): readonly Tab[] {
    return this.tabs;
  }

  /** The tab that last had the focus; it stays active while the user is in a text editor. */
  get active(): Tab | undefined {
    return this.tabs[0];
  }

  /** Adds `tab` if it is new. */
  setActive(tab: Tab): void {
    if (tab === this.active) return;
    this.tabs = [tab, ...this.tabs.filter((other) => other !== tab)];
    this.changed.fire();
  }

  /** Adds a tab that opened in the background. */
  add(tab: Tab): void {
    this.tabs = [...this.tabs, tab];
    this.changed.fire();
  }

  remove(tab: Tab): void {
    this.tabs = this.tabs.filter((other) => other !== tab);
    this.changed.fire();
  }

  notifyChanged(): void {
    this.changed.fire();
  }

  dispose(): void {
    this.changed.dispose();
  }
}
