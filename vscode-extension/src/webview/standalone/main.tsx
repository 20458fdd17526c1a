// The entry point of the exported HTML page. It runs the tab's flame graph renderer on one embedded
// layout, without VS Code or the daemon.
import { effect, signal } from "@preact/signals";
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
const outcome = signal({ text: "", bad: false });
// Frames in merged boxes cannot be searched, so the matched share is then only a lower bound.
const sharePrefix = snapshot.flame.boxes.frame.some((index) => index < 0) ? "At least " : "";

function show(flame = snapshot.flame, activeSearch?: Snapshot["search"]): void {
  renderer.layouts.value = {
    overview: new Layout(flame, { view: snapshot.view, search: activeSearch }),
  };
}

show();
renderer.moveTo(snapshot.span ?? renderer.whole);
effect(() => {
  if (!search.value.text) {
    show();
    outcome.value = { text: "", bad: false };
    return;
  }
  try {
    const { flame, matched } = searchLayout(snapshot.flame, search.value);
    show(flame, search.value);
    const share = formatPercent(matched, flame.comparison ? flame.rootWidth : flame.total);
    outcome.value = { text: matched ? `${sharePrefix}${share} matched` : "No matches", bad: false };
  } catch {
    outcome.value = { text: "Not a valid regex", bad: true };
  }
});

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
          {outcome.value.text}
        </span>
        <input
          type="search"
          aria-label="Search"
          aria-invalid={outcome.value.bad}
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
