// Lets the user say from which commit a profile was recorded, and remembers the answer.
import * as vscode from "vscode";
import type { Opened, Revisions, VersionInfo } from "../../protocol";
import { sideNames } from "../../shared/inputs";
import type { Daemon } from "../daemon/daemon";
import type { ProfileTab, Tabs } from "../tabs/tabs";
import { plainText } from "../workbench/plain-text";

const STORAGE_KEY = "namedRevisions";
const MOST_REMEMBERED = 50;
const COMMITS_OFFERED = 200;

/** The part of the API of VS Code's Git extension that is used here. */
interface GitExtension {
  getAPI(version: 1): {
    repositories: {
      log(options: {
        maxEntries: number;
      }): Promise<{ hash: string; message: string; commitDate?: Date }[]>;
    }[];
  };
}

interface RevisionItem extends vscode.QuickPickItem {
  revision: string;
}

async function recentCommits(): Promise<RevisionItem[]> {
  const git = await vscode.extensions.getExtension<GitExtension>("vscode.git")?.activate();
  const logs = (git?.getAPI(1).repositories ?? []).map((repository) =>
    repository.log({ maxEntries: COMMITS_OFFERED }),
  );
  return (await Promise.all(logs)).flat().map(({ hash, message, commitDate }) => ({
    label: plainText(message.split("\n", 1).join("")),
    detail: [hash.slice(0, 7), commitDate?.toLocaleDateString(undefined, { dateStyle: "medium" })]
      .filter(Boolean)
      .join(" · "),
    revision: hash,
  }));
}

/**
 * Returns a revision, an empty string for "look for it", or undefined if the user cancels. `named` is
 * the user's earlier choice, and `found` is the commit that the file in sight was found to fit.
 */
function askForRevision(title: string, named = "", found?: string): Promise<string | undefined> {
  const pick = vscode.window.createQuickPick<RevisionItem>();
  pick.title = plainText(title);
  pick.placeholder = "Choose a commit, or type a hash, a tag or a branch";
  pick.matchOnDetail = true;
  let commits: RevisionItem[] = [];
  const fill = () => {
    const typed = pick.value.trim();
    const own = { label: `Use the revision "${plainText(typed)}"`, revision: typed };
    const state = (revision: string) =>
      revision === named
        ? "current choice"
        : revision === found
          ? "found for this file"
          : undefined;
    const known = [{ label: "Find It Automatically", revision: "" }, ...commits].map((item) => ({
      ...item,
      description: state(item.revision),
    }));
    pick.items = [...known, ...(typed ? [{ ...own, alwaysShow: true }] : [])];
    if (!typed) pick.activeItems = known.filter(({ revision }) => revision === named);
  };
  fill();
  pick.onDidChangeValue(fill);
  // Git may be turned off in VS Code. A revision can then still be typed.
  recentCommits().then(
    (recent) => {
      commits = recent;
      fill();
    },
    () => undefined,
  );
  pick.show();
  return new Promise<string | undefined>((resolve) => {
    pick.onDidAccept(() => resolve(pick.selectedItems[0]?.revision));
    pick.onDidHide(() => resolve(undefined));
  }).finally(() => pick.dispose());
}

/** Tells one recording from the next, even under the same file name. */
function identityOf({ sources, base, time, sampleCount, metrics }: Opened): string {
  return JSON.stringify([sources, base, time, sampleCount, metrics.map(({ total }) => total)]);
}

export class NamedRevisions implements vscode.Disposable {
  /** The loads that have been given their remembered revisions. */
  private readonly restored = new WeakSet<Opened>();
  private readonly subscription: vscode.Disposable;

  constructor(
    private readonly daemon: Daemon,
    tabs: Tabs,
    private readonly memory: vscode.Memento,
  ) {
    this.subscription = tabs.onDidChange(() => {
      for (const { opened } of tabs.all) if (opened) this.restore(opened);
    });
  }

  /**
   * Asks for the revision of a tab's profile or of its baseline. It throws if Git lacks that.
   * `versions` are those of the file in sight.
   */
  async choose({ opened, title, inputs }: ProfileTab, versions: VersionInfo[]): Promise<void> {
    if (!opened) return;
    const { before, after } = sideNames(inputs);
    const runs = [
      { label: "Newer run", description: plainText(after), field: "revision" },
      { label: "Baseline", description: plainText(before), field: "baseRevision" },
    ] as const;
    const run = opened.comparison
      ? await vscode.window.showQuickPick(runs, {
          placeHolder: "Choose the run whose code you know",
        })
      : { ...runs[0], description: title };
    if (!run) return;
    const revision = await askForRevision(
      `Choose the Commit of ${run.description}`,
      new Map(this.remembered()).get(identityOf(opened))?.[run.field],
      versions.find(({ baseline }) => baseline === (run.field === "baseRevision"))?.commit,
    );
    if (revision === undefined) return;
    const params = { profile: opened.profile, [run.field]: revision };
    const named = await this.daemon.request("source/setRevision", params);
    const others = this.remembered().filter(([identity]) => identity !== identityOf(opened));
    const all = [[identityOf(opened), named], ...others];
    await this.memory.update(STORAGE_KEY, all.slice(0, MOST_REMEMBERED));
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private remembered(): [string, Revisions][] {
    return this.memory.get(STORAGE_KEY, []);
  }

  private restore(opened: Opened): void {
    if (this.restored.has(opened)) return;
    this.restored.add(opened);
    const named = new Map(this.remembered()).get(identityOf(opened));
    if (!named?.revision && !named?.baseRevision) return;
    this.daemon
      .request("source/setRevision", { profile: opened.profile, ...named })
      .catch(this.daemon.report);
  }
}
