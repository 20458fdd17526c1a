/** In CSS pixels. At some device pixel ratios, browsers cannot lay out a taller element. */
const MAX_HEIGHT = 6_000_000;

/**
 * Lets an element scroll through content of any height. Content that is taller than `MAX_HEIGHT`
 * gets a spacer of that height, and scroll positions are scaled to match.
 */
export class ScrollScale {
  /** The height to give the spacer element that makes the scroll bar. */
  readonly height: number;
  private readonly factor: number;

  constructor(
    content: number,
    private readonly viewport: number,
  ) {
    this.height = Math.min(content, MAX_HEIGHT);
    this.factor = content > MAX_HEIGHT ? (content - viewport) / (MAX_HEIGHT - viewport) : 1;
  }

  /** Converts a scroll position to an offset into the content. */
  toContent(scrolled: number): number {
    return scrolled * this.factor;
  }

  /**
   * Returns the scroll position nearest to `scrolled` at which the content from `start` to `start +
   * size` is visible. If that is more than fits, its start is shown.
   */
  revealing(scrolled: number, start: number, size: number): number {
    const first = Math.ceil((start + size - this.viewport) / this.factor);
    return Math.max(Math.min(Math.max(scrolled, first), Math.floor(start / this.factor)), 0);
  }
}
