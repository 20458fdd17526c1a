// Reads the figures of the panels as a user can, and checks that they agree.
import { expect } from "vitest";
import { Figures } from "../../../src/webview/format/figures";
import type { Walk } from "./walk";

const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);

async function show(walk: Walk, panel: string): Promise<void> {
  const tab = walk.tab.frame.getByRole("tab", { name: panel, exact: true });
  await walk.step(`Click “${panel}”`, () => tab.click());
}

/** Copies all rows of the table in sight, since a copy has the exact figures. */
async function copyTable(walk: Walk, scale: number) {
  const { tab } = walk;
  const grid = tab.frame.locator(".grid");
  if (!(await grid.locator(".name").count())) return [];
  await walk.step("Press Control+a", () => grid.press("Control+a"));
  await walk.step("Press Control+c", () => grid.press("Control+c"));
  const [header = [], ...rows] = tab.clipboard.split("\n").map((line) => line.split("\t"));
  const cost = (cells: string[], of: string) =>
    Math.round(Number(cells[header.findIndex((title) => title.startsWith(`${of} (`))]) * scale);
  return rows.map((cells) => ({
    name: cells[0] ?? "",
    self: cost(cells, "self"),
    total: cost(cells, "total"),
  }));
}

export async function checkTotals(walk: Walk): Promise<void> {
  const { frame, daemon, session } = walk.tab;
  const { view, opened } = session;
  const root = await walk.sums();
  // Means do not add up, and neither does a table that leaves out rows.
  if (!root.width || view.mean || view.dropNegative) return;
  const top = await daemon.request("view/top", { profile: opened?.profile ?? 0, view, limit: 1 });
  const figures = new Figures(top, view);
  // The root keeps the cost of a stack whose frames are all hidden.
  const inRows = root.total - root.self;

  await show(walk, "Functions");
  const search = frame.getByRole("searchbox");
  if (await search.inputValue()) await walk.step("Clear the search", () => search.fill(""));
  const rows = await copyTable(walk, top.scale);
  expect(sum(rows.map(({ self }) => self)), "the self costs in Functions").toBe(inRows);

  const [first] = rows;
  if (first) {
    await show(walk, "Callers");
    const details = await walk.tab.text(".details");
    expect(details, "the function in Callers").toContain(first.name);
    expect(details).toContain(`total ${figures.cost(first.total)} ${figures.share(first.total)}`);
  }

  await show(walk, "Call Graph");
  const perPath = frame.locator("[aria-label='One node for each call path'][aria-pressed=true]");
  const nodes = await frame
    .locator(".node")
    .evaluateAll((all) => all.map((node) => node.ariaLabel));
  const asNodes = rows.map(({ name, self, total }) =>
    [
      name,
      ...(self ? [`self ${figures.costAndShare(self)}`] : []),
      ...(self === total ? [] : [`total ${figures.costAndShare(total)}`]),
    ].join(", "),
  );
  if (!(await perPath.count())) {
    const unlisted = nodes.filter((node) => !asNodes.includes(node ?? ""));
    expect(unlisted, "the nodes of Call Graph that Functions lacks").toEqual([]);
  }

  await show(walk, "Call Tree");
  const tree = frame.getByRole("treegrid");
  for (let more = (await tree.count()) > 0; more;) {
    await walk.step("Press End", () => tree.press("End"));
    more = (await tree.locator(".focused[aria-level='1'] .link").count()) > 0;
    if (more) await walk.step("Press Enter", () => tree.press("Enter"));
  }
  const outermost = (await copyTable(walk, top.scale)).filter(({ name }) => !name.startsWith(" "));
  expect(sum(outermost.map(({ total }) => total)), "the outermost rows of Call Tree").toBe(inRows);

  await show(walk, "Flame Graph");
  await walk.step("Press Home", () => frame.getByRole("application").press("Home"));
  expect(await walk.tab.text(".details"), "the root of Flame Graph").toContain(
    `All stacks total ${figures.cost(root.total)} ${figures.share(root.total)}`,
  );
}
