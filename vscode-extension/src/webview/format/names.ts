// The names that the tab shows for functions and threads.
import type { Place, Thread } from "../../protocol";

/** Returns the line, column and address that tell a function's rows apart, such as `:12:5`. */
export function position({ line, column, address }: Place): string {
  return `${line ? `:${line}` : ""}${column ? `:${column}` : ""}${address ? ` ${address}` : ""}`;
}

/** Returns a row's name, followed by its line, column or address if the granularity has them. */
export function placeName(place: Place): string {
  return place.name + position(place);
}

/**
 * Splits a name into its qualifier and the function's own name, which keeps any arguments and
 * closure number. Separators inside brackets do not count. The two parts add up to the name.
 *
 *     std::vector<a::B>::push_back(a::B const&)  ->  std::vector<a::B>::  push_back(a::B const&)
 *     gc.compile.func3.1                         ->  gc.                  compile.func3.1
 */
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

export function threadName({ name, process, tid }: Thread): string {
  // A profiler that has no name for a thread may repeat its id.
  return [...new Set([name || process, tid])].filter(Boolean).join(" ") || "All samples";
}
