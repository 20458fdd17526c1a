// The boxes of a flame graph. A box's `start` and `width` are in the metric's unit, measured from
// the root's left edge, and the root has depth 0.
import type {
  ChartThread,
  Costs,
  Flame,
  FlameFrame,
  FlameParams,
  Judgement,
  Span,
} from "../../protocol";

export interface Box extends Span {
  depth: number;
  /** Undefined for a box that stands for `merged` siblings, each too narrow to draw. */
  frame?: FlameFrame;
  merged: number;
  /** A combination of `BoxFlag` bits. */
  flags: number;
  /**
   * The part of `width` that is self cost. In an inverted graph, only boxes at depth 1 have any.
   */
  self: number;
  /** In a comparison, the baseline's part of `width` and of `self`. */
  before?: number;
  selfBefore?: number;
  /** In a flame chart, where `width` is a duration, the cost of the box's samples. */
  cost?: number;
  /** In a comparison, whether the change in its total is beyond noise. */
  judged?: Judgement;
}

/** A range of depths. `end` is exclusive. */
export interface Levels {
  first: number;
  end: number;
}

export interface LayoutRequest extends Omit<FlameParams, "profile"> {
  /**
   * If set, the request is for a thread's flame chart, whose offsets and widths are nanoseconds.
   */
  chart?: ChartThread;
}

export const endOf = (span: Span): number => span.start + span.width;

export function contains(outer: Span, inner: Span): boolean {
  // The ends of animated and restored spans are not integers, so allow for rounding errors.
  const slack = inner.width * 1e-9;
  return outer.start <= inner.start + slack && endOf(inner) <= endOf(outer) + slack;
}

export function sameBox(a: Span & { depth: number }, b?: Span & { depth: number }): boolean {
  return a.depth === b?.depth && a.start === b.start && a.width === b.width;
}

/**
 * Returns a box's costs. In a comparison, `self` and `total` are changes, as in the daemon's
 * tables. A box's width is then before plus after, so a width of 10 with `before` 7 is a change of
 * 3 - 7 = -4.
 */
export function costsOf({ width, self, before, selfBefore = 0, cost }: Box): Costs {
  if (before === undefined) return { self, total: cost ?? width };
  return {
    self: self - 2 * selfBefore,
    total: width - 2 * before,
    before: { self: selfBefore, total: before },
    after: { self: self - selfBefore, total: width - before },
  };
}

/** Whether a box's cost is known. That of a flame chart's merged box is not. */
export function hasCost({ frame, cost }: Box): boolean {
  return frame !== undefined || cost === undefined;
}

/** One reply to `view/flame` or `view/chart`, indexed by depth for drawing and hit tests. */
export class Layout {
  readonly inverted: boolean;
  /** `span` and `levels` bound the area that was requested, in which no box is missing. */
  readonly span: Span;
  readonly levels: Levels;
  private readonly byDepth = new Map<number, Box[]>();

  constructor(
    readonly flame: Flame,
    readonly request: LayoutRequest,
  ) {
    const { range, margin = 0, firstRow = 0, rowCount = Infinity } = request;
    this.inverted = request.view?.invert ?? false;
    this.levels = { first: firstRow, end: firstRow + rowCount };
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
      const verdict = boxes.verdict?.[i];
      const level = this.byDepth.get(depth) ?? [];
      this.byDepth.set(depth, level);
      level.push({
        depth,
        start: boxes.start[i] ?? 0,
        width,
        frame: frames[index],
        merged: Math.max(-index, 0),
        flags: boxes.flags[i] ?? 0,
        self,
        before,
        selfBefore,
        cost: boxes.cost?.[i],
        judged: verdict && { verdict, low: boxes.low?.[i] ?? 0, high: boxes.high?.[i] ?? 0 },
      });
    });
  }

  /** Yields all boxes, ordered by depth and then from left to right. */
  *boxes(): Generator<Box> {
    for (const level of this.byDepth.values()) yield* level;
  }

  /** Returns the boxes at `depth` that overlap `span`, from left to right. */
  level(depth: number, span: Span): Box[] {
    const level = this.byDepth.get(depth) ?? [];
    return level.slice(
      firstWhere(level, (box) => endOf(box) > span.start),
      firstWhere(level, (box) => box.start >= endOf(span)),
    );
  }

  boxAt(depth: number, offset: number): Box | undefined {
    const level = this.byDepth.get(depth) ?? [];
    const box = level[firstWhere(level, (candidate) => endOf(candidate) > offset)];
    return box && box.start <= offset ? box : undefined;
  }

  /** Whether the layout has all the boxes in this area. */
  covers(span: Span, levels: Levels): boolean {
    return (
      contains(this.span, span) &&
      this.levels.first <= levels.first &&
      levels.end <= this.levels.end
    );
  }
}

/**
 * Returns the index of the first box that passes `test`, or the length if none does. It is a
 * binary search, so every box after that one must pass too.
 */
function firstWhere(level: Box[], test: (box: Box) => boolean): number {
  let [low, high] = [0, level.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    const box = level[middle];
    if (box && test(box)) high = middle;
    else low = middle + 1;
  }
  return low;
}
