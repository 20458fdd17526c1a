/** Browsers cannot lay out a taller element at every pixel ratio. */
const TALLEST = 6_000_000;

/** Lets an element scroll through content of any height, by scaling what is too tall. */
export class ScrollScale {
  /** The height to give the element that stands for the content. */
  readonly height: number;
  private readonly factor: number;

  constructor(
    content: number,
    private readonly viewport: number,
  ) {
    this.height = Math.min(content, TALLEST);
    this.factor = content > TALLEST ? (content - viewport) / (TALLEST - viewport) : 1;
  }

  /** How far into the content a scroll position is. */
  toContent(scrolled: number): number {
    return scrolled * this.factor;
  }

  /** The scroll position nearest to `scrolled` that shows `size` pixels of content from `start`. */
  revealing(scrolled: number, start: number, size: number): number {
    const first = Math.ceil((start + size - this.viewport) / this.factor);
    return Math.max(Math.min(Math.max(scrolled, first), Math.floor(start / this.factor)), 0);
  }
}
