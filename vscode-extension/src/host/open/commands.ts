// The commands that open, merge and compare profiles.
import * as vscode from "vscode";
import path from "node:path";
import { openCombined, openFile } from "../profile-editor/editors";
import type { Services } from "../profile-editor/webview-tab";
import { askForUrl } from "./ask-for-url";
import { askForSeries } from "./find-leak";
import { pickProfiles } from "./pick-profiles";
import { isCertainProfile } from "./profile-names";
import { copyOfSample } from "./sample";

const pathsOf = (files: vscode.Uri[]) => files.map((file) => file.fsPath);

async function open(files: vscode.Uri[]): Promise<void> {
  for (const file of files) await openFile(file, isCertainProfile(path.basename(file.fsPath)));
}

/** Reads a command's arguments. The Explorer passes the clicked file, then all selected files. */
function selected(clicked?: unknown, all?: unknown): vscode.Uri[] {
  const files: unknown[] = Array.isArray(all) ? all : [clicked];
  return files.filter((file) => file instanceof vscode.Uri);
}

/** Asks for a baseline, and compares `files` with it, or else the active tab's profile. */
async function compare(services: Services, files: vscode.Uri[]): Promise<void> {
  const sources = files.length
    ? pathsOf(files)
    : (services.tabs.active?.opened?.sources ??
      pathsOf(await pickProfiles("Choose the Newer Profile")));
  if (!sources[0]) return;
  const title = `Choose the Baseline for ${path.basename(sources[0])}`;
  const base = pathsOf(await pickProfiles(title, { except: sources }));
  const asRuns = !files.length && services.tabs.active?.inputs.asRuns;
  if (base.length) openCombined(services, { sources, base, ...(asRuns && { asRuns }) });
}

/** Asks for several runs of each side. */
async function compareRuns(services: Services): Promise<void> {
  const base = pathsOf(await pickProfiles("Choose the Runs Before the Change", { many: true }));
  if (!base.length) return;
  const later = await pickProfiles("Choose the Runs After the Change", {
    many: true,
    except: base,
  });
  if (later.length) openCombined(services, { sources: pathsOf(later), base, asRuns: true });
}

/** Compares two files, with the older file as the baseline. */
async function compareTwo(services: Services, files: vscode.Uri[]): Promise<void> {
  const dated = await Promise.all(
    files.map(async (file) => ({ file, time: (await vscode.workspace.fs.stat(file)).mtime })),
  );
  const [older, newer] = dated.sort((a, b) => a.time - b.time).map(({ file }) => file.fsPath);
  if (older && newer) openCombined(services, { sources: [newer], base: [older] });
}

async function merge(services: Services, files: vscode.Uri[]): Promise<void> {
  const chosen = files.length > 1 ? files : await pickProfiles("Open Merged", { many: true });
  if (chosen.length > 1) openCombined(services, { sources: pathsOf(chosen) });
  else await open(chosen);
}

async function openUrl(services: Services, memory: vscode.Memento): Promise<void> {
  const url = await askForUrl(memory, {
    key: "lastUrl",
    title: "Open from URL",
    prompt: "The address of a profile, such as one that Go's net/http/pprof serves",
    example: "http://localhost:6060/debug/pprof/profile?seconds=10",
  });
  if (url) openCombined(services, { sources: [url] });
}

/**
 * Opens the profile that `EMBERLINE_OPEN` names. scripts/demo uses this, because on its first start
 * VS Code opens a file from its command line as text, before it knows of this extension.
 */
export async function openFromEnvironment(): Promise<void> {
  const file = process.env.EMBERLINE_OPEN;
  if (file) await open([vscode.Uri.file(file)]);
}

export function registerCommands(
  services: Services,
  context: vscode.ExtensionContext,
): vscode.Disposable {
  const commands: Record<string, (files: vscode.Uri[]) => unknown> = {
    openProfile: async (files) => open(files.length ? files : await pickProfiles("Open Profile")),
    openWith: open,
    openSample: async () => open([(await copyOfSample(context)).before]),
    async compareSamples() {
      const { before, after } = await copyOfSample(context);
      openCombined(services, { sources: [after.fsPath], base: [before.fsPath] });
    },
    openUrl: () => openUrl(services, context.workspaceState),
    openMerged: (files) => merge(services, files),
    compare: (files) => compare(services, files),
    compareSelected: (files) => compareTwo(services, files),
    compareRuns: () => compareRuns(services),
    async findLeak(files) {
      const series = await askForSeries(files, context.workspaceState);
      if (series) openCombined(services, series);
    },
    showLog: () => services.daemon.log.show(),
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`emberline.${name}`, (clicked, all) =>
        run(selected(clicked, all)),
      ),
    ),
  );
}
