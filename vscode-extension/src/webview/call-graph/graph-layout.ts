import type { Viz } from "@viz-js/viz";
import type { Graph, GraphEdge, Row } from "../../protocol";
import type { Point } from "../flame/gestures";
import { cutToFit, type MeasureText, placeName, splitName } from "../flame/label";
import type { Rect } from "../flame/paint";
import type { Figures } from "../format/figures";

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

/** What Graphviz answers, as far as it is used. Positions are `x,y`, in points. */
interface Drawn {
  bb: string;
  objects: { pos: string }[];
  edges?: { id: string; pos: string; lp: string }[];
}

const POINTS_PER_INCH = 72;
const MARGIN = 16;

function toPoint(text = ""): Point {
  const [x = 0, y = 0] = text.split(",").slice(-2).map(Number);
  return { x: x + MARGIN, y: y + MARGIN };
}

/** `spline` is the arrow's tip, and then the points of a Bézier curve that ends at its base. */
function arrow(spline: string, thickness: number): { line: string; head: string } {
  const [tip = toPoint(), ...curve] = spline.split(" ").map(toPoint);
  const base = curve.at(-1) ?? tip;
  const length = Math.hypot(tip.x - base.x, tip.y - base.y) || 1;
  const spread = (3 + thickness / 2) / length;
  const [dx, dy] = [(tip.y - base.y) * spread, (base.x - tip.x) * spread];
  const [start = "", ...rest] = curve.map(({ x, y }) => `${x},${y}`);
  return {
    line: `M${start}C${rest.join(" ")}`,
    head: `M${tip.x},${tip.y}L${base.x + dx},${base.y + dy}L${base.x - dx},${base.y - dy}Z`,
  };
}

let graphviz: Promise<Viz> | undefined;

/**
 * As in pprof, a node's text grows with its self cost, and an edge thickens with its weight.
 * Graphviz is given only sizes: no text of the profile reaches it.
 */
export async function placeGraph(
  graph: Graph,
  figures: Figures,
  measure: MeasureText,
): Promise<PlacedGraph> {
  const mostSelf = Math.max(...graph.nodes.map((row) => Math.abs(row.self)), 1);
  const nodes = graph.nodes.map((row) => {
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
    const textHeight = (names.length * fontSize + figureLines.length * BASE_FONT) * LINE_SPACING;
    const size = {
      width: Math.max(...widths) + 3 * NODE_PADDING,
      height: textHeight + 2 * NODE_PADDING,
    };
    return { row, nameLines: names, figureLines, fontSize, ...size };
  });
  const edges = graph.edges.map((edge) => {
    const share = Math.min(Math.abs(edge.weight) / (graph.total || 1), 1);
    const label = figures.cost(edge.weight) + (edge.inlined ? " (inlined)" : "");
    return { ...edge, label, share, thickness: 1 + 5 * share };
  });

  graphviz ??= import("../graphviz").then(({ instance }) => instance());
  const drawn = (await graphviz).renderJSON(
    {
      graphAttributes: { nodesep: 0.2, ranksep: 0.3 },
      nodeAttributes: { shape: "box", fixedsize: true, label: "" },
      edgeAttributes: { fontsize: BASE_FONT, fontname: "Courier", arrowsize: 0.9 },
      nodes: nodes.map(({ width, height }, index) => ({
        name: String(index),
        attributes: { width: width / POINTS_PER_INCH, height: height / POINTS_PER_INCH },
      })),
      edges: edges.map(({ from, to, label, share }, id) => ({
        tail: String(from),
        head: String(to),
        // Heavy edges are kept short and straight.
        attributes: { id, label: ` ${label} `, weight: 1 + Math.round(100 * share) },
      })),
    },
    { yInvert: true },
  ) as Drawn;

  const [, height = 0, width = 0] = drawn.bb.split(",").map(Number);
  return {
    width: width + 2 * MARGIN,
    height: height + 2 * MARGIN,
    nodes: nodes.map((node, index) => {
      const { x, y } = toPoint(drawn.objects[index]?.pos);
      return { ...node, x: x - node.width / 2, y: y - node.height / 2 };
    }),
    edges: (drawn.edges ?? []).flatMap(({ id, pos, lp }) => {
      const edge = edges[Number(id)];
      return edge ? { ...edge, ...arrow(pos, edge.thickness), labelAt: toPoint(lp) } : [];
    }),
  };
}
