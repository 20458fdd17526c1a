import { computed, effect, signal } from "@preact/signals";
import type { Span } from "../../protocol";
import type { PaletteName } from "../../shared/messages";
import { ScrollScale } from "../components/scroll";
import type { DrawnBox, InspectableCanvas } from "./inspect";
import { textMeasurer } from "./label";
import { type Box, contains, type Layout } from "./layout";
import {
  Camera,
  canvasSurface,
  type Emphasis,
  fontOf,
  type Look,
  paintLayout,
  type Rect,
  rowHeightOf,
  type Surface,
} from "./paint";
import { Palette } from "./palette";

export interface Style extends Look {
  palette: PaletteName;
  ownFiles: ReadonlySet<string>;
}

/** The whole graph, coarsely, and perhaps the part in sight, finely. */
export interface Layouts {
  overview: Layout;
  detail?: Layout;
}

const ZOOM_MS = 220;
/** A box this wide is easy to see. */
const EASY_PIXELS = 40;

/**
 * A flame graph on a canvas the size of its viewport. It draws, zooms and finds boxes from the
 * layouts that it has, so none of that waits for a finer one.
 */
export class FlameView {
  readonly layouts = signal<Layouts | undefined>();
  /** What is in sight, or will be when the animation ends. */
  readonly span = signal<Span>({ start: 0, width: 1 });
  readonly selected = signal<Emphasis["selected"]>();
  /** The function to light up while the pointer is over none. */
  readonly litKey = signal<number | undefined>();
  readonly hover = signal<{ box: Box; x: number; y: number } | undefined>();
  /** The rectangle that is being dragged. */
  readonly band = signal<Rect | undefined>();
  /** A graph beside this one, with which it shares its colours. */
  partner: FlameView | undefined;
  readonly moving = computed(() => this.shownSpan.value !== this.span.value);

  readonly palette = computed((): Palette | undefined => {
    const { palette, theme, ownFiles } = this.style();
    const overview = this.overview.value;
    const beside = this.partner?.overview.value;
    return overview && new Palette(palette, theme, overview, ownFiles, beside);
  });

  readonly scrollScale = computed(() => {
    const { overview, detail } = this.layouts.value ?? {};
    const rows = (detail ?? overview)?.flame.depth ?? 0;
    return new ScrollScale(rows * rowHeightOf(this.style()), this.size.value.height);
  });

  /** Where the animation is heading. */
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

  /** `style` may read signals. */
  constructor(readonly style: () => Style) {}

  get whole(): Span {
    return { start: 0, width: this.overview.value?.flame.rootWidth || 1 };
  }

  /** Draws on `canvas`, which lies behind `scroller`, until the result is called. */
  attach(canvas: InspectableCanvas, scroller: HTMLElement): () => void {
    this.scroller = scroller;
    const measure = () => {
      const { clientWidth: width, clientHeight: height } = scroller;
      this.hover.value = undefined;
      if (width && height) this.size.value = { width, height, pixelRatio: devicePixelRatio };
    };
    const resizing = new ResizeObserver(measure);
    // In device pixels, so that it also tells of a move to another screen.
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
    const stopPainting = effect(() => this.paint(canvas));
    return () => {
      stopPainting();
      resizing.disconnect();
      this.scroller = undefined;
      this.hover.value = undefined;
    };
  }

  /** Shows `wanted`, or as near to it as lies within the graph. */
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
      this.shownSpan.value = time < 1 ? between(from, to, 1 - (1 - time) ** 3) : to;
      if (time < 1) this.animation = requestAnimationFrame(step);
    };
    this.animation = requestAnimationFrame(step);
  }

  /** Scrolls as little as shows a row, and if there is room `more` rows beyond it. */
  revealRow(depth: number, more = 0): void {
    const { rowHeight, height } = this.target.peek();
    const size = Math.max(Math.min((1 + more) * rowHeight, height - rowHeight), rowHeight);
    this.scrollTo(this.scrollScale.peek().revealing(this.scrolled.peek(), depth * rowHeight, size));
  }

  /** Zooms as little as makes a box easy to see, and scrolls to it. Whether it had to zoom. */
  bringIntoSight(box: Span & { depth: number }): boolean {
    const widest = (box.width * this.target.peek().width) / EASY_PIXELS;
    const span = this.span.peek();
    this.revealRow(box.depth, 3);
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

  /** The boxes of a row that overlap `span`, from the finest layout that has them. */
  row(depth: number, span: Span): Box[] {
    return this.layoutFor(depth, span)?.row(depth, span) ?? [];
  }

  boxAt(depth: number, offset: number): Box | undefined {
    return this.layoutFor(depth, { start: offset, width: 0 })?.boxAt(depth, offset);
  }

  boxUnder(x: number, y: number): Box | undefined {
    const camera = this.camera.peek();
    return x < camera.width ? this.boxAt(camera.depthAt(y), camera.offsetAt(x)) : undefined;
  }

  /** The deepest known box that holds all of `span`. */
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
    this.scroller.scrollTop = this.style().direction === "icicle" ? scrolled : -scrolled;
    this.scrolled.value = Math.abs(this.scroller.scrollTop);
  }

  private cameraFor(span: Span): Camera {
    const { width, height, pixelRatio } = this.size.value;
    const scroll = this.scrollScale.value.toContent(this.scrolled.value);
    return new Camera(this.style(), span, width, height, scroll, pixelRatio);
  }

  private paint(canvas: HTMLCanvasElement, drew?: Surface["drew"]): void {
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
    const surface = { ...canvasSurface(context), drew };
    const scene = {
      camera,
      palette,
      measure: this.measure.value,
      searching: Boolean(overview.request.search?.text),
      litKey: this.hoveredKey.value ?? this.litKey.value,
      selected: this.selected.value,
    };
    if (!detail?.covers(camera.span, camera.rows)) paintLayout(surface, overview, scene);
    if (!detail) return;
    const area = camera.rect(detail.span, detail.rows.first, detail.rows.end - detail.rows.first);
    context.rect(area.x, area.y, area.width, area.height);
    context.clip();
    context.clearRect(0, 0, camera.width, camera.height);
    paintLayout(surface, detail, scene);
  }

  private drawnBoxes(canvas: HTMLCanvasElement): DrawnBox[] {
    const drawn: DrawnBox[] = [];
    this.paint(canvas, ({ frame, depth }, rect, label, { fill }) => {
      drawn.push({ ...rect, name: frame?.name ?? "", label, depth, fill });
    });
    return drawn;
  }
}

/** Scales at a steady rate about the point that both spans have in the same place. */
export function between(from: Span, to: Span, progress: number): Span {
  const width = from.width * (to.width / from.width) ** progress;
  const growth = to.width - from.width;
  const share = Math.abs(growth) > from.width * 1e-6 ? (width - from.width) / growth : progress;
  return { start: from.start + (to.start - from.start) * share, width };
}
