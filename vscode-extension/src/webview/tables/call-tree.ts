import { signal } from "@preact/signals";
import type { BoxRow, View } from "../../protocol";
import { query } from "../requests/host";
import type { Target } from "../state/selection";

export interface TreeNode {
  row: BoxRow;
  parent?: TreeNode;
  expanded: boolean;
  /** The widest, as far as they were fetched. */
  children: TreeNode[];
  childCount?: number;
}

/** A row of the grid: a node, or the offer of `more` of its children. */
export interface TreeLine {
  node: TreeNode;
  more?: number;
}

const PAGE = 200;
/** Each level costs a request, and a stack can be a million deep. */
const MOST_LEVELS = 500;

/** The part of a view's call tree that has been opened. */
export class CallTree {
  /** What is not collapsed, in order, without the root. */
  readonly lines = signal<TreeLine[]>([]);
  private readonly root: TreeNode;

  constructor(
    root: BoxRow,
    readonly view: View,
    private readonly signal: AbortSignal,
  ) {
    this.root = { row: root, expanded: false, children: [] };
  }

  targetOf({ row }: TreeNode): Target {
    return { view: this.view, selection: { at: { depth: row.depth, offset: row.start } } };
  }

  /** Opens the root, and the call paths that were open in the tree of the view before. */
  async openLike(other?: CallTree): Promise<void> {
    let level = [{ node: this.root, twin: other?.root }];
    while (level.length) {
      await Promise.all(level.map(({ node }) => this.open(node)));
      level = level.flatMap(({ node, twin }) =>
        (twin?.children ?? []).flatMap((child) => {
          const same = child.expanded && node.children.find(({ row }) => row.key === child.row.key);
          return same ? [{ node: same, twin: child }] : [];
        }),
      );
    }
    this.update();
  }

  async setExpanded(node: TreeNode, expanded: boolean): Promise<void> {
    if (expanded) await this.open(node);
    else node.expanded = false;
    this.update();
  }

  async showMore(node: TreeNode): Promise<void> {
    await this.fetchPage(node);
    this.update();
  }

  collapseAll(): void {
    for (const { node } of this.lines.peek()) node.expanded = node === this.root;
    this.update();
  }

  /** Opens the way to a call path, and gives the last node of it that was found. */
  async reveal(path: number[], from = this.root): Promise<TreeNode> {
    let node = from;
    for (const key of path.slice(0, MOST_LEVELS)) {
      await this.open(node);
      const find = () => node.children.find(({ row }) => row.key === key);
      while (!find() && node.children.length < (node.childCount ?? 0)) await this.fetchPage(node);
      const child = find();
      if (!child) break;
      node = child;
    }
    this.update();
    return node;
  }

  async expandHotPath(from = this.root): Promise<TreeNode> {
    const { view, selection } = this.targetOf(from);
    const { rows } = await query("view/hotPath", { view, ...selection }, this.signal);
    return this.reveal(
      rows.map((row) => row.key),
      from,
    );
  }

  private async open(node: TreeNode): Promise<void> {
    if (!node.row.hasChildren) return;
    if (node.childCount === undefined) await this.fetchPage(node);
    node.expanded = true;
  }

  private async fetchPage(node: TreeNode): Promise<void> {
    const { view, selection } = this.targetOf(node);
    const offset = node.children.length;
    const page = await query(
      "view/children",
      { view, ...selection, offset, limit: PAGE },
      this.signal,
    );
    // Another request may have brought this page already.
    if (offset !== node.children.length) return;
    node.childCount = page.rowCount;
    node.children.push(
      ...page.rows.map((row) => ({ row, parent: node, expanded: false, children: [] })),
    );
  }

  private update(): void {
    const lines: TreeLine[] = [];
    const waiting: TreeLine[] = [{ node: this.root }];
    for (let line = waiting.pop(); line; line = waiting.pop()) {
      const { node } = line;
      if (node !== this.root || line.more) lines.push(line);
      if (line.more || !node.expanded) continue;
      const more = (node.childCount ?? 0) - node.children.length;
      if (more > 0) waiting.push({ node, more });
      for (const child of node.children.toReversed()) waiting.push({ node: child });
    }
    this.lines.value = lines;
  }
}
