// The state of a random walk through a tab: its source of chance, and what it has done so far.
import { isDeepStrictEqual } from "node:util";
import { expect, vi } from "vitest";
import type { BoxDetails, Selection, View } from "../../../src/protocol";
import { isCancelled } from "../../../src/shared/failure";
import type { PanelName } from "../../../src/webview/state/state";
import type { Tab } from "../harness";

/** The part of the tab's stored state that a walk reads. */
interface Stored {
  view: View;
  panel: PanelName;
  selection?: Selection;
}

export class Walk {
  /** What was done, in words that let a person repeat it. */
  readonly steps: string[] = [];
  /** The view after each step that changed it. Undo and Redo must move along this list. */
  private views: View[] = [{}];
  private at = 0;
  private readonly received;
  private readonly posted;

  constructor(
    readonly tab: Tab,
    private state: number,
  ) {
    this.received = vi.spyOn(tab.session, "receive").mock;
    this.posted = vi.spyOn(tab, "post").mock;
  }

  /** Returns a number from 0 up to 1. The seed alone decides the sequence. */
  random(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    const mixed = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    return (Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) >>> 0) / 2 ** 32;
  }

  pick<T>(items: readonly T[]): T | undefined {
    return items[Math.floor(this.random() * items.length)];
  }

  /**
   * Does one thing that a user can do, and checks what must hold after anything. `undoes` is 1 for
   * Undo and -1 for Redo.
   */
  async step(words: string, act: () => unknown, undoes = 0): Promise<void> {
    this.steps.push(words);
    await act();
    await this.settled();

    const { view } = await this.stored();
    if (undoes) {
      this.at = Math.min(Math.max(this.at - undoes, 0), this.views.length - 1);
      expect(view, "the view one step away").toEqual(this.views[this.at]);
    } else if (!isDeepStrictEqual(view, this.views[this.at])) {
      this.views = [...this.views.slice(0, ++this.at), view];
    }

    const { lostFocus, notes, text } = await this.tab.frame.evaluate(() => {
      const focused = document.activeElement ?? document.body;
      const isLost = focused.matches("body, .panel, :disabled") || !focused.checkVisibility();
      const shown = [...document.querySelectorAll(".note, .notice")];
      return {
        lostFocus: isLost ? `${focused.tagName} ${focused.classList.value}` : undefined,
        notes: shown.map((note) => note.textContent).join("\n"),
        text: document.body.innerText,
      };
    });
    expect(lostFocus, "the focus, on something that answers no key").toBeUndefined();
    expect(this.tab.errors, "the page's errors").toEqual([]);
    const raw = this.refusals().filter((message) => notes.includes(message));
    expect(raw, "raw errors").toEqual([]);
    expect(text).not.toMatch(/\b(NaN|Infinity|undefined|cannot be shown)\b|\[object|pprof::base/);
  }

  /** The page has been loaded again, which ends its history of views. */
  forgetHistory(): void {
    this.views = this.views.slice(this.at, this.at + 1);
    this.at = 0;
  }

  get undoableSteps(): number {
    return this.at;
  }

  stored(): Promise<Stored> {
    return this.tab.frame.evaluate(
      () => JSON.parse(sessionStorage.getItem("state") ?? "") as Stored,
    );
  }

  /** Asks the daemon for the exact sums of the whole view, or of one row of it. */
  sums(pivot?: number): Promise<BoxDetails> {
    const { daemon, session } = this.tab;
    const view = { ...session.view, invert: false, mean: false };
    return daemon.request("view/box", { profile: session.opened?.profile ?? 0, view, pivot });
  }

  private replies() {
    return this.posted.calls.flatMap(([message]) => (message.type === "reply" ? [message] : []));
  }

  /** The messages of the calls that the host has refused. */
  private refusals(): string[] {
    return this.replies().flatMap(({ failure }) =>
      failure && !isCancelled(failure) ? [failure.message] : [],
    );
  }

  /** Waits for the host as well as the page, so that what comes next never depends on timing. */
  private async settled(): Promise<void> {
    const isQuiet = async () => {
      const before = this.posted.calls.length;
      await this.tab.settled();
      const calls = this.received.calls.filter(([{ type }]) => type === "call");
      return before === this.posted.calls.length && calls.length === this.replies().length;
    };
    await expect.poll(isQuiet, { interval: 1, message: "the host to answer" }).toBe(true);
  }
}
