import { computed, effect, signal } from "@preact/signals";
import type { Span } from "../../protocol";
import type { PaletteName } from "../../shared/messages";
import { ScrollScale } from "../components/scroll";
import { textMeasurer } from "../format/text-width";
import { Camera, fontOf, levelHeightOf, type Look } from "./camera";
import type { Rect } from "./camera";
import { canvasSurface, drawLayout, type Emphasis, type Surface } from "./draw";
import type { DrawnBox, InspectableCanvas } from "./inspect";
import { type Box, contains, type Layout } from "./layout";
import { Palette } from "./palette";

/** Everything besides the layouts that decides how a graph looks. */
export interface Style extends Look {
  palette: PaletteName;
  /** The recorded paths of the user's own code. */
  ownFiles: ReadonlySet<string>;
}

/**
 * A coarse layout of the whole graph and, when that is not enough, a fine one of the visible part.
 */
export interface Layouts {
  overview: Layout;
  detail?: Layout;
}

const ZOOM_MS = 220;
/** `revealBox` zooms until the box is at least this wide. */
const REVEALED_BOX_PIXELS = 40;

/**
 * Draws a flame graph on a canvas, and holds its zoom, scroll position and selection. Drawing,
 * zooming and hit tests use only the layouts that it has been given, so they never wait for the
 * daemon.
 */
export class FlameRenderer {
  readonly layouts = signal<Layouts | undefined>();
  /** The visible span. During an animation, it is already the span at the animation's end. */
  readonly span = signal<Span>({ start: 0, width: 1 });
  readonly selected = signal<Emphasis["selected"]>();
  /** The key of the function to highlight while the pointer is not over a box. */
  readonly highlightedKey = signal<number | undefined>();
  /** The box under the pointer, with the pointer's position in the window. */
  readonly hover = signal<{ box: Box; x: number; y: number } | undefined>();
  /** The rectangle that the user is dragging out to zoom to. */
  readonly dragRect = signal<Rect | undefined>();
  /** Another graph in the same panel, with which this one shares its colours and legend. */
  partner: FlameRenderer | undefined;
  /** Whether a zoom animation is running. */
  readonly moving = computed(() => this.shownSpan.value !== this.span.value);

  readonly palette = computed((): Palette | undefined => {
    const { palette, theme, ownFiles } = this.style();
    const overview = this.overview.value;
    const beside = this.partner?.overview.value;
    return overview && new Palette(palette, theme, overview, ownFiles, beside);
  });

  readonly scrollScale = computed(() => {
    const { overview, detail } = this.layouts.value ?? {};
    const levels = (detail ?? overview)?.flame.depth ?? 0;
    return new ScrollScale(levels * levelHeightOf(this.style()), this.size.value.height);
  });

  /** The camera at the end of the current animation. */
  readonly target = computed(() => this.cameraFor(this.span.value));

  private readonly overview = computed(() => this.layouts.value?.overview);
  private readonly shownSpan = signal(this.span.value);
  private readonly size = signal({ width: 0, height: 0, pixelRatio: 1 });
  private readonly scrolled = signal(0);
  private readonly camera = computed(() => this.cameraFor(this.shownSpan.value));
  private readonly font = computed(() => fontOf(this.style()));
  private readonly measure = computed(() => textMeasurer(this.font.value));
  private readonly hoveredKey = computed(() => this.hover.value?.box.frame?.key);
  private scroller: HTMLElement | undefined;
  private animation = 0;

  /** `style` may read signals, and the graph is redrawn when they change. */
  constructor(readonly style: () => Style) {}

  /** The span of the whole graph. Its width is never 0. */
  get whole(): Span {
    return { start: 0, width: this.overview.value?.flame.rootWidth || 1 };
  }

