import * as vscode from "vscode";
import { toFailure } from "../../shared/failure";
import { baseName } from "../../shared/format";
import { sideNames } from "../../shared/inputs";
import type { Daemon } from "../daemon/daemon";
import type { ProfileTab, Tabs } from "../tabs/tabs";
import { plainText } from "../workbench/plain-text";
import { startWait } from "../workbench/user-waits";
import type { Annotations } from "./annotations";
import { stepToHotLine } from "./cell-layout";
import { showLine, startOfCode } from "./jump";
import { locateAnyFile } from "./locate";
import type { NamedRevisions } from "./named-revisions";
import { isEnabled, toggleEnabled } from "./settings";
import { metricLabel } from "../../shared/metrics";
import { metricOf } from "./status";

/** A message for the user, usually why the command did nothing. A thrown error is shown likewise. */
type Outcome = Promise<string | undefined>;

const NO_PROFILE = "No profile is open. Run “Emberline: Open Profile…” first.";
const NO_EDITOR = "Put the cursor in a source file first.";

class SourceCommands {
  constructor(
    private readonly daemon: Daemon,
    private readonly tabs: Tabs,
    private readonly annotations: Annotations,
    private readonly revisions: NamedRevisions,
  ) {}

  async reveal(tab: ProfileTab): Outcome {
    const editor = vscode.window.activeTextEditor;
    if (!editor) return NO_EDITOR;
    const line = editor.selection.active.line + 1;
    const uri = editor.document.uri.toString();
    const wait = startWait();
    const { path } = await this.daemon.request("annotations/callPath", { uri, line });
    if (path.length === 0) {
      const file = await this.annotations.fetch(editor.document);
      return noSamples(tab, editor.document, file && line);
    }
    if (!wait.hasMovedOn()) tab.reveal(path, !wait.mayTakeFocus());
    return undefined;
  }

  async step(tab: ProfileTab, direction: "next" | "previous"): Outcome {
    const editor = vscode.window.activeTextEditor;
    if (!editor) return NO_EDITOR;
    const file = await this.annotations.fetch(editor.document);
    const line = stepToHotLine(file?.cells ?? [], editor.selection.active.line + 1, direction);
    if (line === undefined) {
      if (!file) return noSamples(tab, editor.document);
      const name = baseName(editor.document.fileName);
      return [`No line of ${name} has a cost in this view.`, ...file.warnings, ...file.notes].join(
        " ",
      );
    }
    editor.selection = startOfCode(editor.document, line);
    editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    return undefined;
  }

  async goToHottest(tab: ProfileTab): Outcome {
    const list = async () => {
      const { lines } = await this.daemon.request("annotations/hotLines", {});
      if (!lines.length) throw new Error(`No line of a local file has samples in ${tab.title}.`);
      return lines.map((hot) => ({
        label: plainText(
          `${vscode.workspace.asRelativePath(vscode.Uri.parse(hot.uri))}:${hot.line}`,
        ),
        description: plainText(hot.label),
        detail: plainText(hot.code || hot.function),
        hot,
      }));
    };
    // The quick pick opens before its items arrive, so it cannot replace one that is opened later.
    const picked = await vscode.window.showQuickPick(list(), {
      placeHolder: `The hottest lines of your code by ${metricOf(tab)}, including library calls`,
      matchOnDetail: true,
    });
    if (picked) await showLine(tab, picked.hot, startWait(), true);
    return undefined;
  }

  locate(tab: ProfileTab): Outcome {
    return locateAnyFile(this.daemon, tab);
  }

