// Exports the flame graph as a self-contained HTML page, whose script is in ../standalone.
import { escapeMarkup, scriptJson } from "../../shared/markup";
import type { Snapshot } from "../standalone/snapshot";
import { currentStyle } from "../state/flame-style";
import { search, view } from "../state/state";
import { fetchLayout } from "../zoom/layout-loader";
import { currentZoom } from "../zoom/zoom";

/**
 * packaging/build.mjs defines these two as the bundled script and styles of standalone/main.tsx.
 */
declare const STANDALONE_SCRIPT: string;
declare const STANDALONE_STYLE: string;

/** The largest width, in pixels, for which the embedded layout is computed. */
const MAX_WIDTH = 100_000;
const TRIAL_WIDTH = 1000;
/** The number of boxes to aim for, which makes a file of about 10 MB. */
const MAX_BOXES = 250_000;
const ALL_LEVELS = 1_000_001;

/** Returns the Content-Security-Policy expression that allows an inline script or style. */
async function cspHash(text: string): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return `'sha256-${btoa(String.fromCharCode(...new Uint8Array(digest)))}'`;
}

/**
 * Returns a page with the current view's flame graph, which makes no network requests. It embeds
 * one layout, as fine as the file's size allows, so boxes that are merged in it stay merged at any
 * zoom.
 */
export async function standalonePage(caption: string): Promise<string> {
  const request = { view: view.peek(), rowCount: ALL_LEVELS };
  const trial = await fetchLayout({ ...request, width: TRIAL_WIDTH });
  // Estimate the width that gives `MAX_BOXES`. The count grows somewhat faster than the width.
  const growth = (MAX_BOXES / trial.flame.boxes.depth.length) ** 0.8;
  const width = Math.min(Math.round(TRIAL_WIDTH * growth), MAX_WIDTH);
  const { flame } = width > TRIAL_WIDTH ? await fetchLayout({ ...request, width }) : trial;
  const { ownFiles, fontSize, direction, palette } = currentStyle();
  const snapshot: Snapshot = {
    caption,
    flame,
    view: request.view,
    style: { fontSize, direction, palette },
    ownFiles: [...new Set(flame.frames.map(({ file }) => file))].filter((file) =>
      ownFiles.has(file),
    ),
    span: await currentZoom(),
    search: search.peek(),
  };
  const [script, style] = await Promise.all([
    cspHash(STANDALONE_SCRIPT),
    cspHash(STANDALONE_STYLE),
  ]);
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${script}; style-src ${style}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeMarkup(caption)}</title>
<style>${STANDALONE_STYLE}</style>
</head>
<body>
<script type="application/json" id="snapshot">${scriptJson(snapshot)}</script>
<script>${STANDALONE_SCRIPT}</script>
</body>
</html>
`;
}
