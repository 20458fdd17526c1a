import { batch, effect, signal, untracked } from "@preact/signals";
import type { Span } from "../../protocol";
import { type Failure, isCancelled, toFailure } from "../../shared/failure";
import { forWidths } from "../filters/fields";
import { FlameView, type Style } from "../flame/flame-view";
import { type Box, endOf, Layout, type LayoutRequest, type Rows } from "../flame/layout";
import { Latest, query } from "../requests/host";
import type { Target } from "../state/selection";
import * as state from "../state/state";

const FEWEST_ROWS = 128;
/** On each side of what is in sight, so that a pan has something to show at once. */
const MARGIN = 0.5;

const ownFiles = signal<ReadonlySet<string>>(new Set());

export function currentStyle(): Style {
  const { fontSize, direction, palette } = state.settings.value;
  return {
    theme: state.theme.value,
    fontSize,
    direction: state.chosenDirection.value ?? direction,
    palette: state.chosenPalette.value ?? palette,
    printing: state.view.value,
    ownFiles: ownFiles.value,
  };
}

let ownFilesOf = "";
effect(() => {
  const opened = state.opened.value;
  const wanted = JSON.stringify([opened?.profile, opened?.revision, state.sourcesVersion.value]);
  if (!opened || currentStyle().palette !== "myCode" || wanted === ownFilesOf) return;
  ownFilesOf = wanted;
  query("source/ownFiles", {}).then(({ files }) => (ownFiles.value = new Set(files)), state.report);
});

/** The nearest range of whole units around `span`. */
export function wholeUnits(span: Span): Span {
  const start = Math.floor(span.start);
  return { start, width: Math.ceil(endOf(span)) - start };
}

export async function fetchLayout(request: LayoutRequest, signal?: AbortSignal): Promise<Layout> {
  const { chart, ...params } = { ...request, view: forWidths(request.view) };
  if (!chart) return new Layout(await query("view/flame", params, signal), request);
  const flame = await query("view/chart", { ...params, ...chart }, signal);
  return new Layout({ ...flame, unit: "ns", scale: 1, total: flame.rootWidth }, request);
}

/** Keeps a flame graph supplied with layouts that are sharp for what it has in sight. */
export class LayoutLoader {
  readonly view: FlameView;
  readonly failure = signal<Failure | undefined>();
  private readonly latest = new Latest();
  /** Absent while a request is under way: one at a time, and then another look. */
  private readonly idle = signal<AbortSignal | undefined>();

  constructor(style: () => Style = currentStyle) {
    this.view = new FlameView(style);
    effect(() => {
      const { span, rows } = this.view.target.value;
      const [signal, layouts] = [this.idle.value, this.view.layouts.value];
      if (!signal || !layouts) return;
      const { overview, detail } = layouts;
      if (this.isSharp(overview, span, rows)) {
        if (detail && !this.view.moving.value) this.view.layouts.value = { overview };
      } else if (!detail || !this.isSharp(detail, span, rows)) {
        untracked(() => {
          void this.run(signal, async () => {
            const finer = await fetchLayout(this.detailRequest(overview.request, span), signal);
            this.view.layouts.value = { overview, detail: finer };
          });
        });
      }
    });
  }

  /**
   * Shows another tree, zoomed to what `findZoom` gives. The old picture stays until all of the new
   * one is there, and `shown` is called in the same step.
   */
  load(
    request: LayoutRequest,
    findZoom?: (signal: AbortSignal) => Promise<Span | undefined>,
    shown?: () => void,
  ): Promise<void> {
    const signal = this.latest.next();
    return this.run(signal, async () => {
      const [overview, zoom] = await Promise.all([
        fetchLayout({ ...request, width: this.pixels(), rowCount: FEWEST_ROWS }, signal),
        findZoom?.(signal),
      ]);
      const detail = zoom && (await fetchLayout(this.detailRequest(request, zoom), signal));
      batch(() => {
        this.view.layouts.value = { overview, detail };
        this.view.moveTo(zoom ?? this.view.whole);
        shown?.();
      });
    });
  }

  /** Stops asking for layouts until the next `load`. */
  stop(): void {
    this.latest.next();
    this.idle.value = undefined;
  }

  /** Names a box of the picture that is shown. */
  targetOf(box: Pick<Box, "depth" | "start">): Target {
    const { view = {}, pivot } = this.view.layouts.peek()?.overview.request ?? {};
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
    return this.view.target.peek().width || innerWidth || 1000;
  }

  private detailRequest(request: LayoutRequest, span: Span): LayoutRequest {
    const { first, end } = this.view.target.peek().rows;
    const rowCount = Math.max(3 * (end - first), FEWEST_ROWS);
    const firstRow = Math.max(Math.round((first + end - rowCount) / 2), 0);
    const range = wholeUnits(span);
    return { ...request, width: this.pixels(), range, margin: MARGIN, firstRow, rowCount };
  }

  private isSharp(layout: Layout, span: Span, rows: Rows): boolean {
    if (layout.flame.rootWidth === 0) return true;
    const { range = layout.span, width = 0 } = layout.request;
    const wanted = wholeUnits(span);
    const near = (a: number, b: number) => Math.abs(a - b) <= wanted.width / 20;
    return (
      near(range.start, wanted.start) &&
      near(endOf(range), endOf(wanted)) &&
      this.pixels() <= width * 1.25 &&
      layout.covers(span, rows)
    );
  }
}
