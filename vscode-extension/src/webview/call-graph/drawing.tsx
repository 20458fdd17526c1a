import type { Graph } from "../../protocol";
import { formatLocation } from "../../shared/format";
import { consume } from "../components/controls";
import { isMenuKey, type Point } from "../components/events";
import { changeColors, heatColors } from "../flame/palette";
import { mayBeNoise } from "../format/figures";
import { placeName } from "../format/names";
import { openFrameMenu } from "../navigation/frame-menu";
import { selectAndJump } from "../navigation/jump";
import { functionTarget, select, selected } from "../state/selection";
import { figures } from "../state/summary";
import { theme } from "../state/state";
import {
  BASE_FONT,
  LINE_SPACING,
  NODE_PADDING,
  type PlacedGraph,
  type PlacedNode,
} from "./graph-layout";

function Node({ node, graph }: { node: PlacedNode; graph: Graph }) {
  const { row, x, y, width, height, fontSize, nameLines, figureLines } = node;
  const { dark, highContrast, foreground } = theme.value;
  const heat = Math.sqrt(Math.min(Math.abs(row.total) / (graph.total || 1), 1));
  const change = mayBeNoise(row.judged?.total) ? 0 : row.total;
  const colors = graph.comparison ? changeColors(change, dark) : heatColors(heat, dark);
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
        if (event.key === "Enter" || event.key === " ") {
          consume(event);
          selectAndJump(target());
        }
        const { left, bottom } = event.currentTarget.getBoundingClientRect();
        if (isMenuKey(event)) openMenu(event, { x: left, y: bottom });
      }}
    >
      <title>
        {[placeName(row), formatLocation(row), figures.value?.verdict(row.judged?.total)]
          .filter(Boolean)
          .join("\n")}
      </title>
      <rect
        width={width}
        height={height}
        rx={4}
        fill={graph.comparison && heat > 0.2 ? colors.part : colors.fill}
        stroke={highContrast ? foreground : colors.part}
      />
      {lines.map(({ text, size }) => (
        <text
          x={width / 2}
          y={(bottom += size * LINE_SPACING) - size * 0.3}
          font-size={size}
          fill={colors.text}
        >
          {`${text} `}
        </text>
      ))}
    </g>
  );
}

/** The call graph as SVG. It is styled with attributes, not CSS, so that an export can copy it. */
export function Drawing({
  placed,
  graph,
  scale,
}: {
  placed: PlacedGraph;
  graph: Graph;
  scale: number;
}) {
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
