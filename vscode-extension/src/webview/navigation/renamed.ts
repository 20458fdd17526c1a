// Finds a box again after a source map has changed the files, and so the keys, of its call path.
import type { BoxDetails, Row } from "../../protocol";
import { query } from "../requests/host";
import { functionTarget, type Target } from "../state/selection";

/** The name of an anonymous function ends with its line, which a source map changes. */
const stemOf = ({ name }: Row) => name.replace(/(:\d+)+$/, "");

/**
 * Returns the target for `old` in the new revision: what has the same name and costs, and for a box
 * the same position too. It returns undefined unless exactly one fits.
 */
export async function findRenamed(
  old: BoxDetails,
  { view, selection }: Target,
  signal: AbortSignal,
): Promise<Target | undefined> {
  const fits = (row: Row) =>
    stemOf(row) === stemOf(old) && row.total === old.total && row.self === old.self;
  if (selection.pivot === undefined) {
    const at = { depth: old.depth, offset: old.start + old.width / 2 };
    const box = await query("view/box", { view, at }, signal);
    return fits(box) ? { view, selection: { at } } : undefined;
  }
  const { rows } = await query("view/top", { view, search: { text: stemOf(old) } }, signal);
  const [row, rival] = rows.filter(fits);
  return row && !rival ? functionTarget(row.key) : undefined;
}
