// Adds filters on one row to a view, and puts them into words.
import type { ExactRow, RowFilter, View } from "../protocol";
import { baseName } from "./format";

/** Returns the change that applies `filter` after the row filters that `view` has. */
export function withRowFilter({ rowFilters = [] }: View, filter: RowFilter): View {
  // A repeated filter can have an effect only after another has changed the stacks.
  const lastEdit = rowFilters.findLastIndex(({ action }) => !["focus", "ignore"].includes(action));
  const isInForce = rowFilters
    .slice(Math.max(lastEdit, 0))
    .some((other) => JSON.stringify(other) === JSON.stringify(filter));
  return { rowFilters: isInForce ? rowFilters : [...rowFilters, filter] };
}

/** Returns the key of the label that a row stands for, if the view is split by that label. */
export function labelKeyOf({ definedIn, file }: ExactRow, view: View): string | undefined {
  const { tagRoot = [], tagLeaf = [] } = view;
  return [...tagRoot, ...tagLeaf].find((key) => key === (definedIn ?? file));
}

/**
 * Describes a row of `view`: `parse in lex.c:12`. `shorten` is applied to a path that follows a
 * name.
 */
export function describeRow(row: ExactRow, view: View, shorten = baseName): string {
  const { name, definedIn, file, line, column, address, binary } = row;
  const key = labelKeyOf(row, view);
  if (key !== undefined) return name === undefined ? key : `${key}=${name || "(none)"}`;

  const path = definedIn ?? file;
  const position = [line, column].map((part) => (part ? `:${part}` : "")).join("");
  const at = address && address !== "0x0" ? ` at ${address}` : "";
  if (name) return `${name}${path ? ` in ${shorten(path)}` : ""}${position}${at}`;
  return `${path || (binary ? `[${baseName(binary)}]` : "<unknown>")}${position}${at}`;
}
