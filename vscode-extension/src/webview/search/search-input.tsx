// The search field, which all panels share. The text is debounced, and a regex is checked by the
// daemon before it is applied, so an invalid one leaves the last valid search in place.
import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Search } from "../../protocol";
import { isCancelled, toFailure } from "../../shared/failure";
import { consume, focusPanel, ToolButton } from "../components/controls";
import { Latest, pause, query } from "../requests/host";
import { search, view } from "../state/state";

/** What the user has typed. It is copied to `search` once it is known to be valid. */
const draft = signal(search.peek());
const problem = signal<string | undefined>();
export const searchOpen = signal(Boolean(search.peek().text));
const wantsFocus = signal(false);
const latestEdit = new Latest();

function editDraft(change: Search): void {
  const next = (draft.value = { ...draft.value, ...change });
  const signal = latestEdit.next();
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

/** Closes and clears the search. Returns false if it was not open. */
export function closeSearch(): boolean {
  if (!searchOpen.value) return false;
  searchOpen.value = false;
  editDraft({ text: "" });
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
        onInput={(event) => editDraft({ text: event.currentTarget.value })}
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
        onClick={() => editDraft({ matchCase: !matchCase })}
      />
      <ToolButton
        icon="regex"
        label="Use a regular expression"
        pressed={regex}
        onClick={() => editDraft({ regex: !regex })}
      />
      {problem.value && (
        <div class="input-problem" role="alert">
          {problem.value}
        </div>
      )}
    </div>
  );
}
