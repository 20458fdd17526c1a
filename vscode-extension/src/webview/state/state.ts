// The state that all panels share.
import { computed, effect, type Signal, signal } from "@preact/signals";
import type { Opened, Search, View } from "../../protocol";
import { isCancelled, toFailure } from "../../shared/failure";
import type { Direction, Inputs, LoadStatus, PaletteName, Settings } from "../../shared/messages";
import { tidyView } from "../filters/fields";
import { readTheme } from "../flame/theme";
import { editor } from "../requests/host";
import { History } from "./history";

const stored: Record<string, unknown> = { ...(editor.getState() as object | undefined) };

/** What `remember` last kept under this name, before the window was reloaded. */
export function recall(name: string): unknown {
  return stored[name];
}

export function remember(name: string, read: () => unknown): void {
  effect(() => {
    stored[name] = read();
    editor.setState(stored);
  });
}

/** A signal whose value survives a reload of the window. */
export function persistent<T>(name: string, initial: T): Signal<T> {
  const kept = signal((recall(name) as T | undefined) ?? initial);
  remember(name, () => kept.value);
  return kept;
}

export const title = signal("");
export const status = signal<LoadStatus>({ kind: "loading" });
/** The host reads this from the stored state, to restore a tab that has no file of its own. */
export const inputs = persistent<Inputs>("inputs", { sources: [] });
export const opened = computed(() =>
  status.value.kind === "open" ? status.value.opened : undefined,
);
/** Counts the times that recorded paths came to name other local files. */
export const sourcesVersion = signal(0);

export const theme = signal(readTheme());
export const settings = signal<Settings>({
  fontSize: 12,
  direction: "icicle",
  palette: "package",
  savedViews: {},
});

export const viewHistory = new History<View>(recall("view") ?? {});
export const view = viewHistory.current;
remember("view", () => view.value);

export function setView(next: View, gesture?: string): void {
  const tidy = tidyView(next);
  if (JSON.stringify(tidy) !== JSON.stringify(view.peek())) viewHistory.push(tidy, gesture);
}

export function changeView(change: View, gesture?: string): void {
  setView({ ...view.peek(), ...change }, gesture);
}

/** All that decides the numbers. Offsets into a tree hold only under the same object. */
export interface Basis {
  opened: Opened;
  view: View;
}

export const basis = computed<Basis | undefined>(() => {
  if (!opened.value) return undefined;
  // Which code is the user's own follows where the sources are.
  const sources = view.value.onlyMyCode ? sourcesVersion.value : 0;
  return { opened: opened.value, view: view.value, sources };
});

export type PanelName =
  "flame" | "chart" | "functions" | "tree" | "callers" | "graph" | "labels" | "info";
export const panel = persistent<PanelName>("panel", "flame");

/** These follow the settings until they are chosen in this tab. */
export const chosenDirection = persistent<Direction | undefined>("direction", undefined);
export const chosenPalette = persistent<PaletteName | undefined>("palette", undefined);

/** The last search that the daemon accepted. */
export const search = persistent<Search>("search", {});

/** A quiet line in the details bar. */
export const note = signal<
  { text: string; action?: { label: string; run: () => void } } | undefined
>();

/** For the `catch` of work that has no place of its own to show an error. */
export function report(error: unknown): void {
  if (!isCancelled(error)) note.value = { text: toFailure(error).message };
}
