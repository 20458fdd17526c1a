// Draws the boxes of a layout. The tab, the exported images and the exported HTML page all use it.
import { BoxFlag, type Span } from "../../protocol";
import { formatValue, withSign } from "../../shared/format";
import type { MeasureText } from "../format/text-width";
import type { Camera, Rect } from "./camera";
import { fitLabel } from "./label";
import { type Box, costsOf, type Layout, sameBox } from "./layout";
import type { BoxColors, Palette } from "./palette";

/** The drawing operations of a canvas or an SVG document. Colours are CSS colours. */
export interface Surface {
  fill(rect: Rect, color: string, opacity?: number): void;
  /** Draws a border. On a canvas, it lies inside `rect`. */
  outline(rect: Rect, color: string, thickness: number): void;
  /** Draws one line of text. `x` is its left edge and `y` its vertical middle. */
  text(text: string, x: number, y: number, color: string): void;
  /** Called after all the shapes of a box have been drawn. */
  onBoxDrawn?(box: Box, rect: Rect, label: string, colors: BoxColors): void;
}

export interface Emphasis {
  /** Whether a search is active, which dims the boxes that do not match. */
  searching?: boolean;
  /** The key of a function whose boxes are all highlighted. */
  highlightedKey?: number;
  selected?: Span & { depth: number };
}

export interface Scene extends Emphasis {
  camera: Camera;
  palette: Palette;
  measure: MeasureText;
}

const PADDING = 4;
const NARROWEST_LABEL = 20;

/** Draws the boxes of `layout` that the scene's camera shows. */
export function drawLayout(surface: Surface, layout: Layout, scene: Scene): void {
  const { levels, span } = scene.camera;
  for (let depth = levels.first; depth < levels.end; depth++) {
    for (const box of layout.level(depth, span)) drawBox(surface, layout, box, scene);
  }
}

function drawBox(surface: Surface, layout: Layout, box: Box, scene: Scene): void {
  const { camera, palette } = scene;
  const { theme, direction } = camera.look;
  const cell = camera.rect(box, box.depth);
  if (cell.width === 0) return;

  // A gap between two levels stands for a call, so an inlined frame has no gap towards its caller.
  const gap = Math.max(Math.floor(camera.pixelRatio), 1) / camera.pixelRatio;
  const inlined = (box.flags & BoxFlag.inlined) !== 0;
  const rect = { ...cell, width: cell.width > 2 * gap ? cell.width - gap : cell.width };
  if (!inlined) {
    rect.height -= gap;
    if ((direction === "icicle") !== layout.inverted) rect.y += gap;
  }

  const matches = (box.flags & (BoxFlag.matches | BoxFlag.hidesMatch)) !== 0;
  // In a comparison, a match that is wide enough to notice keeps the colours of its change.
  const keepsColors =
    !scene.searching || (matches && box.before !== undefined && rect.width >= NARROWEST_LABEL);
  const colors = keepsColors ? palette.colorsOf(box) : matches ? palette.matched : palette.dimmed;
  surface.fill(rect, colors.fill, box.frame || matches ? 1 : 0.55);

  // The left part of a box shows its self cost, or in a comparison the size of its change.
  const { total } = costsOf(box);
  const part = box.before !== undefined ? Math.abs(total) : layout.inverted ? 0 : box.self;
  if (part > 0 && (box.frame || box.before !== undefined)) {
    const { width } = camera.rect({ start: box.start, width: part }, box.depth);
    if (width > 0) surface.fill({ ...rect, width: Math.min(width, rect.width) }, colors.part);
  }
  const stripe = colors === palette.dimmed ? undefined : palette.stripe(box);
  if (stripe) surface.fill({ ...rect, y: rect.y + rect.height - 3, height: 3 }, stripe);

  const isHighlighted = box.frame !== undefined && box.frame.key === scene.highlightedKey;
  const isSelected = sameBox(box, scene.selected);
  if (isHighlighted) surface.fill(rect, "#ffffff", theme.dark ? 0.08 : 0.25);
  if (isHighlighted || isSelected) {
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
      box.frame || matches ? colors.text : theme.foreground,
    );
    // A box with room to spare after its full name also shows its cost, at the right.
    const spare = room - scene.measure(label) - 4 * PADDING;
    if (box.frame && spare > 60 && label.startsWith(box.frame.name)) {
      const value = formatValue(total, layout.flame, camera.look.printing);
      const figure = box.before === undefined ? value : withSign(total, value);
      const width = scene.measure(figure);
      if (width <= spare)
        surface.text(figure, rect.x + PADDING + room - width, middle, colors.text);
    }
  }
  surface.onBoxDrawn?.(box, rect, label, colors);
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
