// The geometry of a flame graph on the screen.
import type { Span } from "../../protocol";
import type { Printing } from "../../shared/format";
import type { Direction } from "../../shared/messages";
import { endOf, type Levels } from "./layout";
import type { Theme } from "./theme";

/** A rectangle in CSS pixels. */
export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** The settings that affect how a graph is drawn, apart from its palette. */
export interface Look {
  theme: Theme;
  fontSize: number;
  direction: Direction;
  printing: Printing;
}

export const levelHeightOf = (look: Look): number => Math.round(look.fontSize * 1.6);
export const fontOf = (look: Look): string => `${look.fontSize}px ${look.theme.fontFamily}`;

/**
 * Converts between a layout's coordinates (offset and depth) and CSS pixels, for a viewport of
 * `width` by `height` pixels that shows `span`.
 */
export class Camera {
  readonly levelHeight: number;

  constructor(
    readonly look: Look,
    readonly span: Span,
    readonly width: number,
    readonly height: number,
    /** How far the viewport is scrolled away from the root, in pixels. */
    readonly scroll = 0,
    readonly pixelRatio = 1,
  ) {
    this.levelHeight = levelHeightOf(look);
  }

  /** The levels that are at least partly visible. */
  get levels(): Levels {
    return {
      first: Math.floor(this.scroll / this.levelHeight),
      end: Math.ceil((this.scroll + this.height) / this.levelHeight),
    };
  }

  offsetAt(x: number): number {
    return this.span.start + (x / this.width) * this.span.width;
  }

  depthAt(y: number): number {
    const fromRoot = this.look.direction === "icicle" ? y : this.height - y;
    return Math.floor((fromRoot + this.scroll) / this.levelHeight);
  }

  /**
   * Returns the rectangle of `span` over `levelCount` levels from `depth`. It is clipped to the
   * viewport's left and right edges, and aligned to device pixels.
   */
  rect(span: Span, depth: number, levelCount = 1): Rect {
    const near = this.snap(depth * this.levelHeight - this.scroll);
    const far = this.snap((depth + levelCount) * this.levelHeight - this.scroll);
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
