import { BoxFlag, type Place } from "../../protocol";
import { countOf } from "../../shared/format";
import type { Box } from "./layout";

export type MeasureText = (text: string) => number;

/** No glyph is narrower, so a text with more characters than fit at this width need not be measured. */
const NARROWEST_GLYPH = 2;
const CACHED_WIDTHS = 50_000;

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

/** What tells rows of one function apart, at the finer granularities. */
function position({ line, column, address }: Place): string {
  return `${line ? `:${line}` : ""}${column ? `:${column}` : ""}${address ? ` ${address}` : ""}`;
}

export function placeName(place: Place): string {
  return place.name + position(place);
}

/** A name's qualifier, and the function's own name with any arguments or closure's number. */
export function splitName(name: string): [string, string] {
  let [depth, cut] = [0, 0];
  for (const { 0: token, index } of name.matchAll(/::|[./\\()<>[\]{} ]/g)) {
    if ("(<[{".includes(token)) depth++;
    else if (")>]}".includes(token)) depth = Math.max(depth - 1, 0);
    else if (depth === 0 && token === " ") break;
    else if (depth === 0 && !/^(\d|func\d|$)/.test(name.slice(index + token.length)))
      cut = index + token.length;
  }
  return [name.slice(0, cut), name.slice(cut)];
}

export function boxName({ frame, merged }: Box): string {
  return frame ? placeName(frame) : countOf(merged, "more", "more");
}

/** As much of the start of `text` as fits in `room`, with an ellipsis if it was cut. */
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

/** The longest form of a box's name that fits. The function's own name is the last to be cut. */
export function fitLabel(box: Box, room: number, measure: MeasureText): string {
  const fits = (text: string) => text.length * NARROWEST_GLYPH <= room && measure(text) <= room;
  const { frame } = box;
  if (!frame) return fits(boxName(box)) ? boxName(box) : "";

  const suffix = position(frame) + (box.flags & BoxFlag.inlined ? " (inlined)" : "");
  const form = [frame.name, ...frame.shortNames].find((name) => fits(name + suffix));
  if (form !== undefined) return form + suffix;
  return cutToFit((frame.shortNames.at(-1) ?? frame.name) + position(frame), room, measure);
}