  /**
   * Starts drawing on `canvas`, which lies behind `scroller`. The first child of `scroller` must be
   * the spacer that gives it its scroll height. Returns a function that detaches both.
   */
  attach(canvas: InspectableCanvas, scroller: HTMLElement): () => void {
    this.scroller = scroller;
    const measure = () => {
      const { clientWidth: width, clientHeight: height } = scroller;
      this.hover.value = undefined;
      if (width && height) this.size.value = { width, height, pixelRatio: devicePixelRatio };
    };
    const resizing = new ResizeObserver(measure);
    // Observing device pixels also reports a move to a screen with another pixel ratio.
    resizing.observe(
      scroller,
      "devicePixelContentBoxSize" in ResizeObserverEntry.prototype
        ? { box: "device-pixel-content-box" }
        : {},
    );
    measure();
    this.scrollTo(this.scrolled.peek());
    scroller.onscroll = () => {
      this.scrolled.value = Math.abs(scroller.scrollTop);
      this.hover.value = undefined;
    };
    canvas.drawnBoxes = () => this.drawnBoxes(canvas);
    const stopDrawing = effect(() => this.draw(canvas));
    return () => {
      stopDrawing();
      resizing.disconnect();
      this.scroller = undefined;
      this.hover.value = undefined;
    };
  }

  /** Zooms and pans to `wanted`, clamped to the graph and to a width of at least one unit. */
  moveTo(wanted: Span, animate = false): void {
    const width = Math.min(Math.max(wanted.width, 1), this.whole.width);
    const to = { start: Math.min(Math.max(wanted.start, 0), this.whole.width - width), width };
    const from = this.shownSpan.peek();
    cancelAnimationFrame(this.animation);
    this.hover.value = undefined;
    this.span.value = to;
    if (!animate || matchMedia("(prefers-reduced-motion: reduce)").matches) {
      this.shownSpan.value = to;
      return;
    }
    const began = performance.now();
    const step = () => {
      const time = (performance.now() - began) / ZOOM_MS;
      this.shownSpan.value = time < 1 ? interpolateSpan(from, to, 1 - (1 - time) ** 3) : to;
      if (time < 1) this.animation = requestAnimationFrame(step);
    };
    this.animation = requestAnimationFrame(step);
  }

  /** Scrolls just enough to show a level and, as far as they fit, `more` deeper levels. */
  revealLevel(depth: number, more = 0): void {
    const { levelHeight, height } = this.target.peek();
    const size = Math.max(Math.min((1 + more) * levelHeight, height - levelHeight), levelHeight);
    this.scrollTo(
      this.scrollScale.peek().revealing(this.scrolled.peek(), depth * levelHeight, size),
    );
  }

  /**
   * Zooms and scrolls just enough to make a box easy to see. Returns whether it zoomed or panned.
   */
  revealBox(box: Span & { depth: number }): boolean {
    const widest = (box.width * this.target.peek().width) / REVEALED_BOX_PIXELS;
    const span = this.span.peek();
    this.revealLevel(box.depth, 3);
    if (contains(span, box) && span.width <= widest) return false;
    const width = Math.min(
      this.whole.width <= widest ? widest : Math.max(span.width, box.width),
      widest,
    );
    this.moveTo({ start: box.start + (box.width - width) / 2, width }, true);
    return true;
  }

  scrollBy(pixels: number): void {
    this.scroller?.scrollBy(0, pixels);
  }

  /** Returns the boxes at `depth` that overlap `span`, from the finest layout that covers them. */
  level(depth: number, span: Span): Box[] {
    return this.layoutFor(depth, span)?.level(depth, span) ?? [];
  }

  boxAt(depth: number, offset: number): Box | undefined {
    return this.layoutFor(depth, { start: offset, width: 0 })?.boxAt(depth, offset);
  }

  /** Returns the box at a position in the viewport, as it is drawn at this moment. */
  boxUnder(x: number, y: number): Box | undefined {
    const camera = this.camera.peek();
    return x < camera.width ? this.boxAt(camera.depthAt(y), camera.offsetAt(x)) : undefined;
  }

