// The Call Graph panel: the costliest functions as nodes and their calls as edges, as in pprof.
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { consume, Failed, Notice, Select, ToolButton } from "../components/controls";
import type { Point } from "../components/events";
import { Figures } from "../format/figures";
import { textMeasurer } from "../format/text-width";
import { query, track } from "../requests/host";
import { useQuery } from "../requests/use-query";
import { selected, withInvert } from "../state/selection";
import { basis, theme, view } from "../state/state";
import { persistent } from "../state/stored";
import { Drawing } from "./drawing";
import { BASE_FONT, type PlacedNode, placeGraph } from "./graph-layout";

const NODE_COUNTS = [20, 40, 80, 160];
const trimming = persistent("trimming", { nodeCount: 80, callTree: false });

/**
 * A graph opens at no less than this scale, even if it does not fit, so that its text is legible.
 */
const MIN_INITIAL_SCALE = 0.8;

export function GraphPanel() {
  const scroller = useRef<HTMLDivElement>(null);
  const scale = useSignal(1);
  /**
   * A point of the drawing, and where in the viewport it must be once a new scale has been
   * rendered.
   */
  const hold = useRef<{ drawing: Point; viewport: Point } | undefined>(undefined);
  const { nodeCount, callTree } = trimming.value;
  const { fontFamily } = theme.value;
  const { value, failure } = useQuery(
    async (signal) => {
      const shown = withInvert(view.value, false);
      const graph = await query("view/graph", { view: shown, nodeCount, callTree }, signal);
      const figures = new Figures(graph, shown);
      const measure = textMeasurer(`${BASE_FONT}px ${fontFamily}`);
      const placed = graph.nodes.length
        ? await track(placeGraph(graph, figures, measure))
        : undefined;
      signal.throwIfAborted();
      return { graph, figures, placed };
    },
    [basis.value, trimming.value, fontFamily],
  );
  const { graph, figures, placed } = value ?? {};

  /** Changes the scale around a point of the window, by default the middle of the viewport. */
  function zoom(to: number, about?: Point): void {
    const area = scroller.current?.getBoundingClientRect();
    const drawn = scroller.current?.firstElementChild?.getBoundingClientRect();
    if (!area || !drawn) return;
    const { x, y } = about ?? { x: area.x + area.width / 2, y: area.y + area.height / 2 };
    hold.current ??= {
      drawing: { x: (x - drawn.x) / scale.value, y: (y - drawn.y) / scale.value },
      viewport: { x: x - area.x, y: y - area.y },
    };
    scale.value = Math.min(Math.max(to, 0.05), 3);
  }
  function scaleToFit(): number {
    const { offsetWidth = 0, offsetHeight = 0 } = scroller.current ?? {};
    return placed
      ? Math.min((offsetWidth - 2) / placed.width, (offsetHeight - 2) / placed.height, 1)
      : 1;
  }

  // A new graph opens on the selected function, or else on the one with the most self cost.
  useLayoutEffect(() => {
    const { clientWidth = 0, clientHeight = 0 } = scroller.current ?? {};
    const byInterest = (node: PlacedNode) =>
      node.row.key === selected.peek()?.box.key ? Infinity : node.fontSize;
    const [start] = placed?.nodes.toSorted((a, b) => byInterest(b) - byInterest(a) || 0) ?? [];
    if (!start) return;
    const drawing = { x: start.x + start.width / 2, y: start.y };
    hold.current = { drawing, viewport: { x: clientWidth / 2, y: clientHeight / 2 } };
    scale.value = Math.max(scaleToFit(), MIN_INITIAL_SCALE);
  }, [placed]);
  const drawnScale = scale.value;
  useLayoutEffect(() => {
    if (!hold.current || drawnScale !== scale.peek()) return;
    const { drawing, viewport } = hold.current;
    scroller.current?.scrollTo(
      drawing.x * drawnScale - viewport.x,
      drawing.y * drawnScale - viewport.y,
    );
    hold.current = undefined;
  });

  return (
    <>
      <div class="bar panel-bar">
        <Select
          label="How many nodes to show"
          value={String(nodeCount)}
          choices={NODE_COUNTS.map((count) => [String(count), `Up to ${count} nodes`])}
          onChange={(count) => (trimming.value = { callTree, nodeCount: Number(count) })}
        />
        <ToolButton
          icon="type-hierarchy-sub"
          label="One node for each call path"
          pressed={callTree}
          onClick={() => (trimming.value = { nodeCount, callTree: !callTree })}
        />
        <span
          class="muted ellipsis grow trimmed"
          role="status"
          title="A dashed edge passes through nodes that are not shown."
        >
          {graph &&
            figures &&
            `${graph.nodes.length} of ${graph.allNodes.toLocaleString("en-US")} nodes, ` +
              (graph.comparison
                ? `with a change of ${figures.share(graph.shown)}`
                : `with ${figures.share(graph.shown)} of the self cost`)}
        </span>
        <ToolButton icon="zoom-out" label="Zoom out" onClick={() => zoom(scale.value / 1.3)} />
        <ToolButton icon="zoom-in" label="Zoom in" onClick={() => zoom(scale.value * 1.3)} />
        <ToolButton icon="screen-full" label="Fit the graph" onClick={() => zoom(scaleToFit())} />
      </div>
      {failure && <Failed message={failure.message} />}
      {graph && !placed && (
        <Notice
          icon="type-hierarchy"
          title="No function costs enough to be drawn"
          text="The Functions panel lists the functions that the call graph leaves out."
        />
      )}
      {graph && placed && (
        <div
          class="call-graph"
          role="group"
          aria-label="Call graph"
          tabIndex={0}
          data-primary
          ref={scroller}
          onPointerMove={(event) => {
            if (event.buttons === 1 && !(event.target as Element).closest(".node")) {
              event.currentTarget.scrollBy(-event.movementX, -event.movementY);
            }
          }}
          onWheel={(event) => {
            if (!event.ctrlKey && !event.metaKey) return;
            consume(event);
            const steps = Math.min(Math.max(event.deltaY, -20), 20);
            zoom(scale.value * Math.exp(-steps / 100), { x: event.clientX, y: event.clientY });
          }}
          onKeyDown={(event) => {
            if (event.ctrlKey || event.metaKey || !["+", "=", "-"].includes(event.key)) return;
            consume(event);
            zoom(scale.value * (event.key === "-" ? 1 / 1.3 : 1.3));
          }}
        >
          <Drawing placed={placed} graph={graph} scale={drawnScale} />
        </div>
      )}
    </>
  );
}
