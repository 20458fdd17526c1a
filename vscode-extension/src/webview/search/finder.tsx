// The search control of graphs and trees, which counts the matching boxes and steps through them.
import { signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import type { Span, View } from "../../protocol";
import { formatPercent } from "../../shared/format";
import { consume, ToolButton } from "../components/controls";
import { forWidths } from "../../shared/view-fields";
import { Figures } from "../format/figures";
import { pause, query } from "../requests/host";
import { useQuery } from "../requests/use-query";
import { basis, search, view } from "../state/state";
import { summarize } from "../state/summary";
import { closeSearch, openSearch, SearchInput, searchOpen } from "./search-input";

export type Match = Span & { depth: number };

export interface Found {
  boxes: Match[];
  /** Whether there are more matches than `boxes` lists. */
  more: boolean;
  /** The cost of all the matches, as text for the user. */
  share: string;
  /** Where the search looked, if that is less than the panel can show: `in the time range`. */
  scope?: string;
}

interface FinderProps {
  /** Called when the user steps to a match. */
  onMatch: (box: Match) => void;
  /** Finds the matches. The default searches the current view's call tree, widest box first. */
  find?: (signal: AbortSignal) => Promise<Found>;
  /** The values, other than the search, whose change makes `find` run again. */
  dependencies?: unknown[];
  /** The span that the graph is zoomed to, and how to word the share of it that matches. */
  zoom?: { span: Span; share: (span: Span, signal: AbortSignal) => Promise<string> };
}

const MAX_MATCHES = 500;
/** The share of the zoom is fetched once the zoom has rested for this many milliseconds. */
const ZOOM_PAUSE = 100;

/** Searches a view's call tree, and returns up to `limit` boxes, widest first. */
export async function searchTree(
  searched: View,
  limit: number,
  signal: AbortSignal,
): Promise<Found> {
  const current = forWidths(searched);
  const [found, summary] = await Promise.all([
    query("view/search", { view: current, search: search.peek(), limit }, signal),
    summarize(current, signal),
  ]);
  // In a comparison a width is before plus after, which is not a cost, so only a share is shown.
  const share = summary.comparison
    ? `${formatPercent(found.matched, found.rootWidth)} of the width`
    : new Figures(summary, current).costAndShare(found.matched);
  return { ...found, share };
}

const findInTree = (signal: AbortSignal) => searchTree(view.peek(), MAX_MATCHES, signal);

/** Returns text such as `2 of 17 · 310 ms (5.7%)`. `index` is -1 before the first step. */
function describe({ boxes, more, share, scope }: Found, index: number): string {
  const where = scope ? ` ${scope}` : "";
  if (!boxes.length) return `No matches${where}`;
  const all = `${boxes.length}${more ? "+" : ""}`;
  return `${index >= 0 ? `${index + 1} of ${all}` : `${all} ${all === "1" ? "match" : "matches"}`}${where} · ${share}`;
}

function OpenFinder({
  onMatch,
  find = findInTree,
  dependencies = [basis.value],
  zoom,
}: FinderProps) {
  const { value } = useQuery(
    async (abort) =>
      search.value.text ? { matches: await find(abort), index: signal(-1) } : undefined,
    [...dependencies, search.value],
  );

  const { value: ofZoom } = useQuery(
    async (abort) => {
      if (!zoom || !search.value.text) return undefined;
      await pause(ZOOM_PAUSE, abort);
      return zoom.share(zoom.span, abort);
    },
    [...dependencies, search.value, zoom?.span],
  );

  function step(backwards: boolean): void {
    const count = value?.matches.boxes.length;
    if (!count) return;
    const from = value.index.value;
    value.index.value = backwards ? (from > 0 ? from : count) - 1 : (from + 1) % count;
    const box = value.matches.boxes[value.index.value];
    if (box) onMatch(box);
  }

  useLayoutEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      if (event.key !== "F3") return;
      consume(event);
      step(event.shiftKey);
    };
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  });

  const none = !value?.matches.boxes.length;
  return (
    <div class="finder" role="search">
      <SearchInput placeholder="Find a function or file" onEnter={step} />
      <span class={`matches ${value && none ? "problem" : ""}`} role="status">
        {value && describe(value.matches, value.index.value)}
        {!none && zoom && ofZoom && ` · ${ofZoom}`}
      </span>
      <ToolButton
        icon="arrow-up"
        label="Previous match"
        keys="Shift+Enter"
        disabled={none}
        onClick={() => step(true)}
      />
      <ToolButton
        icon="arrow-down"
        label="Next match"
        keys="Enter"
        disabled={none}
        onClick={() => step(false)}
      />
      <ToolButton icon="close" label="Close search" keys="Esc" onClick={closeSearch} />
    </div>
  );
}

/** A search button that expands to the search field and its controls. */
export function Finder(props: FinderProps) {
  if (searchOpen.value) return <OpenFinder {...props} />;
  return <ToolButton icon="search" label="Search" keys="Ctrl+F" onClick={openSearch} />;
}
