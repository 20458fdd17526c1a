// Draws a layout. The tab, the pictures and the HTML export all draw through this.
import { BoxFlag, type Span } from "../../protocol";
import { formatValue, type Printing, withSign } from "../../shared/format";
import type { Direction } from "../../shared/messages";
import { fitLabel, type MeasureText } from "./label";
import { type Box, costsOf, endOf, type Layout, type Rows, sameBox } from "./layout";
import type { Paint, Palette } from "./palette";
import type { Theme } from "./theme";

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Surface {
  fill(rect: Rect, color: string, opacity?: number): void;
  /** Inside `rect`. */
  outline(rect: Rect, color: string, thickness: number): void;
  /** `y` is the middle of the line. */
  text(text: string, x: number, y: number, color: string): void;
  /** Told of each box once it is drawn. */
  drew?(box: Box, rect: Rect, label: string, paint: Paint): void;
}

export interface Look {
  theme: Theme;
  fontSize: number;
  direction: Direction;
  printing: Printing;
}

export const rowHeightOf = (look: Look): number => Math.round(look.fontSize * 1.6);
export const fontOf = (look: Look): string => `${look.fontSize}px ${look.theme.fontFamily}`;

/** Maps between a layout's units and CSS pixels. */
export class Camera {
  readonly rowHeight: number;

  constructor(
    readonly look: Look,
    readonly span: Span,
    readonly width: number,
    readonly height: number,
    /** Pixels scrolled away from the root. */
    readonly scroll = 0,
    readonly pixelRatio = 1,
  ) {
    this.rowHeight = rowHeightOf(look);
  }

  get rows(): Rows {
    return {
      first: Math.floor(this.scroll / this.rowHeight),
      end: Math.ceil((this.scroll + this.height) / this.rowHeight),
    };
  }

  offsetAt(x: number): number {
    return this.span.start + (x / this.width) * this.span.width;
  }

  depthAt(y: number): number {
    const fromRoot = this.look.direction === "icicle" ? y : this.height - y;
    return Math.floor((fromRoot + this.scroll) / this.rowHeight);
  }

  /** What is in sight of `span` in some rows, on whole device pixels. */
  rect(span: Span, depth: number, rowCount = 1): Rect {
    const near = this.snap(depth * this.rowHeight - this.scroll);
    const far = this.snap((depth + rowCount) * this.rowHeight - this.scroll);
    const x = this.x(span.start);
    const y = this.look.direction === "icicle" ? near : this.snap(this.height) - far;
    return { x, y, width: this.x(endOf(span)) - x, height: far - near };
  }

  private x(offset: number): number {
    const share = (offset - this.span.start) / this.span.width;
    return this.snap(Math.min(Math.max(share, 0), 1) * this.width);
  }

  private snap(pixels: number): number {
    return Math.round(pixels * this.pixelRatio) / this.pixelRatio;
  }
}

export interface Emphasis {
  /** Whether boxes that do not match are dimmed. */
  searching?: boolean;
  /** Every box of this function is lit. */
  litKey?: number;
  selected?: Span & { depth: number };
}

export interface Scene extends Emphasis {
  camera: Camera;
  palette: Palette;
  measure: MeasureText;
}

const PADDING = 4;
const NARROWEST_LABEL = 20;

export function paintLayout(surface: Surface, layout: Layout, scene: Scene): void {
  const { rows, span } = scene.camera;
  for (let depth = rows.first; depth < rows.end; depth++) {
    for (const box of layout.row(depth, span)) paintBox(surface, layout, box, scene);
  }
}

function paintBox(surface: Surface, layout: Layout, box: Box, scene: Scene): void {
  const { camera, palette } = scene;
  const { theme, direction } = camera.look;
  const cell = camera.rect(box, box.depth);
  if (cell.width === 0) return;

  // The gap to the row before is a call. An inlined frame has none towards its caller.
  const gap = Math.max(Math.floor(camera.pixelRatio), 1) / camera.pixelRatio;
  const inlined = (box.flags & BoxFlag.inlined) !== 0;
  const rect = { ...cell, width: cell.width > 2 * gap ? cell.width - gap : cell.width };
  if (!inlined) {
    rect.height -= gap;
    if ((direction === "icicle") !== layout.inverted) rect.y += gap;
  }

  const matches = (box.flags & (BoxFlag.matches | BoxFlag.hidesMatch)) !== 0;
  // In a comparison, a match that is wide enough to be seen keeps the colours of its change.
  const keepsPaint =
    !scene.searching || (matches && box.before !== undefined && rect.width >= NARROWEST_LABEL);
  const paint = keepsPaint ? palette.paint(box) : matches ? palette.found : palette.dimmed;
  surface.fill(rect, paint.fill, box.frame || matches ? 1 : 0.55);

  const { total } = costsOf(box);
  const part = box.before !== undefined ? Math.abs(total) : layout.inverted ? 0 : box.self;
  if (part > 0 && (box.frame || box.before !== undefined)) {
    const { width } = camera.rect({ start: box.start, width: part }, box.depth);
    if (width > 0) surface.fill({ ...rect, width: Math.min(width, rect.width) }, paint.part);
  }
  const stripe = paint === palette.dimmed ? undefined : palette.stripe(box);
  if (stripe) surface.fill({ ...rect, y: rect.y + rect.height - 3, height: 3 }, stripe);

  const isLit = box.frame !== undefined && box.frame.key === scene.litKey;
  const isSelected = sameBox(box, scene.selected);
  if (isLit) surface.fill(rect, "#ffffff", theme.dark ? 0.08 : 0.25);
  if (isLit || isSelected) {
    const thickness = (isSelected ? 2 : gap) + (theme.highContrast ? 1 : 0);
    surface.outline(rect, theme.highContrast ? theme.accent : theme.foreground, thickness);
  }

  const room = rect.width - 2 * PADDING;
  const label = rect.width < NARROWEST_LABEL ? "" : fitLabel(box, room, scene.measure);
  if (label) {
    const middle = rect.y + rect.height / 2;
    surface.text(
      label,
      rect.x + PADDING,
      middle,
      box.frame || matches ? paint.text : theme.foreground,
    );
    const spare = room - scene.measure(label) - 4 * PADDING;
    if (box.frame && spare > 60 && label.startsWith(box.frame.name)) {
      const value = formatValue(total, layout.flame, camera.look.printing);
      const figure = box.before === undefined ? value : withSign(total, value);
      const width = scene.measure(figure);
      if (width <= spare) surface.text(figure, rect.x + PADDING + room - width, middle, paint.text);
    }
  }
  surface.drew?.(box, rect, label, paint);
}

export function canvasSurface(context: CanvasRenderingContext2D): Surface {
  context.textBaseline = "middle";
  return {
    fill({ x, y, width, height }, color, opacity = 1) {
      context.globalAlpha = opacity;
      context.fillStyle = color;
      context.fillRect(x, y, width, height);
      context.globalAlpha = 1;
    },
    outline({ x, y, width, height }, color, thickness) {
      const inset = Math.min(thickness, width) / 2;
      context.strokeStyle = color;
      context.lineWidth = 2 * inset;
      context.strokeRect(x + inset, y + inset, width - 2 * inset, height - 2 * inset);
    },
    text(text, x, y, color) {
      context.fillStyle = color;
      context.fillText(text, x, y + 0.5);
    },
  };
}
