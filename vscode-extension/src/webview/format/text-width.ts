// Measures text and cuts it to a width, for canvas and SVG, where CSS cannot add an ellipsis.

/** Returns the width of a text in CSS pixels. */
export type MeasureText = (text: string) => number;

/**
 * A lower bound on a character's width in pixels. It rules out long texts without measuring them.
 */
export const NARROWEST_GLYPH = 2;
const CACHED_WIDTHS = 50_000;

/** Returns a function that measures text in the CSS font `font`, and caches the widths. */
export function textMeasurer(font: string): MeasureText {
  const context = new OffscreenCanvas(1, 1).getContext("2d");
  if (!context) throw new Error("This browser cannot draw on a canvas.");
  context.font = font;
  const widths = new Map<string, number>();
  return (text) => {
    let width = widths.get(text);
    if (width === undefined) {
      if (widths.size > CACHED_WIDTHS) widths.clear();
      width = context.measureText(text).width;
      widths.set(text, width);
    }
    return width;
  };
}

/**
 * Returns `text` if it fits in `room` pixels, and otherwise the longest start of it that fits with
 * an ellipsis. Returns "" if fewer than two characters would remain. A surrogate pair is never
 * split.
 */
export function cutToFit(text: string, room: number, measure: MeasureText): string {
  const most = Math.floor(room / NARROWEST_GLYPH);
  if (text.length <= most && measure(text) <= room) return text;
  const cut = (length: number) => `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…`;
  let [low, high] = [0, Math.min(text.length, most)];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (measure(cut(middle)) <= room) low = middle;
    else high = middle - 1;
  }
  return low < 2 ? "" : cut(low);
}