  async openRecordedText(tab: ProfileTab): Outcome {
    const shown = this.annotations.inSight;
    if (!shown) return `Open a source file that has samples in ${tab.title} first.`;
    const { before, after } = sideNames(tab.inputs);
    const items = shown.file.versions.flatMap(({ uri, baseline, label, recorded }) => {
      const run = baseline ? "Baseline" : tab.opened?.comparison ? "Newer run" : undefined;
      const from = run ? [baseline ? before : after, baseName(recorded)] : [];
      const description = plainText([...from, label].join(" · "));
      return uri ? [{ label: plainText(run ?? baseName(recorded)), description, uri }] : [];
    });
    if (items.length === 0) return shown.file.warnings.join(" ");
    const placeHolder = "Choose the version to open";
    const picked =
      items.length > 1 ? await vscode.window.showQuickPick(items, { placeHolder }) : items[0];
    if (!picked) return undefined;
    const { line = 1 } = await this.daemon.request("source/recordedText", {
      uri: picked.uri,
      currentUri: shown.editor.document.uri.toString(),
      currentLine: shown.editor.selection.active.line + 1,
    });
    const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(picked.uri));
    await vscode.window.showTextDocument(document, {
      viewColumn: shown.editor.viewColumn,
      selection: startOfCode(document, line),
      preview: false,
    });
    return undefined;
  }

  async chooseRecordedVersion(tab: ProfileTab): Outcome {
    await this.revisions
      .choose(tab, this.annotations.inSight?.file.versions ?? [])
      .catch((error: unknown) => {
        const message = `The version was not changed: ${toFailure(error).message}.`;
        void vscode.window.showWarningMessage(plainText(message));
      });
    return undefined;
  }

  async switchProfile(active: ProfileTab): Outcome {
    type Item = vscode.QuickPickItem & { run?: () => unknown };
    const heading = (label: string) => ({ label, kind: vscode.QuickPickItemKind.Separator });
    const choice = (name: string, shown: boolean, run: () => unknown): Item => ({
      label: plainText(name),
      description: shown ? "shown" : undefined,
      run,
    });
    const run = (name: string) => vscode.commands.executeCommand(`emberline.${name}`);
    const items: Item[] = [
      heading("Profiles"),
      ...this.tabs.all
        .filter((tab) => tab.opened)
        .map((tab) => choice(tab.title, tab === active, () => tab.activate(true))),
      heading("Metrics"),
      ...(active.opened?.metrics ?? []).map((metric) =>
        choice(metricLabel(metric), metric.name === metricOf(active), () =>
          active.updateView({ metric: metric.name }),
        ),
      ),
      heading(""),
      ...(this.annotations.inSight?.file.versions.some(({ uri }) => uri)
        ? [choice("Open Recorded Text", false, () => run("openRecordedText"))]
        : []),
      choice("Choose Recorded Version…", false, () => run("chooseRecordedVersion")),
      choice(isEnabled() ? "Hide Line Costs" : "Show Line Costs", false, toggleEnabled),
    ];
    const placeHolder = "Choose the profile or the metric to show in source files";
    await (await vscode.window.showQuickPick(items, { placeHolder }))?.run?.();
    return undefined;
  }

  async toggle(tab: ProfileTab): Outcome {
    await toggleEnabled();
    const document = vscode.window.activeTextEditor?.document;
    if (!document || (await this.annotations.fetch(document))) return undefined;
    return `Line costs are ${isEnabled() ? "on" : "off"}. ${noSamples(tab, document)}`;
  }
}

function noSamples(tab: ProfileTab, document: vscode.TextDocument, line?: number): string {
  const name = baseName(document.fileName);
  return `${line ? `Line ${line} of ${name}` : name} has no samples in ${tab.title}.`;
}

/** Registers the commands that lead from a source file to its costs and to the profile's tab. */
export function activateCommands(
  daemon: Daemon,
  tabs: Tabs,
  annotations: Annotations,
  revisions: NamedRevisions,
): vscode.Disposable {
  const commands = new SourceCommands(daemon, tabs, annotations, revisions);
  const register = (name: string, run: (tab: ProfileTab) => Outcome) =>
    vscode.commands.registerCommand(`emberline.${name}`, async () => {
      const { tab } = annotations;
      const message = tab ? await run(tab).catch((e: unknown) => toFailure(e).message) : NO_PROFILE;
      if (message) void vscode.window.showInformationMessage(plainText(message));
    });
  return vscode.Disposable.from(
    register("revealInFlameGraph", (tab) => commands.reveal(tab)),
    register("goToHottestLine", (tab) => commands.goToHottest(tab)),
    register("nextHotLine", (tab) => commands.step(tab, "next")),
    register("previousHotLine", (tab) => commands.step(tab, "previous")),
    register("locateFile", (tab) => commands.locate(tab)),
    register("openRecordedText", (tab) => commands.openRecordedText(tab)),
    register("chooseRecordedVersion", (tab) => commands.chooseRecordedVersion(tab)),
    register("switchProfile", (tab) => commands.switchProfile(tab)),
    register("toggleAnnotations", (tab) => commands.toggle(tab)),
    // A click on one of the daemon's code lenses runs this command.
    vscode.commands.registerCommand(
      "emberline.showCallers",
      (target: { profile: number; key: string }) => {
        const tab = tabs.all.find(({ opened }) => opened?.profile === target.profile);
        tab?.showCallers(Number(target.key));
      },
    ),
  );
}
