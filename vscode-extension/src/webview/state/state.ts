// The state that all panels of a tab share, as signals.
import { computed, signal } from "@preact/signals";
import type { Opened, Search, View } from "../../protocol";
import { isCancelled, toFailure } from "../../shared/failure";
import type { Direction, Inputs, LoadStatus, PaletteName, Settings } from "../../shared/messages";
import { tidyView } from "../../shared/view-fields";
import { readTheme } from "../flame/theme";
import { fitView, type Item, wellFormed } from "./fit";
import { History } from "./history";
import { persistent, recall, remember } from "./stored";

export const title = signal("");
export const status = signal<LoadStatus>({ kind: "loading" });
/**
 * What the tab has loaded. The host reads the stored copy to restore a tab that has no document.
 */
export const inputs = persistent<Inputs>("inputs", { sources: [] });
/** The open profile, or undefined while there is none. Each revision is a new object. */
export const opened = computed(() =>
  status.value.kind === "open" ? status.value.opened : undefined,
);
/** Increases whenever recorded paths may resolve to different local files. */
export const sourcesVersion = signal(0);

export const theme = signal(readTheme());
export const settings = signal<Settings>({
  fontSize: 12,
  direction: "icicle",
  palette: "package",
  savedViews: {},
});

/** The label that marks a comparison's baseline. The tab shows before and after in its place. */
export const BASE_LABEL = "pprof::base";
export const labelKeys = computed(
  () => opened.value?.labelKeys.filter((key) => key !== BASE_LABEL) ?? [],
);

/** The views as they were asked for, which may have parts that the profile lacks. */
export const viewHistory = new History<View>(recall("view") ?? {});
remember("view", () => viewHistory.current.value);

/** For these two, see `Known`. */
export const lacked = signal<Item[]>([]);
export const spareMetric = signal<string | undefined>();

const fitted = computed(() => {
  const [wanted, profile] = [viewHistory.current.value, opened.value];
  if (!profile) return wellFormed(wanted);
  return fitView(wanted, { profile, lacked: lacked.value, spareMetric: spareMetric.value });
});
/** The view that is shown: the current step of the history, as far as it fits the profile. */
export const view = computed(() => fitted.value.view);
/** The metric that is shown, with its total before any filter. */
export const shownMetric = computed(() =>
  opened.value?.metrics.find(
    ({ name }) => name === (view.value.metric ?? opened.value?.defaultMetric),
  ),
);
/** Whether the view compares two runs or two ranges of time. */
export const isComparison = computed(
  () => opened.value?.comparison === true || view.value.baseRange !== undefined,
);
export const misfits = computed(() => fitted.value.misfits);

/** Replaces the view as one step of undo, unless it is the same. */
export function setView(next: View): void {
  const tidy = tidyView(next);
  if (JSON.stringify(tidy) !== JSON.stringify(viewHistory.current.peek())) viewHistory.push(tidy);
}

/** Like `setView`, but keeps the fields of the shown view that `change` does not mention. */
export function changeView(change: View): void {
  // A moment has only one metric, so the choice of another ends it.
  const ended = change.metric === undefined ? {} : { heldAt: undefined };
  setView({ ...view.peek(), ...ended, ...change });
}

/**
 * Everything that a call tree is computed from: a revision of the profile and a view. A box's
 * offset is valid only in the tree that it came from, so code keeps the basis with it and compares
 * bases by identity.
 */
export interface Basis {
  opened: Opened;
  view: View;
}

/** The current basis, or undefined while no profile is open. Panels query again when it changes. */
export const basis = computed<Basis | undefined>(() => {
  if (!opened.value) return undefined;
  // "Only my code" depends on which local files the recorded paths resolve to.
  const sources = view.value.onlyMyCode ? sourcesVersion.value : 0;
  return { opened: opened.value, view: view.value, sources };
});

export type PanelName =
  "flame" | "chart" | "functions" | "tree" | "callers" | "graph" | "labels" | "leaks" | "info";
/** False if the tab is being restored. */
export const isNewTab = recall("panel") === undefined;
export const panel = persistent<PanelName>("panel", "flame");

/** The direction and the palette chosen in this tab. While undefined, the settings apply. */
export const chosenDirection = persistent<Direction | undefined>("direction", undefined);
export const chosenPalette = persistent<PaletteName | undefined>("palette", undefined);

/** The search that all panels apply. A regex is put here only once the daemon has accepted it. */
export const search = persistent<Search>("search", {});

/**
 * A short message for the details bar, with an optional link. It is about what the tab shows, so it
 * goes when the profile, the view or the panel changes.
 */
export const note = signal<
  { text: string; isError?: boolean; action?: { label: string; run: () => void } } | undefined
>();
for (const cause of [opened, view, panel]) cause.subscribe(() => (note.value = undefined));

/** Shows an error in the details bar, unless it is a cancellation. */
export function showError(error: unknown): void {
  if (!isCancelled(error)) note.value = { text: toFailure(error).message, isError: true };
}