  /** Returns the deepest box in the layouts that contains all of `span`, ignoring merged boxes. */
  enclosing(span: Span): Box | undefined {
    const { overview, detail } = this.layouts.peek() ?? {};
    return [...(overview?.boxes() ?? []), ...(detail?.boxes() ?? [])]
      .filter((box) => box.frame && contains(box, span))
      .sort((a, b) => b.depth - a.depth)[0];
  }

  private layoutFor(depth: number, span: Span): Layout | undefined {
    const { overview, detail } = this.layouts.peek() ?? {};
    return detail?.covers(span, { first: depth, end: depth + 1 }) ? detail : overview;
  }

  private scrollTo(scrolled: number): void {
    this.scrolled.value = scrolled;
    if (!this.scroller) return;
    // The content must have its new height before the browser will scroll that far.
    const content = this.scroller.firstElementChild as HTMLElement;
    content.style.height = `${this.scrollScale.peek().height}px`;
    // With the root at the bottom, the scroller is reversed and `scrollTop` is negative.
    this.scroller.scrollTop = this.style().direction === "icicle" ? scrolled : -scrolled;
    this.scrolled.value = Math.abs(this.scroller.scrollTop);
  }

  private cameraFor(span: Span): Camera {
    const { width, height, pixelRatio } = this.size.value;
    const scroll = this.scrollScale.value.toContent(this.scrolled.value);
    return new Camera(this.style(), span, width, height, scroll, pixelRatio);
  }

  /** Draws the detail layout where it reaches, and the overview in the rest of the viewport. */
  private draw(canvas: HTMLCanvasElement, onBoxDrawn?: Surface["onBoxDrawn"]): void {
    const camera = this.camera.value;
    const { pixelRatio } = camera;
    for (const side of ["width", "height"] as const) {
      const pixels = Math.round(camera[side] * pixelRatio);
      if (canvas[side] !== pixels) canvas[side] = pixels;
      canvas.style[side] = `${pixels / pixelRatio}px`;
    }
    const context = canvas.getContext("2d");
    const [layouts, palette] = [this.layouts.value, this.palette.value];
    if (!context) return;
    context.reset();
    if (!layouts || !palette) return;
    context.scale(pixelRatio, pixelRatio);
    context.font = this.font.value;

    const { overview, detail } = layouts;
    const surface = { ...canvasSurface(context), onBoxDrawn };
    const scene = {
      camera,
      palette,
      measure: this.measure.value,
      searching: Boolean(overview.request.search?.text),
      highlightedKey: this.hoveredKey.value ?? this.highlightedKey.value,
      selected: this.selected.value,
    };
    if (!detail?.covers(camera.span, camera.levels)) drawLayout(surface, overview, scene);
    if (!detail) return;
    const area = camera.rect(
      detail.span,
      detail.levels.first,
      detail.levels.end - detail.levels.first,
    );
    context.rect(area.x, area.y, area.width, area.height);
    context.clip();
    context.clearRect(0, 0, camera.width, camera.height);
    drawLayout(surface, detail, scene);
  }

  private drawnBoxes(canvas: HTMLCanvasElement): DrawnBox[] {
    const drawn: DrawnBox[] = [];
    this.draw(canvas, ({ frame, depth }, rect, label, { fill }) => {
      drawn.push({ ...rect, name: frame?.name ?? "", label, depth, fill });
    });
    return drawn;
  }
}

/**
 * Returns the span at `progress` (0 to 1) of a zoom animation. The width changes by a constant
 * factor per unit of progress, around the one point that has the same screen position in both
 * spans.
 */
export function interpolateSpan(from: Span, to: Span, progress: number): Span {
  const width = from.width * (to.width / from.width) ** progress;
  const growth = to.width - from.width;
  const share = Math.abs(growth) > from.width * 1e-6 ? (width - from.width) / growth : progress;
  return { start: from.start + (to.start - from.start) * share, width };
}
