// The command that opens snapshots of one heap as a series.
import * as vscode from "vscode";
import type { Inputs } from "../../shared/messages";
import { askForUrl } from "./ask-for-url";
import { pickProfiles } from "./pick-profiles";

const FEWEST_SNAPSHOTS = 3;
const SNAPSHOTS_OF_URL = 6;

async function seriesFromUrl(memory: vscode.Memento): Promise<Inputs | undefined> {
  const url = await askForUrl(memory, {
    key: "lastHeapUrl",
    title: "Find a Leak",
    prompt: "The address of a heap profile. With gc=1, Go collects its garbage before it answers",
    example: "http://localhost:6060/debug/pprof/heap?gc=1",
  });
  if (!url) return undefined;
  const isValid = (text: string) => Number(text) > 0 && Number(text) <= 86_400;
  const seconds = await vscode.window.showInputBox({
    title: "Find a Leak",
    prompt: `It is fetched ${SNAPSHOTS_OF_URL} times. How many seconds apart?`,
    value: "10",
    validateInput: (text) =>
      isValid(text) ? undefined : "Enter a number of seconds, up to a day.",
  });
  if (!seconds) return undefined;
  return { sources: [url], series: true, snapshots: SNAPSHOTS_OF_URL, interval: Number(seconds) };
}

function seriesOf(files: vscode.Uri[]): Inputs | undefined {
  if (files.length >= FEWEST_SNAPSHOTS) {
    // A list of choices has no order of its own. The daemon prefers the times in the files.
    const byName = new Intl.Collator(undefined, { numeric: true });
    const sources = files.map(({ fsPath }) => fsPath).sort((a, b) => byName.compare(a, b));
    return { sources, series: true };
  }
  if (files.length) {
    void vscode.window.showErrorMessage(
      "Choose three or more heap profiles. Two cannot tell a leak from a cache that has filled.",
    );
  }
  return undefined;
}

/** Asks for the snapshots, unless `files` has them. Returns undefined if the user cancels. */
export async function askForSeries(
  files: vscode.Uri[],
  memory: vscode.Memento,
): Promise<Inputs | undefined> {
  if (files.length) return seriesOf(files);
  const fromFiles = {
    label: "From Files…",
    description: "three or more heap profiles of one process",
  };
  const fromUrl = { label: "From a URL…", description: "fetched at intervals" };
  const picked = await vscode.window.showQuickPick([fromFiles, fromUrl], { title: "Find a Leak" });
  if (picked === fromUrl) return seriesFromUrl(memory);
  return (
    picked && seriesOf(await pickProfiles("Choose Three or More Heap Profiles", { many: true }))
  );
}
