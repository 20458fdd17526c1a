import type { ChartThread, Costs, Flame, FlameFrame, FlameParams, Span } from "../../protocol";

export interface Box extends Span {
  depth: number;
  /** Absent for a box that stands for `merged` siblings too narrow to draw. */
  frame?: FlameFrame;
  merged: number;
  flags: number;
  /** The width of the self cost. In a tree of callers, only the first row has any. */
  self: number;
  /** In a comparison, the baseline's part of `width` and of `self`. */
  before?: number;
  selfBefore?: number;
}

/** A run of rows. `end` is past the last. */
export interface Rows {
  first: number;
  end: number;
}

export interface LayoutRequest extends Omit<FlameParams, "profile"> {
  /** Asks for a thread's flame chart, whose offsets and widths are nanoseconds. */
  chart?: ChartThread;
}

export const endOf = (span: Span): number => span.start + span.width;

export function contains(outer: Span, inner: Span): boolean {
  // Animated and restored spans are not whole numbers.
  const slack = inner.width * 1e-9;
  return outer.start <= inner.start + slack && endOf(inner) <= endOf(outer) + slack;
}

export function sameBox(a: Span & { depth: number }, b?: Span & { depth: number }): boolean {
  return a.depth === b?.depth && a.start === b.start && a.width === b.width;
}

/** In a comparison, self and total are the change, as in the daemon's tables. */
export function costsOf({ width, self, before, selfBefore = 0 }: Box): Costs {
  if (before === undefined) return { self, total: width };
  return {
    self: self - 2 * selfBefore,
    total: width - 2 * before,
    before: { self: selfBefore, total: before },
    after: { self: self - selfBefore, total: width - before },
  };
}

/** One reply to view/flame, indexed for drawing and hit tests. */
export class Layout {
  readonly inverted: boolean;
  /** Where it is complete. */
  readonly span: Span;
  readonly rows: Rows;
  private readonly byDepth = new Map<number, Box[]>();

  constructor(
    readonly flame: Flame,
    readonly request: LayoutRequest,
  ) {
    const { range, margin = 0, firstRow = 0, rowCount = Infinity } = request;
    this.inverted = request.view?.invert ?? false;
    this.rows = { first: firstRow, end: firstRow + rowCount };
    this.span = range
      ? { start: range.start - range.width * margin, width: range.width * (1 + 2 * margin) }
      : { start: 0, width: flame.rootWidth };

    const { boxes, frames } = flame;
    boxes.depth.forEach((depth, i) => {
      const index = boxes.frame[i] ?? 0;
      const width = boxes.width[i] ?? 0;
      const before = boxes.before?.[i];
      const isLeaf = depth === 1 && request.pivot === undefined;
      const [self = 0, selfBefore] = !this.inverted
        ? [boxes.self[i], boxes.selfBefore?.[i]]
        : isLeaf
          ? [width, before]
          : [];
      const row = this.byDepth.get(depth) ?? [];
      this.byDepth.set(depth, row);
      row.push({
        depth,
        start: boxes.start[i] ?? 0,
        width,
        frame: frames[index],
        merged: Math.max(-index, 0),
        flags: boxes.flags[i] ?? 0,
        self,
        before,
        selfBefore,
      });
    });
  }

  /** By depth, and then from left to right. */
  *boxes(): Generator<Box> {
    for (const row of this.byDepth.values()) yield* row;
  }

  /** The boxes of a row that overlap `span`, from left to right. */
  row(depth: number, span: Span): Box[] {
    const row = this.byDepth.get(depth) ?? [];
    return row.slice(
      firstWhere(row, (box) => endOf(box) > span.start),
      firstWhere(row, (box) => box.start >= endOf(span)),
    );
  }

  boxAt(depth: number, offset: number): Box | undefined {
    const row = this.byDepth.get(depth) ?? [];
    const box = row[firstWhere(row, (candidate) => endOf(candidate) > offset)];
    return box && box.start <= offset ? box : undefined;
  }

  covers(span: Span, rows: Rows): boolean {
    return contains(this.span, span) && this.rows.first <= rows.first && rows.end <= this.rows.end;
  }
}

/** A binary search, for a test that fails up to some box and holds from there on. */
function firstWhere(row: Box[], test: (box: Box) => boolean): number {
  let [low, high] = [0, row.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    const box = row[middle];
    if (box && test(box)) high = middle;
    else low = middle + 1;
  }
  return low;
}
