import { signal } from "@preact/signals";
import type { Row, Top, TopParams } from "../../protocol";
import { query } from "../requests/host";

export const PAGE_SIZE = 200;
const MAX_CACHED_PAGES = 50;
const MAX_ROWS_PER_REQUEST = 10_000;

/**
 * The rows of the functions table for one view, search and order. They are fetched a page at a time
 * as they scroll into the viewport, and the oldest pages are dropped. `top` is the reply for the
 * first page.
 */
export class Pages {
  private readonly pages = signal<ReadonlyMap<number, Row[]>>(new Map());
  private wanted: number[] = [];
  private fetching = false;

  constructor(
    readonly top: Top,
    private readonly params: Omit<TopParams, "profile">,
    private readonly signal: AbortSignal,
  ) {
    this.pages.value = new Map([[0, top.rows]]);
  }

  /** Returns undefined for a row whose page has not been fetched. */
  readonly rowAt = (index: number): Row | undefined =>
    this.pages.value.get(Math.floor(index / PAGE_SIZE))?.[index % PAGE_SIZE];

  /**
   * Fetches the pages for the visible rows and their surroundings. It makes one request at a time
   * and always serves the latest call, so dragging the scroll bar skips the pages that it passes.
   */
  async show(first: number, end: number): Promise<void> {
    const near = [first, end - 1, end + PAGE_SIZE / 4, first - PAGE_SIZE / 4];
    this.wanted = near
      .filter((i) => i >= 0 && i < this.top.rowCount)
      .map((i) => Math.floor(i / PAGE_SIZE));
    if (this.fetching) return;
    this.fetching = true;
    try {
      for (let page; (page = this.wanted.find((p) => !this.pages.peek().has(p))) !== undefined;) {
        const rows = await this.fetch(page * PAGE_SIZE, PAGE_SIZE);
        this.pages.value = new Map([...this.pages.peek()].slice(-MAX_CACHED_PAGES)).set(page, rows);
      }
    } finally {
      this.fetching = false;
    }
  }

  /** Fetches the rows from `first` up to `end`, for copying. They are not cached. */
  async range(first: number, end: number): Promise<Row[]> {
    const parts = [];
    for (let offset = first; offset < end; offset += MAX_ROWS_PER_REQUEST) {
      parts.push(await this.fetch(offset, Math.min(end - offset, MAX_ROWS_PER_REQUEST)));
    }
    return parts.flat();
  }

  private async fetch(offset: number, limit: number): Promise<Row[]> {
    return (await query("view/top", { ...this.params, offset, limit }, this.signal)).rows;
  }
}
