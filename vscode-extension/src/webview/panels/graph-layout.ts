import { graphlib, layout } from "@dagrejs/dagre";
import type { Graph, GraphEdge, Row } from "../../protocol";
import type { Figures } from "../figures";
import type { Point } from "../flame/gestures";
import { cutToFit, type MeasureText, placeName, splitName } from "../flame/label";
import type { Rect } from "../flame/paint";

export interface PlacedNode extends Rect {
  row: Row;
  /** The name, on one line or two, and then the figures. */
  nameLines: string[];
  figureLines: string[];
  fontSize: number;
}

export interface PlacedEdge extends GraphEdge {
  /** An SVG path, and the arrowhead's. */
  line: string;
  head: string;
  thickness: number;
  label: string;
  labelAt: Point;
}

export interface PlacedGraph {
  width: number;
  height: number;
  nodes: PlacedNode[];
  edges: PlacedEdge[];
}

/** The size at which `measure` measures, and that of the figures. */
export const BASE_FONT = 11;
export const LINE_SPACING = 1.3;
export const NODE_PADDING = 6;
const WIDEST_NAME = 200;

/** Breaks a long name before its last part, and drops the directories of a package's path. */
function nameLines(row: Row, measure: MeasureText): string[] {
  const name = placeName(row).replace(/^[\w.@~/-]*\/(?=.)/, "");
  const lines =
    measure(name) > WIDEST_NAME * 0.6 && row.name !== row.file ? splitName(name) : [name];
  return lines.filter(Boolean).map((line) => cutToFit(line, WIDEST_NAME, measure));
}

/** A curve through the first and last points, which the others pull towards them. */
function arrow(points: Point[], thickness: number): { line: string; head: string } {
  const [start = { x: 0, y: 0 }] = points;
  const [before = start, tip = start] = points.slice(-2);
  const angle = Math.atan2(tip.y - before.y, tip.x - before.x);
  const size = 6 + 1.5 * thickness;
  const at = (back: number, aside: number) =>
    `${tip.x - back * Math.cos(angle) - aside * Math.sin(angle)},${tip.y - back * Math.sin(angle) + aside * Math.cos(angle)}`;
  const bends = points.slice(1, -1).map(({ x, y }, i) => {
    const next = points[i + 2] ?? tip;
    return `Q${x},${y} ${next === tip ? at(size - 1, 0) : `${(x + next.x) / 2},${(y + next.y) / 2}`}`;
  });
  return {
    line: `M${start.x},${start.y}${bends.join("") || `L${at(size - 1, 0)}`}`,
    head: `M${at(0, 0)}L${at(size, size / 2.2)}L${at(size, -size / 2.2)}Z`,
  };
}

/** As in pprof, a node's text grows with its self cost, and an edge thickens with its weight. */
export function placeGraph(graph: Graph, figures: Figures, measure: MeasureText): PlacedGraph {
  const model = new graphlib.Graph<
    { width?: number; height?: number },
    Partial<Point> & { width: number; height: number },
    Partial<Point> & { points?: Point[] }
  >();
  model.setGraph({ nodesep: 18, edgesep: 10, ranksep: 34, marginx: 16, marginy: 16 } as object);

  const mostSelf = Math.max(...graph.nodes.map((row) => Math.abs(row.self)), 1);
  const nodes = graph.nodes.map((row, index) => {
    const fontSize = BASE_FONT + 1 + 8 * Math.sqrt(Math.abs(row.self) / mostSelf);
    const names = nameLines(row, measure);
    const figureLines = [
      ...(row.self ? [`self ${figures.costAndShare(row.self)}`] : []),
      ...(row.self === row.total ? [] : [`total ${figures.costAndShare(row.total)}`]),
    ];
    const widths = [
      ...names.map((line) => (measure(line) * fontSize) / BASE_FONT),
      ...figureLines.map(measure),
    ];
    const size = {
      width: Math.max(...widths) + 4 * NODE_PADDING,
      height:
        (names.length * fontSize + figureLines.length * BASE_FONT) * LINE_SPACING +
        2 * NODE_PADDING,
    };
    model.setNode(String(index), { ...size });
    return { row, nameLines: names, figureLines, fontSize, ...size };
  });

  const edges = graph.edges.map((edge) => {
    const share = Math.min(Math.abs(edge.weight) / (graph.total || 1), 1);
    const label = figures.cost(edge.weight) + (edge.inlined ? " (inlined)" : "");
    // Heavy edges are kept short and straight.
    const hints = {
      width: measure(label),
      height: BASE_FONT,
      labeloffset: 6,
      weight: 1 + Math.round(20 * share),
    };
    model.setEdge(String(edge.from), String(edge.to), hints as object);
    return { ...edge, label, thickness: 1 + 5 * share };
  });

  layout(model as Parameters<typeof layout>[0]);
  const { width = 0, height = 0 } = model.graph();
  return {
    width,
    height,
    nodes: nodes.map((node, index) => {
      const { x = 0, y = 0 } = model.node(String(index));
      return { ...node, x: x - node.width / 2, y: y - node.height / 2 };
    }),
    edges: edges.map((edge) => {
      const { points = [], x = 0, y = 0 } = model.edge(String(edge.from), String(edge.to));
      return { ...edge, ...arrow(points, edge.thickness), labelAt: { x, y } };
    }),
  };
}
