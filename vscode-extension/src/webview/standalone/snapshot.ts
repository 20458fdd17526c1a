import { BoxFlag, type Flame, type Search, type Span, type View } from "../../protocol";
import { escapeRegex } from "../../shared/patterns";
import { endOf } from "../flame/layout";
import type { Style } from "../flame/renderer";

/** The data that an exported HTML page embeds as JSON. */
export interface Snapshot {
  caption: string;
  flame: Flame;
  view: View;
  style: Pick<Style, "fontSize" | "direction" | "palette">;
  ownFiles: string[];
  span?: Span;
  search: Search;
}

/**
 * Searches a layout without the daemon. Returns a copy in which the matching boxes are flagged, and
 * the width that they cover `within` a span, in which nested matches count once. Throws if the regex is invalid.
 */
export function searchLayout(
  flame: Flame,
  search: Search,
): { flame: Flame; matched: (within: Span) => number } {
  const { text = "", regex, matchCase } = search;
  const pattern = new RegExp(regex ? text : escapeRegex(text), matchCase ? "" : "i");
  const hits = flame.frames.map(({ name, file }) => pattern.test(name) || pattern.test(file));
  const { boxes } = flame;
  const spans: [number, number][] = [];
  const flags = boxes.flags.map((bits, i) => {
    if (!boxes.depth[i] || !hits[boxes.frame[i] ?? -1]) return bits;
    const start = boxes.start[i] ?? 0;
    spans.push([start, start + (boxes.width[i] ?? 0)]);
    return bits | BoxFlag.matches;
  });
  spans.sort((a, b) => a[0] - b[0]);
  function matched(within: Span): number {
    let [width, reached] = [0, within.start];
    for (const [start, end] of spans) {
      width += Math.max(Math.min(end, endOf(within)) - Math.max(start, reached), 0);
      reached = Math.max(reached, end);
    }
    return width;
  }
  return { flame: { ...flame, boxes: { ...boxes, flags } }, matched };
}
