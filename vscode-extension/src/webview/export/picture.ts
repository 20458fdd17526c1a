// Pictures of what a panel shows. A PNG is its SVG, drawn.
import { escapeMarkup } from "../../shared/markup";
import type { FlameView } from "../flame/flame-view";
import { boxName, cutToFit, textMeasurer } from "../flame/label";
import { costsOf } from "../flame/layout";
import { Camera, fontOf, paintLayout, type Rect, rowHeightOf, type Surface } from "../flame/paint";
import { Figures } from "../format/figures";
import { theme } from "../state/state";
import { fetchLayout, wholeUnits } from "../zoom/layout-loader";

/** SVG elements, and the room that they take. */
export interface Part {
  markup: string;
  width: number;
  height: number;
}

const NARROWEST = 1200;
const MOST_ROWS = 800;
const MARGIN = 12;
const LINE = 26;
const FONT_SIZE = 12;
/** What every browser's canvas can hold. */
const LONGEST_SIDE = 16_384;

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

/** All the rows of what a graph is zoomed to. */
export async function flamePart(view: FlameView): Promise<Part> {
  const [overview, palette] = [view.layouts.peek()?.overview, view.palette.peek()];
  if (!overview || !palette) throw new Error("There is no graph to export yet.");
  const [look, span] = [view.style(), view.span.peek()];
  const width = Math.max(view.target.peek().width, NARROWEST);
  const layout = await fetchLayout({
    ...overview.request,
    width,
    range: wholeUnits(span),
    margin: 0,
    rowCount: MOST_ROWS,
  });
  const height = Math.min(layout.flame.depth, MOST_ROWS) * rowHeightOf(look);
  const figures = new Figures(layout.flame, look.printing);

  const boxes: string[] = [];
  let shapes = "";
  const surface: Surface = {
    fill: (rect: Rect, fill, opacity) =>
      (shapes += element("rect", { ...rect, fill, ...(opacity && opacity < 1 && { opacity }) })),
    outline: (rect, stroke, thickness) =>
      (shapes += element("rect", { ...rect, fill: "none", stroke, "stroke-width": thickness })),
    text: (...parameters) => (shapes += text(...parameters)),
    drew(box) {
      const title = `${boxName(box)}: ${figures.costAndShare(costsOf(box).total)}`;
      boxes.push(element("g", {}, element("title", {}, escapeMarkup(title)) + shapes));
      shapes = "";
    },
  };
  paintLayout(surface, layout, {
    camera: new Camera(look, span, width, height),
    palette,
    measure: textMeasurer(fontOf(look)),
    searching: Boolean(overview.request.search?.text),
  });
  return { markup: element("g", { "font-size": look.fontSize }, boxes.join("\n")), width, height };
}

const measurer = () => textMeasurer(`${FONT_SIZE}px ${theme.peek().fontFamily}`);

export function legendPart(view: FlameView): Part {
  const measure = measurer();
  let [markup, x] = ["", 0];
  for (const { label, color } of view.palette.peek()?.legend() ?? []) {
    const short = cutToFit(label, 240, measure);
    if (x + measure(short) > NARROWEST - 14) break;
    markup += element("rect", { x, y: LINE / 2, width: 10, height: 10, rx: 2, fill: color });
    markup += text(short, x + 14, LINE / 2 + 5, theme.peek().foreground);
    x += measure(short) + 28;
  }
  return { markup, width: x, height: LINE };
}

/** An SVG element of the page, at its natural size. */
export function drawingPart(svg: SVGSVGElement): Part {
  const { width, height } = svg.viewBox.baseVal;
  const serializer = new XMLSerializer();
  const inner = [...svg.children].map((child) => serializer.serializeToString(child)).join("\n");
  // The serializer lets through control characters, which XML forbids.
  const markup = inner.replace(/[^\P{Cc}\t\n]/gu, "\ufffd");
  return { markup: element("g", { "text-anchor": "middle" }, markup), width, height };
}

/** A whole SVG file: the caption, and the parts one below another. */
export function compose(caption: string, parts: Part[]): Part {
  const { background, foreground, fontFamily } = theme.peek();
  const inner = Math.ceil(Math.max(...parts.map((part) => part.width), 600));
  let body = text(cutToFit(caption, inner, measurer()), MARGIN, MARGIN + FONT_SIZE / 2, foreground);
  let y = MARGIN + LINE;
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

/** In base64, at twice the size where that fits. */
export async function toPng({ markup, width, height }: Part): Promise<string> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(markup)}`;
  await image.decode();
  const scale = Math.min(2, LONGEST_SIDE / Math.max(width, height));
  const canvas = Object.assign(document.createElement("canvas"), {
    width: width * scale,
    height: height * scale,
  });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/png").replace(/^[^,]*,/, "");
}
