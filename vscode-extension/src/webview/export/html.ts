import { escapeMarkup, scriptJson } from "../../shared/markup";
import type { Snapshot } from "../standalone/snapshot";
import { search, view } from "../state/state";
import { currentStyle, fetchLayout } from "../zoom/layout-loader";
import { zoomedSpan } from "../zoom/zoom";

/** build.mjs fills these in, from standalone/main.tsx. */
declare const STANDALONE_SCRIPT: string;
declare const STANDALONE_STYLE: string;

const WIDEST = 100_000;
const TRIAL_WIDTH = 1000;
/** About 10 MB of file. */
const MOST_BOXES = 250_000;
const ALL_ROWS = 1_000_001;

async function hashSource(text: string): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return `'sha256-${btoa(String.fromCharCode(...new Uint8Array(digest)))}'`;
}

/** One page that holds the current view's flame graph, as finely as a file of sensible size can. */
export async function standalonePage(caption: string): Promise<string> {
  const request = { view: view.peek(), rowCount: ALL_ROWS };
  const trial = await fetchLayout({ ...request, width: TRIAL_WIDTH });
  // Boxes multiply somewhat faster than the width grows.
  const growth = (MOST_BOXES / trial.flame.boxes.depth.length) ** 0.8;
  const width = Math.min(Math.round(TRIAL_WIDTH * growth), WIDEST);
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
    span: zoomedSpan.peek(),
    search: search.peek(),
  };
  const [script, style] = await Promise.all([
    hashSource(STANDALONE_SCRIPT),
    hashSource(STANDALONE_STYLE),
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
