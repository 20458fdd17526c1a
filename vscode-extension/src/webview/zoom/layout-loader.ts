// Fetches flame graph layouts from the daemon. A layout has only the boxes that are wide enough to
// draw at one zoom, so zooming in needs a finer one.
import { batch, effect, signal, untracked } from "@preact/signals";
import type { Span } from "../../protocol";
import { type Failure, isCancelled, toFailure } from "../../shared/failure";
import { forWidths } from "../../shared/view-fields";
import { type Box, endOf, Layout, type LayoutRequest, type Levels } from "../flame/layout";
import { FlameRenderer, type Style } from "../flame/renderer";
import { Latest, query } from "../requests/host";
import { currentStyle } from "../state/flame-style";
import type { Target } from "../state/selection";

const MIN_LEVELS = 128;
/**
 * The share of the visible width that is also fetched on each side, so that a pan shows boxes at
 * once.
 */
const MARGIN = 0.5;

/** Returns the smallest span with integer ends that contains `span`, as the daemon requires. */
export function wholeUnits(span: Span): Span {
  const start = Math.floor(span.start);
  return { start, width: Math.ceil(endOf(span)) - start };
}

/** Fetches one layout. A flame chart's widths are nanoseconds, whatever the metric is. */
export async function fetchLayout(request: LayoutRequest, signal?: AbortSignal): Promise<Layout> {
  const { chart, ...params } = { ...request, view: forWidths(request.view) };
  const flame = chart
    ? await query("view/chart", { ...params, ...chart }, signal)
    : await query("view/flame", params, signal);
  return new Layout(flame, request);
}

/**
 * Owns a renderer and supplies it with layouts: an overview of the whole graph, and a detail layout
 * whenever the visible part is zoomed or scrolled beyond what the overview has.
 */
export class LayoutLoader {
  readonly renderer: FlameRenderer;
  /** Why the latest request failed. No detail is fetched after a failure until the next `load`. */
  readonly failure = signal<Failure | undefined>();
  private readonly latest = new Latest();
  private loading = Promise.resolve();
  /**
   * The abort signal of the current `load`, or undefined while a request is pending. Details are
   * thus fetched one at a time, and the visible part is checked again after each.
   */
  private readonly idle = signal<AbortSignal | undefined>();

  constructor(style: () => Style = currentStyle) {
    this.renderer = new FlameRenderer(style);
    effect(() => {
      const { span, levels } = this.renderer.target.value;
      const [signal, layouts] = [this.idle.value, this.renderer.layouts.value];
      if (!signal || !layouts) return;
      const { overview, detail } = layouts;
      if (this.isSharp(overview, span, levels)) {
        if (detail && !this.renderer.moving.value) this.renderer.layouts.value = { overview };
      } else if (!detail || !this.isSharp(detail, span, levels)) {
        untracked(() => {
          void this.run(signal, async () => {
            const finerLayout = await fetchLayout(
              this.detailRequest(overview.request, span),
              signal,
            );
            this.renderer.layouts.value = { overview, detail: finerLayout };
          });
        });
      }
    });
  }

  /**
   * Shows another tree, zoomed to the span that `findZoom` returns. The old graph stays until the
   * new one is complete, and `onShown` runs in the same batch as the swap. Cancels any earlier
   * load. Never rejects: errors go to `failure`.
   */
  load(
    request: LayoutRequest,
    findZoom?: (signal: AbortSignal) => Promise<Span | undefined>,
    onShown?: () => void,
  ): Promise<void> {
    const signal = this.latest.next();
    this.loading = this.run(signal, async () => {
      const [overview, zoom] = await Promise.all([
        fetchLayout({ ...request, width: this.pixels(), rowCount: MIN_LEVELS }, signal),
        findZoom?.(signal),
      ]);
      const detail = zoom && (await fetchLayout(this.detailRequest(request, zoom), signal));
      batch(() => {
        this.renderer.layouts.value = { overview, detail };
        this.renderer.moveTo(zoom ?? this.renderer.whole);
        onShown?.();
      });
    });
    return this.loading;
  }

  /**
   * Waits until the renderer has the graph of the last `load`. Rejects if that failed, since the
   * renderer then still holds an earlier graph.
   */
  async loaded(): Promise<void> {
    await this.loading;
    const failure = this.failure.peek();
    if (failure) throw new Error(failure.message);
  }

  /** Cancels pending requests, and makes no more until the next `load`. */
  stop(): void {
    this.latest.next();
    this.idle.value = undefined;
  }

  /**
   * Returns the target for a box of the graph that is shown, whose view may not be the current one.
   */
  targetOf(box: Pick<Box, "depth" | "start">): Target {
    const { view = {}, pivot } = this.renderer.layouts.peek()?.overview.request ?? {};
    return { view, selection: { pivot, at: { depth: box.depth, offset: box.start } } };
  }

  private async run(signal: AbortSignal, work: () => Promise<void>): Promise<void> {
    this.idle.value = undefined;
    try {
      await work();
      this.failure.value = undefined;
      if (!signal.aborted) this.idle.value = signal;
    } catch (error) {
      if (!isCancelled(error)) this.failure.value = toFailure(error);
    }
  }

  private pixels(): number {
    return this.renderer.target.peek().width || innerWidth || 1000;
  }

  private detailRequest(request: LayoutRequest, span: Span): LayoutRequest {
    const { first, end } = this.renderer.target.peek().levels;
    const rowCount = Math.max(3 * (end - first), MIN_LEVELS);
    const firstRow = Math.max(Math.round((first + end - rowCount) / 2), 0);
    const range = wholeUnits(span);
    return { ...request, width: this.pixels(), range, margin: MARGIN, firstRow, rowCount };
  }

  /** Whether `layout` covers the visible part, and was made for nearly this zoom and this width. */
  private isSharp(layout: Layout, span: Span, levels: Levels): boolean {
    if (layout.flame.rootWidth === 0) return true;
    const { range = layout.span, width = 0 } = layout.request;
    const wanted = wholeUnits(span);
    const near = (a: number, b: number) => Math.abs(a - b) <= wanted.width / 20;
    return (
      near(range.start, wanted.start) &&
      near(endOf(range), endOf(wanted)) &&
      this.pixels() <= width * 1.25 &&
      layout.covers(span, levels)
    );
  }
}
