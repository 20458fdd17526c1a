// Lets the user say from which commit a profile was recorded, and remembers the answer.
import * as vscode from "vscode";
import type { Opened, Revisions } from "../../protocol";
import { formatAge } from "../../shared/format";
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
    description: [hash.slice(0, 7), commitDate && formatAge(Date.now() - commitDate.getTime())]
      .filter(Boolean)
      .join(" · "),
    revision: hash,
  }));
}

/** Returns a revision, an empty string for "look for it", or undefined if the user cancels. */
function askForRevision(title: string): Promise<string | undefined> {
  const pick = vscode.window.createQuickPick<RevisionItem>();
  pick.title = plainText(title);
  pick.placeholder = "Choose a commit, or type a hash, a tag or a branch";
  pick.matchOnDescription = true;
  let commits: RevisionItem[] = [];
  const fill = () => {
    const typed = pick.value.trim();
    const own = { label: `Use the revision "${plainText(typed)}"`, revision: typed };
    pick.items = [
      { label: "Find It Automatically", revision: "" },
      ...commits,
      ...(typed ? [{ ...own, alwaysShow: true }] : []),
    ];
  };
  fill();
  pick.onDidChangeValue(fill);
  // Git may be turned off in VS Code. A revision can then still be typed.
  recentCommits().then(
    (found) => {
      commits = found;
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

  /** Asks for the revision of a tab's profile or of its baseline. It throws if Git lacks that. */
  async choose({ opened, title }: ProfileTab): Promise<void> {
    if (!opened) return;
    const runs = [
      { label: "The newer run", field: "revision" },
      { label: "The baseline", field: "baseRevision" },
    ] as const;
    const run = opened.comparison
      ? await vscode.window.showQuickPick(runs, {
          placeHolder: "Choose the run whose code you know",
        })
      : { label: title, field: "revision" };
    const revision = run && (await askForRevision(`${run.label} was recorded from`));
    if (!run || revision === undefined) return;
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
