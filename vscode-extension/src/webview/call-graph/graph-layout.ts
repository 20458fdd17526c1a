// Computes the positions of the call graph's nodes and edges with Graphviz. Positions are in SVG
// units from the top left corner.
import type { Viz } from "@viz-js/viz";
import type { Graph, GraphEdge, Row } from "../../protocol";
import type { Point } from "../components/events";
import type { Rect } from "../flame/camera";
import type { Figures } from "../format/figures";
import { placeName, splitName } from "../format/names";
import { cutToFit } from "../format/text-width";
import type { MeasureText } from "../format/text-width";

export interface PlacedNode extends Rect {
  row: Row;
  /** The node's text: its name on one or two lines, followed by `figureLines` with its costs. */
  nameLines: string[];
  figureLines: string[];
  fontSize: number;
}

export interface PlacedEdge extends GraphEdge {
  /** `line` and `head` are the SVG path data of the curve and of the arrowhead. */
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

/** The font size of costs and edge labels. `placeGraph`'s `measure` must measure at this size. */
export const BASE_FONT = 11;
export const LINE_SPACING = 1.3;
export const NODE_PADDING = 6;
const MAX_NAME_WIDTH = 200;

/** Drops the directories of a package's path, and breaks a long name after its qualifier. */
function nameLines(row: Row, measure: MeasureText): string[] {
  const name = placeName(row).replace(/^[\w.@~/-]*\/(?=.)/, "");
  const lines =
    measure(name) > MAX_NAME_WIDTH * 0.6 && row.name !== row.file ? splitName(name) : [name];
  return lines.filter(Boolean).map((line) => cutToFit(line, MAX_NAME_WIDTH, measure));
}

/**
 * The fields that are used of Graphviz's JSON output: `bb` is the bounding box, `pos` a position or
 * a spline, and `lp` a label's position. A position is `x,y` in points.
 */
interface GraphvizOutput {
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

/**
 * Converts a Graphviz spline to SVG paths. The spline is `e,x,y` for the arrow's tip, followed by
 * the control points of a Bézier curve that ends at the arrowhead's base.
 */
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
 * Lays out a graph, and loads Graphviz on the first call. As in pprof, a node's font grows with its
 * self cost and an edge's thickness with its weight. Graphviz gets only sizes and formatted costs,
 * never a string from the profile.
 */
export async function placeGraph(
  graph: Graph,
  figures: Figures,
  measure: MeasureText,
): Promise<PlacedGraph> {
  const maxSelf = Math.max(...graph.nodes.map((row) => Math.abs(row.self)), 1);
  const nodes = graph.nodes.map((row) => {
    const fontSize = BASE_FONT + 1 + 8 * Math.sqrt(Math.abs(row.self) / maxSelf);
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
        // Graphviz keeps edges with a higher weight shorter and straighter.
        attributes: { id, label: ` ${label} `, weight: 1 + Math.round(100 * share) },
      })),
    },
    { yInvert: true },
  ) as GraphvizOutput;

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
