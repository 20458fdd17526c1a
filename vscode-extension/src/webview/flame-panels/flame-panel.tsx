import { useLayoutEffect, useRef } from "preact/hooks";
import type { PaletteName } from "../../shared/messages";
import { Failed, Icon, ToolButton } from "../components/controls";
import { dropDown, type MenuEntry } from "../components/menu";
import { FlameGraph, Legend } from "../flame/flame-graph";
import { type FlameActions, Gestures } from "../flame/gestures";
import { placeName } from "../flame/label";
import type { Box } from "../flame/layout";
import { PALETTES } from "../flame/palette";
import { openFrameMenu } from "../navigation/frame-menu";
import { Finder } from "../search/search-box";
import type { History } from "../state/history";
import { jumping, select, selectAndJump, type Target } from "../state/selection";
import * as state from "../state/state";
import { summary } from "../state/summary";
import { currentStyle, type LayoutLoader } from "../zoom/layout-loader";
import {
  bringIntoSight,
  crumbs,
  flame,
  recordZoom,
  stepZoom,
  zoomedSpan,
  zoomHistory,
  zoomToRow,
} from "../zoom/zoom";

const MOST_CRUMBS = 4;

/** Selecting, and the menu with a graph's own `entries`, as they work in every graph of a tab. */
export function frameActions(
  loader: LayoutLoader,
  targetOf: (box: Box) => Target | Promise<Target>,
  entries: (box: Box) => MenuEntry[],
) {
  const isRoot = (box: Box) =>
    !box.depth && loader.view.layouts.peek()?.overview.request.pivot === undefined;
  function withTarget(box: Box, use: (target: Target) => unknown): void {
    if (box.frame) Promise.resolve(targetOf(box)).then(use, state.report);
    else state.note.value = { text: "These frames are too narrow to draw. Zoom in to see them." };
  }
  return {
    select: (box) => withTarget(box, select),
    open(box, at) {
      const click = at && { x: at.x / innerWidth, y: at.y / innerHeight };
      withTarget(box, (target) =>
        isRoot(box) ? select(target) : selectAndJump(target, { click }),
      );
    },
    menu(box, at) {
      const { frame } = box;
      if (frame && !isRoot(box))
        withTarget(box, (target) => openFrameMenu(frame, target, at, entries(box)));
    },
  } satisfies FlameActions;
}

export function zoomEntry(run: () => void): MenuEntry {
  return { label: "Zoom to this", keys: "Space", run };
}

const gestures: Gestures = new Gestures(flame.view, {
  ...frameActions(
    flame,
    (box) => flame.targetOf(box),
    (box) => [zoomEntry(() => zoomToRow(box))],
  ),
  zoomed({ box, gradual }) {
    // The first click of a double click may still be waiting to open an editor.
    jumping.next();
    recordZoom(box?.frame && box, gradual);
  },
});

export function HistoryButtons(props: {
  history: Pick<History<unknown>, "canGoBack" | "canGoForward">;
  step: (way: "back" | "forward") => void;
}) {
  return (
    <>
      <ToolButton
        icon="arrow-left"
        label="Back"
        keys="Alt+←"
        disabled={!props.history.canGoBack.value}
        onClick={() => props.step("back")}
      />
      <ToolButton
        icon="arrow-right"
        label="Forward"
        keys="Alt+→"
        disabled={!props.history.canGoForward.value}
        onClick={() => props.step("forward")}
      />
    </>
  );
}

function Breadcrumbs() {
  const element = useRef<HTMLElement>(null);
  const rows = crumbs.value;
  const hidden = rows.slice(0, -MOST_CRUMBS);
  const frames =
    flame.view.layouts.value?.detail?.flame.frames ??
    flame.view.layouts.value?.overview.flame.frames;
  const span = zoomedSpan.value;
  const isPart = span && span.width < (rows.at(-1) ?? flame.view.whole).width * (1 - 1e-9);
  useLayoutEffect(() => element.current?.scrollTo(element.current.scrollWidth, 0));
  return (
    <nav class="crumbs" aria-label="Zoom" ref={element}>
      <button title="Reset the zoom (Esc)" onClick={() => zoomToRow()}>
        All
      </button>
      {hidden.length > 0 && (
        <>
          <Icon name="chevron-right" />
          <button
            aria-label="More callers"
            onClick={(event) =>
              dropDown(
                event,
                hidden
                  .slice(-200)
                  .map((row) => ({ label: placeName(row), run: () => zoomToRow(row) })),
              )
            }
          >
            …
          </button>
        </>
      )}
      {rows.slice(-MOST_CRUMBS).map((row) => (
        <>
          <Icon name="chevron-right" />
          <button class="ellipsis" title={placeName(row)} onClick={() => zoomToRow(row)}>
            {placeName({
              ...row,
              name: frames?.find(({ key }) => key === row.key)?.shortNames.at(-1) ?? row.name,
            })}
          </button>
        </>
      ))}
      {isPart && <span class="muted">(a part)</span>}
    </nav>
  );
}

export function PaletteButton() {
  const current = currentStyle().palette;
  const entries = Object.entries(PALETTES).map(([name, label]) => ({
    label,
    checked: name === current,
    run: () => (state.chosenPalette.value = name as PaletteName),
  }));
  if (state.panel.value !== "chart" && summary.value?.comparison) return null;
  return (
    <ToolButton icon="symbol-color" label="Colours" onClick={(event) => dropDown(event, entries)} />
  );
}

export function FlamePanel() {
  const { direction } = currentStyle();
  const invert = state.view.value.invert === true;
  return (
    <>
      <div class="bar panel-bar">
        <HistoryButtons history={zoomHistory} step={stepZoom} />
        <Breadcrumbs />
        <Finder
          onMatch={(box) => {
            void select(flame.targetOf(box));
            bringIntoSight(box);
          }}
        />
        <ToolButton
          icon="call-incoming"
          label="Invert: start from the leaves"
          keys="I"
          pressed={invert}
          onClick={() => state.changeView({ invert: !invert })}
        >
          <span class="when-wide">Invert</span>
        </ToolButton>
        <ToolButton
          icon="fold-up"
          label="Root at the bottom"
          pressed={direction === "flame"}
          onClick={() => (state.chosenDirection.value = direction === "flame" ? "icicle" : "flame")}
        />
        <PaletteButton />
      </div>
      {flame.failure.value ? (
        <Failed message={flame.failure.value.message} />
      ) : (
        <FlameGraph name="Flame graph" view={flame.view} gestures={gestures} />
      )}
      <Legend view={flame.view} />
    </>
  );
}
