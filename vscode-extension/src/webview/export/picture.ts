// Builds SVG images of what a panel shows. A PNG is made by rasterizing the SVG.
import type { Span } from "../../protocol";
import { escapeMarkup } from "../../shared/markup";
import { ticksOf } from "../../shared/moments";
import { Camera, fontOf, levelHeightOf } from "../flame/camera";
import type { Rect } from "../flame/camera";
import { drawLayout, type Surface } from "../flame/draw";
import { boxName } from "../flame/label";
import { costsOf, hasCost } from "../flame/layout";
import type { FlameRenderer } from "../flame/renderer";
import { Figures } from "../format/figures";
import { cutToFit, textMeasurer } from "../format/text-width";
import { theme } from "../state/state";
import { fetchLayout, type LayoutLoader, wholeUnits } from "../zoom/layout-loader";

/** SVG markup, with its size in pixels. */
export interface Part {
  markup: string;
  width: number;
  height: number;
}

const MIN_GRAPH_WIDTH = 1200;
const MAX_LEVELS = 800;
const MARGIN = 12;
const LINE_HEIGHT = 26;
const FONT_SIZE = 12;
const CAPTION_LINE_HEIGHT = 16;
/** The least distance between two ticks of a time axis. */
const TICK_PIXELS = 100;
/** The longest side, in pixels, that a canvas can have in every browser. */
const MAX_CANVAS_SIDE = 16_384;

function element(name: string, attributes: Record<string, string | number>, inner = ""): string {
  const text = Object.entries(attributes).map(
    ([key, value]) =>
      ` ${key}="${escapeMarkup(typeof value === "number" ? String(Number(value.toFixed(2))) : value)}"`,
  );
  return `<${name}${text.join("")}>${inner}</${name}>`;
}

function text(content: string, x: number, y: number, fill: string): string {
  return element("text", { x, y, fill, "dominant-baseline": "central" }, escapeMarkup(content));
}

/**
 * Draws the span that a graph is zoomed to, including the levels that are scrolled out of the
 * viewport, from `firstLevel` up to `MAX_LEVELS`. Throws if the graph cannot be shown.
 */
export async function flamePart(loader: LayoutLoader, firstLevel = 0): Promise<Part> {
  await loader.loaded();
  const { renderer } = loader;
  const [overview, palette] = [renderer.layouts.peek()?.overview, renderer.palette.peek()];
  if (!overview || !palette)
    throw new Error("There is no graph to export yet. Wait until it is drawn, then export again.");
  const [look, span] = [renderer.style(), renderer.span.peek()];
  const width = Math.max(renderer.target.peek().width, MIN_GRAPH_WIDTH);
  const layout = await fetchLayout({
    ...overview.request,
    width,
    range: wholeUnits(span),
    margin: 0,
    firstRow: firstLevel,
    rowCount: MAX_LEVELS - firstLevel,
  });
  const levelHeight = levelHeightOf(look);
  const height =
    ((layout.flame.boxes.depth.at(-1) ?? firstLevel - 1) + 1 - firstLevel) * levelHeight;
  const figures = new Figures(layout.flame, look.printing);

  const boxes: string[] = [];
  let shapes = "";
  const surface: Surface = {
    fill: (rect: Rect, fill, opacity) =>
      (shapes += element("rect", { ...rect, fill, ...(opacity && opacity < 1 && { opacity }) })),
    outline: (rect, stroke, thickness) =>
      (shapes += element("rect", { ...rect, fill: "none", stroke, "stroke-width": thickness })),
    text: (...parameters) => (shapes += text(...parameters)),
    onBoxDrawn(box) {
      const cost = hasCost(box) ? `: ${figures.costAndShare(costsOf(box).total)}` : "";
      const title = boxName(box) + cost;
      boxes.push(element("g", {}, element("title", {}, escapeMarkup(title)) + shapes));
      shapes = "";
    },
  };
  drawLayout(surface, layout, {
    camera: new Camera(look, span, width, height, firstLevel * levelHeight),
    palette,
    measure: textMeasurer(fontOf(look)),
    searching: Boolean(overview.request.search?.text),
    // The pivot is outlined, since nothing else shows where its callers end and its callees begin.
    selected: overview.request.pivot === undefined ? undefined : { ...renderer.whole, depth: 0 },
  });
  return { markup: element("g", { "font-size": look.fontSize }, boxes.join("\n")), width, height };
}

