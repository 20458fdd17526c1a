import { signal } from "@preact/signals";
import type { BoxRow, View } from "../../protocol";
import { query } from "../requests/host";
import type { Target } from "../state/selection";
import { persistent } from "../state/stored";

export interface TreeNode {
  /** A hash of the tree's direction and the node's call path. It is the same in every view. */
  id: number;
  row: BoxRow;
  parent?: TreeNode;
  expanded: boolean;
  /** The children that have been fetched so far, widest first. */
  children: TreeNode[];
  /** The number of all children. It is undefined until the first page has been fetched. */
  childCount?: number;
}

/** A row of the grid. If `more` is set, it is the link that fetches more of the node's children. */
export interface TreeItem {
  node: TreeNode;
  more?: number;
}

const PAGE_SIZE = 200;
/**
 * `reveal` stops at this depth, since each level costs a request and a stack can be a million deep.
 */
const MAX_LEVELS = 500;
const MAX_REMEMBERED = 2000;

/**
 * The ids of the nodes that the user left expanded, each with the number of children that it
 * listed. A node that a filter or a reload removes stays here, so it is expanded when it returns.
 */
const remembered = persistent<[id: number, listed: number][]>("expanded", []);

function childNode(parent: TreeNode, row: BoxRow): TreeNode {
  const id = (Math.imul(parent.id, 1_000_003) + (row.key >>> 0)) >>> 0;
  return { id, row, parent, expanded: false, children: [] };
}

/**
 * The part of a view's call tree that the user has expanded. Children are fetched a page at a time
 * when they are needed. Methods that fetch reject once the constructor's `signal` has aborted.
 */
export class CallTree {
  /** The rows to show, in preorder, without the root and the descendants of collapsed nodes. */
  readonly items = signal<TreeItem[]>([]);
  private readonly root: TreeNode;

  constructor(
    root: BoxRow,
    readonly view: View,
    private readonly signal: AbortSignal,
  ) {
    this.root = { id: view.invert ? 1 : 2, row: root, expanded: false, children: [] };
  }

  targetOf({ row }: TreeNode): Target {
    return { view: this.view, selection: { at: { depth: row.depth, offset: row.start } } };
  }

  /** Expands the root, and the call paths that the user left expanded in earlier trees. */
  async restore(): Promise<void> {
    const listed = new Map(remembered.peek());
    const reopen = async (node: TreeNode): Promise<void> => {
      await this.open(node);
      const wanted = Math.min(listed.get(node.id) ?? 0, node.childCount ?? 0);
      while (node.children.length < wanted) await this.fetchPage(node);
      await Promise.all(node.children.filter(({ id }) => listed.has(id)).map(reopen));
    };
    await reopen(this.root);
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
    for (const { node } of this.items.peek()) node.expanded = node === this.root;
    this.update();
  }

  /**
   * Expands the nodes along a call path below `from`, and returns the deepest node that was found.
   */
  async reveal(path: number[], from = this.root): Promise<TreeNode> {
    let node = from;
    for (const key of path.slice(0, MAX_LEVELS)) {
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

  /** Expands the hot path below `from`, as the daemon finds it, and returns its last node. */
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
      { view, ...selection, offset, limit: PAGE_SIZE },
      this.signal,
    );
    // A concurrent request has already added this page.
    if (offset !== node.children.length) return;
    node.childCount = page.rowCount;
    node.children.push(...page.rows.map((row) => childNode(node, row)));
  }

  private update(): void {
    const items: TreeItem[] = [];
    const waiting: TreeItem[] = [{ node: this.root }];
    for (let item = waiting.pop(); item; item = waiting.pop()) {
      const { node } = item;
      if (node !== this.root || item.more) items.push(item);
      if (item.more || !node.expanded) continue;
      const more = (node.childCount ?? 0) - node.children.length;
      if (more > 0) waiting.push({ node, more });
      for (const child of node.children.toReversed()) waiting.push({ node: child });
    }
    this.items.value = items;
    this.remember([this.root, ...items.map(({ node }) => node)]);
  }

  private remember(shown: TreeNode[]): void {
    const listed = new Map(remembered.peek());
    for (const { id, row, expanded, children } of shown) {
      if (row.hasChildren) listed.delete(id);
      if (expanded) listed.set(id, children.length);
    }
    remembered.value = [...listed].slice(-MAX_REMEMBERED);
  }
}
