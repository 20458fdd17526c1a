import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Search, Span } from "../../protocol";
import { isCancelled, toFailure } from "../../shared/failure";
import { formatPercent } from "../../shared/format";
import { consume, focusPanel, ToolButton } from "../components/controls";
import { forWidths } from "../filters/fields";
import { Figures } from "../format/figures";
import { Latest, pause, query } from "../requests/host";
import { useQuery } from "../requests/use-query";
import { basis, search, view } from "../state/state";
import { summarize } from "../state/summary";

/** What is typed. It becomes `search` once the daemon accepts it. */
const draft = signal(search.peek());
const problem = signal<string | undefined>();
const searchOpen = signal(Boolean(search.peek().text));
const wantsFocus = signal(false);
const typing = new Latest();

function type(change: Search): void {
  const next = (draft.value = { ...draft.value, ...change });
  const signal = typing.next();
  const accept = async () => {
    if (next.text) await pause(120, signal);
    if (next.text && next.regex) {
      await query("view/top", { view: view.peek(), search: next, limit: 1 }, signal);
    }
    problem.value = undefined;
    search.value = next;
    searchOpen.value ||= Boolean(next.text);
  };
  accept().catch((error: unknown) => {
    if (!isCancelled(error)) problem.value = toFailure(error).message;
  });
}

export function openSearch(): void {
  searchOpen.value = wantsFocus.value = true;
}

/** Whether there was a search to close. */
export function closeSearch(): boolean {
  if (!searchOpen.value) return false;
  searchOpen.value = false;
  type({ text: "" });
  focusPanel();
  return true;
}

export function SearchInput(props: { placeholder: string; onEnter: (backwards: boolean) => void }) {
  const input = useRef<HTMLInputElement>(null);
  const { text = "", regex = false, matchCase = false } = draft.value;

  useLayoutEffect(() => {
    if (!wantsFocus.value) return;
    wantsFocus.value = false;
    input.current?.focus();
    input.current?.select();
  }, [wantsFocus.value]);

  return (
    <div class="input-box search-input">
      <input
        ref={input}
        role="searchbox"
        aria-label="Search"
        aria-invalid={problem.value !== undefined}
        placeholder={props.placeholder}
        spellcheck={false}
        value={text}
        onInput={(event) => type({ text: event.currentTarget.value })}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          consume(event);
          props.onEnter(event.shiftKey);
        }}
      />
      <ToolButton
        icon="case-sensitive"
        label="Match case"
        pressed={matchCase}
        onClick={() => type({ matchCase: !matchCase })}
      />
      <ToolButton
        icon="regex"
        label="Use a regular expression"
        pressed={regex}
        onClick={() => type({ regex: !regex })}
      />
      {problem.value && (
        <div class="input-problem" role="alert">
          {problem.value}
        </div>
      )}
    </div>
  );
}

export type Match = Span & { depth: number };

export interface Found {
  boxes: Match[];
  /** Whether some were left out. */
  more: boolean;
  /** How much they cover, in words. */
  share: string;
}

interface FinderProps {
  onMatch: (box: Match) => void;
  /** By default, it finds boxes of the current view's tree, widest first. */
  find?: (signal: AbortSignal) => Promise<Found>;
  /** All that `find` depends on, but for the search. */
  inputs?: unknown[];
}

async function findInTree(signal: AbortSignal): Promise<Found> {
  const current = forWidths(view.peek());
  const [found, summary] = await Promise.all([
    query("view/search", { view: current, search: search.peek() }, signal),
    summarize(current, signal),
  ]);
  // In a comparison, widths add up both sides, which is no cost of either.
  const share = summary.comparison
    ? `${formatPercent(found.matched, found.rootWidth)} of the width`
    : new Figures(summary, current).costAndShare(found.matched);
  return { ...found, share };
}

function describe({ boxes, more, share }: Found, index: number): string {
  if (!boxes.length) return "No matches";
  const all = `${boxes.length}${more ? "+" : ""}`;
  return `${index >= 0 ? `${index + 1} of ${all}` : `${all} ${all === "1" ? "match" : "matches"}`} · ${share}`;
}

function OpenFinder({ onMatch, find = findInTree, inputs = [basis.value] }: FinderProps) {
  const { value } = useQuery(
    async (abort) =>
      search.value.text ? { matches: await find(abort), index: signal(-1) } : undefined,
    [...inputs, search.value],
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

export function Finder(props: FinderProps) {
  if (searchOpen.value) return <OpenFinder {...props} />;
  return <ToolButton icon="search" label="Search" keys="Ctrl+F" onClick={openSearch} />;
}