const measurer = () => textMeasurer(`${FONT_SIZE}px ${theme.peek().fontFamily}`);

export function headingPart(heading: string): Part {
  const label = text(heading, 0, LINE_HEIGHT / 2, theme.peek().foreground);
  return { markup: element("g", { "font-weight": 600 }, label), width: 0, height: LINE_HEIGHT };
}

/** Draws the time axis of a flame chart that shows `span` across `width` pixels. */
export function axisPart(span: Span, width: number): Part {
  const [{ foreground }, measure, height] = [theme.peek(), measurer(), CAPTION_LINE_HEIGHT];
  const ticks = ticksOf(span, width / TICK_PIXELS).map(({ moment, label }) => {
    const x = (width * (moment - span.start)) / span.width;
    const mark = element("rect", { x, width: 1, height, fill: foreground, opacity: 0.4 });
    return (
      mark + (x + 4 + measure(label) <= width ? text(label, x + 4, height / 2, foreground) : "")
    );
  });
  return { markup: ticks.join(""), width, height };
}

/** Draws a graph's legend on one line, leaving out the entries that do not fit. */
export function legendPart(renderer: FlameRenderer): Part {
  const measure = measurer();
  let [markup, x] = ["", 0];
  for (const { label, color } of renderer.palette.peek()?.legend() ?? []) {
    const short = cutToFit(label, 240, measure);
    if (x + measure(short) > MIN_GRAPH_WIDTH - 14) break;
    markup += element("rect", { x, y: LINE_HEIGHT / 2, width: 10, height: 10, rx: 2, fill: color });
    markup += text(short, x + 14, LINE_HEIGHT / 2 + 5, theme.peek().foreground);
    x += measure(short) + 28;
  }
  return { markup, width: x, height: LINE_HEIGHT };
}

/** Copies the content of an SVG element of the page, at the size of its view box. */
export function drawingPart(svg: SVGSVGElement): Part {
  const { width, height } = svg.viewBox.baseVal;
  const serializer = new XMLSerializer();
  const inner = [...svg.children].map((child) => serializer.serializeToString(child)).join("\n");
  // The serializer lets through control characters, which XML forbids.
  const markup = inner.replace(/[^\P{Cc}\t\n]/gu, "\ufffd");
  return { markup: element("g", { "text-anchor": "middle" }, markup), width, height };
}

/** Breaks a caption into lines of `width` pixels, between its items, so that no filter is left out. */
function captionLines(caption: string, width: number): string[] {
  const measure = measurer();
  const lines: string[] = [];
  for (const item of caption.split(" · ")) {
    const longer = `${lines.at(-1)} · ${item}`;
    if (lines.length && measure(longer) <= width) lines.splice(-1, 1, longer);
    else lines.push(cutToFit(item, width, measure));
  }
  return lines;
}

/** Returns a complete SVG document with the caption at the top and the parts stacked below it. */
export function compose(caption: string, parts: Part[]): Part {
  const { background, foreground, fontFamily } = theme.peek();
  const inner = Math.ceil(Math.max(...parts.map((part) => part.width), 600));
  let [body, y] = ["", MARGIN];
  for (const line of captionLines(caption, inner)) {
    body += text(line, MARGIN, y + FONT_SIZE / 2, foreground);
    y += CAPTION_LINE_HEIGHT;
  }
  y += MARGIN / 2;
  for (const part of parts) {
    body += element("g", { transform: `translate(${MARGIN} ${y})` }, part.markup);
    y += Math.ceil(part.height);
  }
  const size = { width: inner + 2 * MARGIN, height: y + MARGIN };
  const attributes = {
    xmlns: "http://www.w3.org/2000/svg",
    ...size,
    viewBox: `0 0 ${size.width} ${size.height}`,
    "font-family": fontFamily,
    "font-size": FONT_SIZE,
  };
  return {
    ...size,
    markup: element("svg", attributes, element("rect", { ...size, fill: background }) + body),
  };
}

/** Returns a base64 PNG of an SVG document, at twice its size or as large as a canvas allows. */
export async function toPng({ markup, width, height }: Part): Promise<string> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(markup)}`;
  await image.decode();
  const scale = Math.min(2, MAX_CANVAS_SIDE / Math.max(width, height));
  const canvas = Object.assign(document.createElement("canvas"), {
    width: width * scale,
    height: height * scale,
  });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/png").replace(/^[^,]*,/, "");
}
