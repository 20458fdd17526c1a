import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Graph } from "../../protocol";
import { formatLocation } from "../../shared/format";
import { consume, Failed, Notice, Select, ToolButton } from "../components/controls";
import { isMenuKey, type Point } from "../flame/gestures";
import { placeName, textMeasurer } from "../flame/label";
import { changePaint, heatPaint } from "../flame/palette";
import { Figures } from "../format/figures";
import { openFrameMenu } from "../navigation/frame-menu";
import { query, track } from "../requests/host";
import { useQuery } from "../requests/use-query";
import { functionTarget, select, selectAndJump, selected, withInvert } from "../state/selection";
import { basis, persistent, theme, view } from "../state/state";
import {
  BASE_FONT,
  LINE_SPACING,
  NODE_PADDING,
  type PlacedGraph,
  type PlacedNode,
  placeGraph,
} from "./graph-layout";

const NODE_COUNTS = [20, 40, 80, 160];
const trimming = persistent("trimming", { nodeCount: 80, callTree: false });

/** Below this, the text cannot be read. */
const SMALLEST_START = 0.8;

function Node({ node, graph }: { node: PlacedNode; graph: Graph }) {
  const { row, x, y, width, height, fontSize, nameLines, figureLines } = node;
  const { dark, highContrast, foreground } = theme.value;
  const heat = Math.sqrt(Math.min(Math.abs(row.total) / (graph.total || 1), 1));
  const paint = graph.comparison ? changePaint(row.total, dark) : heatPaint(heat, dark);
  const target = () => functionTarget(row.key);
  const lines = [
    ...nameLines.map((text) => ({ text, size: fontSize })),
    ...figureLines.map((text) => ({ text, size: BASE_FONT })),
  ];
  const openMenu = (event: Event, at: Point) => {
    consume(event);
    void select(target());
    openFrameMenu(row, target(), at);
  };
  let bottom = NODE_PADDING;
  return (
    <g
      class={`node ${selected.value?.box.key === row.key ? "selected" : ""}`}
      transform={`translate(${x} ${y})`}
      role="button"
      aria-label={[placeName(row), ...figureLines].join(", ")}
      tabindex={0}
      onClick={() => selectAndJump(target())}
      onContextMenu={(event) => openMenu(event, { x: event.clientX, y: event.clientY })}
      onKeyDown={(event) => {
        if (event.key === "Enter") selectAndJump(target());
        const { left, bottom } = event.currentTarget.getBoundingClientRect();
        if (isMenuKey(event)) openMenu(event, { x: left, y: bottom });
      }}
    >
      <title>{`${placeName(row)}\n${formatLocation(row)}`}</title>
      <rect
        width={width}
        height={height}
        rx={4}
        fill={graph.comparison && heat > 0.2 ? paint.part : paint.fill}
        stroke={highContrast ? foreground : paint.part}
      />
      {lines.map(({ text, size }) => (
        <text
          x={width / 2}
          y={(bottom += size * LINE_SPACING) - size * 0.3}
          font-size={size}
          fill={paint.text}
        >
          {text}
        </text>
      ))}
    </g>
  );
}

/** All its looks are attributes, so that an export is this element as it stands. */
function Drawing({ placed, graph, scale }: { placed: PlacedGraph; graph: Graph; scale: number }) {
  const { foreground, fontFamily } = theme.value;
  const { width, height, nodes, edges } = placed;
  const key = selected.value?.box.key;
  return (
    <svg
      viewBox={`0 0 ${width} ${height}`}
      width={width * scale}
      height={height * scale}
      font-family={fontFamily}
      text-anchor="middle"
    >
      {edges.map((edge) => {
        const touched = [edge.from, edge.to].some((index) => nodes[index]?.row.key === key);
        return (
          <g class="edge" fill={foreground} opacity={touched ? 1 : 0.85}>
            <g opacity={touched ? 1 : 0.55}>
              <path
                d={edge.line}
                fill="none"
                stroke={foreground}
                stroke-width={edge.thickness}
                stroke-dasharray={edge.residual ? "4 4" : undefined}
              />
              <path d={edge.head} />
            </g>
            <text x={edge.labelAt.x} y={edge.labelAt.y + 4} font-size={BASE_FONT}>
              {edge.label}
            </text>
          </g>
        );
      })}
      {nodes.map((node) => (
        <Node node={node} graph={graph} />
      ))}
    </svg>
  );
}

export function GraphPanel() {
  const scroller = useRef<HTMLDivElement>(null);
  const scale = useSignal(1);
  /** The point of the drawing to hold at a point of the viewport, once a new scale is drawn. */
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
  function fitting(): number {
    const { offsetWidth = 0, offsetHeight = 0 } = scroller.current ?? {};
    return placed
      ? Math.min((offsetWidth - 2) / placed.width, (offsetHeight - 2) / placed.height, 1)
      : 1;
  }

  useLayoutEffect(() => {
    const { clientWidth = 0, clientHeight = 0 } = scroller.current ?? {};
    const byInterest = (node: PlacedNode) =>
      node.row.key === selected.peek()?.box.key ? Infinity : node.fontSize;
    const [start] = placed?.nodes.toSorted((a, b) => byInterest(b) - byInterest(a) || 0) ?? [];
    if (!start) return;
    const drawing = { x: start.x + start.width / 2, y: start.y };
    hold.current = { drawing, viewport: { x: clientWidth / 2, y: clientHeight / 2 } };
    scale.value = Math.max(fitting(), SMALLEST_START);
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
            `${graph.nodes.length} of ${graph.allNodes.toLocaleString("en-US")} nodes, with ${figures.share(graph.shown)} of the self cost`}
        </span>
        <ToolButton icon="zoom-out" label="Zoom out" onClick={() => zoom(scale.value / 1.3)} />
        <ToolButton icon="zoom-in" label="Zoom in" onClick={() => zoom(scale.value * 1.3)} />
        <ToolButton icon="screen-full" label="Fit the graph" onClick={() => zoom(fitting())} />
      </div>
      {failure && <Failed message={failure.message} />}
      {graph && !placed && (
        <Notice icon="type-hierarchy" title="No function is heavy enough to draw" />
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
