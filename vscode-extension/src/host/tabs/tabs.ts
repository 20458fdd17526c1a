import * as vscode from "vscode";
import type { Opened, View } from "../../protocol";
import type { Inputs, TabContext } from "../../shared/messages";

/** A profile in an editor tab, as the rest of the extension sees it. */
export interface ProfileTab {
  /** Has as many folders as it takes to tell the tab from the other open ones. */
  readonly title: string;
  readonly inputs: Inputs;
  /** The loaded profile. It is undefined during loading and after a failure. */
  readonly opened: Opened | undefined;
  /** The same, or the beginning of a large file while the rest is being read. */
  readonly shown: Opened | undefined;
  readonly view: View;
  readonly context: TabContext;
  readonly viewColumn: vscode.ViewColumn | undefined;
  /** Brings the tab to the front, and makes it the active tab. */
  activate(preserveFocus?: boolean): void;
  /** Activates the tab and selects a box. `path` holds row keys of `view`, without the root. */
  reveal(path: number[], preserveFocus: boolean): void;
  /** Activates the tab and opens its Callers panel for the row that has `key` in `view`. */
  showCallers(key: number): void;
  /** Changes some fields of the view, as a step that can be undone. */
  updateView(change: View): void;
}

/** The open profile tabs. Source files show the costs of the active tab's profile. */
export class Tabs<Tab extends ProfileTab = ProfileTab> implements vscode.Disposable {
  /** The tabs are ordered from the most recently active to the least. */
  private tabs: Tab[] = [];

  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when a tab is added, removed or activated, or its `opened`, `view` or `context` changes. */
  readonly onDidChange = this.changed.event;

  get all(): readonly Tab[] {
    return this.tabs;
  }

  /** The tab that last had the focus; it stays active while the user is in a text editor. */
  get active(): Tab | undefined {
    return this.tabs[0];
  }

  /** Makes `tab` the active tab, and adds it if it is new. */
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
