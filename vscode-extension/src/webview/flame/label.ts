// The text on a box.
import { BoxFlag } from "../../protocol";
import { countOf } from "../../shared/format";
import { placeName, position } from "../format/names";
import { cutToFit, type MeasureText, NARROWEST_GLYPH } from "../format/text-width";
import type { Box } from "./layout";

/** Returns a box's full name, or `3 more` for a box that merges narrow siblings. */
export function boxName({ frame, merged }: Box): string {
  return frame ? placeName(frame) : countOf(merged, "more", "more");
}

/**
 * Returns the longest form of a box's name that fits in `room` pixels, or "" if none does.
 * Qualifiers are dropped first, and the function's own name is cut only as a last resort.
 */
export function fitLabel(box: Box, room: number, measure: MeasureText): string {
  const fits = (text: string) => text.length * NARROWEST_GLYPH <= room && measure(text) <= room;
  const { frame } = box;
  if (!frame) return fits(boxName(box)) ? boxName(box) : "";

  const suffix = position(frame) + (box.flags & BoxFlag.inlined ? " (inlined)" : "");
  const form = [frame.name, ...frame.shortNames].find((name) => fits(name + suffix));
  if (form !== undefined) return form + suffix;
  return cutToFit((frame.shortNames.at(-1) ?? frame.name) + position(frame), room, measure);
}
