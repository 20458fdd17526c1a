// The entry point of the exported HTML page. It runs the tab's flame graph renderer on one embedded
// layout, without VS Code or the daemon.
import { computed, effect, signal } from "@preact/signals";
import { render } from "preact";
import { formatPercent } from "../../shared/format";
import { FlameGraph, Legend } from "../flame/flame-graph";
import { Gestures } from "../flame/gestures";
import { boxName } from "../flame/label";
import { Layout } from "../flame/layout";
import { FlameRenderer } from "../flame/renderer";
import { readTheme } from "../flame/theme";
import { searchLayout, type Snapshot } from "./snapshot";
import "./standalone.css";

const snapshot = JSON.parse(document.getElementById("snapshot")?.textContent ?? "") as Snapshot;

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const currentTheme = () => ({ ...readTheme(), dark: prefersDark.matches });
const theme = signal(currentTheme());
prefersDark.onchange = () => (theme.value = currentTheme());

const ownFiles = new Set(snapshot.ownFiles);
const renderer = new FlameRenderer(() => ({
  ...snapshot.style,
  theme: theme.value,
  printing: snapshot.view,
  ownFiles,
}));

const screenReaderText = signal("");
const gestures = new Gestures(renderer, {
  select: (box) => (screenReaderText.value = boxName(box)),
});

const search = signal(snapshot.search);
/** Undefined without a search, and "invalid" if its regex is. */
const found = computed(() => {
  try {
    return search.value.text ? searchLayout(snapshot.flame, search.value) : undefined;
  } catch {
    return "invalid";
  }
});
// Frames in merged boxes cannot be searched, so the matched share is then only a lower bound.
const sharePrefix = snapshot.flame.boxes.frame.some((index) => index < 0) ? "At least " : "";

const outcome = computed(() => {
  if (!found.value) return "";
  if (found.value === "invalid") return "Not a valid regex";
  const { flame, matched } = found.value;
  const [all, zoom] = [matched(renderer.whole), renderer.span.value];
  if (!all) return "No matches";
  const share = formatPercent(all, flame.comparison ? flame.rootWidth : flame.total);
  const ofZoom = ` · ${formatPercent(matched(zoom), zoom.width)} of zoom`;
  return `${sharePrefix}${share} matched${zoom.width < flame.rootWidth ? ofZoom : ""}`;
});

effect(() => {
  const result = found.value === "invalid" ? undefined : found.value;
  const request = { view: snapshot.view, search: result && search.value };
  renderer.layouts.value = { overview: new Layout(result?.flame ?? snapshot.flame, request) };
});
renderer.moveTo(snapshot.span ?? renderer.whole);

addEventListener("keydown", (event) => {
  if (event.key === "Escape") search.value = { ...search.value, text: "" };
  if (event.key !== "f" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  document.querySelector("input")?.select();
});

function Page() {
  const { text = "", regex = false } = search.value;
  return (
    <main aria-label={snapshot.caption}>
      <header class="bar">
        <h1 class="ellipsis grow" title={snapshot.caption}>
          {snapshot.caption}
        </h1>
        <span class="matches muted" role="status">
          {outcome.value}
        </span>
        <input
          type="search"
          aria-label="Search"
          aria-invalid={found.value === "invalid"}
          placeholder="Search (Ctrl+F)"
          value={text}
          onInput={(event) => (search.value = { ...search.value, text: event.currentTarget.value })}
        />
        <label>
          <input
            type="checkbox"
            checked={regex}
            onChange={() => (search.value = { ...search.value, regex: !regex })}
          />{" "}
          Regex
        </label>
        <button onClick={() => gestures.zoomTo(undefined)}>Reset zoom</button>
      </header>
      <FlameGraph name="Flame graph" renderer={renderer} gestures={gestures} />
      <footer class="bar">
        <Legend renderer={renderer} />
        <span class="muted">Double-click, drag or Ctrl+wheel to zoom</span>
        <span class="visually-hidden" aria-live="polite">
          {screenReaderText}
        </span>
      </footer>
    </main>
  );
}

render(<Page />, document.body);
