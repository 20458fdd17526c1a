// Derives the style of a tab's flame graphs from the theme, the settings and the tab's own choices.
import { effect, signal } from "@preact/signals";
import type { Style } from "../flame/renderer";
import { query } from "../requests/host";
import * as state from "./state";

/** The recorded paths of the user's own code, for the "My code and libraries" palette. */
const ownFiles = signal<ReadonlySet<string>>(new Set());

/**
 * Returns the current style. It reads signals, so an effect or a component that calls it follows
 * them.
 */
export function currentStyle(): Style {
  const { fontSize, direction, palette } = state.settings.value;
  return {
    theme: state.theme.value,
    fontSize,
    direction: state.chosenDirection.value ?? direction,
    palette: state.chosenPalette.value ?? palette,
    printing: state.view.value,
    ownFiles: ownFiles.value,
  };
}

// The list is fetched only while that palette is in use, once for each revision and
// `sourcesVersion`.
let ownFilesOf = "";
effect(() => {
  const opened = state.opened.value;
  const wanted = JSON.stringify([opened?.profile, opened?.revision, state.sourcesVersion.value]);
  if (!opened || currentStyle().palette !== "myCode" || wanted === ownFilesOf) return;
  ownFilesOf = wanted;
  query("source/ownFiles", {}).then(
    ({ files }) => (ownFiles.value = new Set(files)),
    state.showError,
  );
});
