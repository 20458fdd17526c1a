// What a random walk may do next. An action that the tab does not offer now does nothing.
import { copyFileSync, readFileSync, renameSync } from "node:fs";
import path from "node:path";
import type { Locator } from "playwright-core";
import { expect } from "vitest";
import type { BoxDetails, View } from "../../../src/protocol";
import { Figures } from "../../../src/webview/format/figures";
import { PROFILES } from "../profiles";
import type { Walk } from "./walk";

export const SAVED_VIEWS: Record<string, View> = {
  Lines: { granularity: "lines", invert: true },
  Grouped: { groupBy: "package", collapseRecursion: "all" },
  Elsewhere: { metric: "alloc_space", threads: ["gone#1"], tagRoot: ["phase", "thread"] },
  Ranges: { timeRange: { start: 1e9, end: 2e9 }, baseRange: { start: 0, end: 1e9 } },
};

/** The fields that most change what a row is, which the walk would rarely reach one by one. */
const CHANGES: View[] = [
  { granularity: "lines" },
  { granularity: "addresses" },
  { granularity: "files" },
  { groupBy: "module" },
  { groupBy: "package", keepEntry: true },
  { groups: ["^(runtime\\.|std::|__)->library"] },
  { tagRoot: ["thread", "tenant"] },
  { tagLeaf: ["tid", "phase"] },
  { hide: "alloc|libc" },
  { showFrom: "main|render" },
  { collapseRecursion: "all" },
  { noInlines: true },
  { onlyMyCode: true },
  { invert: true },
  { relativePercentages: true },
  { timeRange: { start: 5e8, end: 1e9 }, baseRange: { start: 0, end: 5e8 } },
];

/** The keys that are not Undo or Redo. */
const KEYS =
  `ArrowDown ArrowDown ArrowUp ArrowLeft ArrowRight End Home PageDown Shift+ArrowDown Enter
  Space Escape Escape Shift+F10 Alt+ArrowLeft Control+f Control+c F3 + - c f h i ?`.split(/\s+/);

/** Each of these is right for some fields and profiles, and a mistake for the others. */
const TEXTS = ["main", "runtime|std::", "s", "nowhere", "(", "", "2", "0.2-1.2s", "worker"];
const LABEL_TEXTS = ["phase", "thread", "tenant=acme", "thread=worker", ""];

const GRAPHS: Record<string, string[] | undefined> = {
  flame: ["Flame graph"],
  chart: ["Flame chart"],
  callers: ["Callers", "Callees"],
};

/** Picks one of the elements, and returns it with the words that a user knows it by. */
async function pickElement(walk: Walk, selector: string): Promise<[Locator, string] | undefined> {
  const all = walk.tab.frame.locator(selector).filter({ visible: true });
  const names = await all.evaluateAll((elements) =>
    elements.map(
      (element) =>
        element.ariaLabel ?? ((element as HTMLInputElement).labels?.[0] ?? element).textContent,
    ),
  );
  const [index, name] = walk.pick([...names.entries()]) ?? [];
  return index === undefined ? undefined : [all.nth(index), `“${name}”`];
}

/** Picks a box, a table row or a node that is in sight, and returns how to click it. */
async function pickRow(walk: Walk) {
  const { tab } = walk;
  type Button = "left" | "right";
  const graph = walk.pick(GRAPHS[(await walk.stored()).panel] ?? []);
  if (!graph) {
    const [row, name] = (await pickElement(walk, ".grid-body .name-own, .node")) ?? [];
    return row && { name, click: (button: Button) => row.click({ button }) };
  }
  if (!(await tab.canvas(graph).count())) return undefined;
  const area = await tab.canvas(graph).boundingBox();
  const box = walk.pick(
    (await tab.boxes(graph)).filter(
      ({ name, depth, y, width, height }) =>
        name && depth && width > 8 && y >= 0 && y + height <= (area?.height ?? 0),
    ),
  );
  if (!box || !area) return undefined;
  const [x, y] = [area.x + box.x + box.width / 2, area.y + box.y + box.height / 2];
  return {
    name: `“${box.name}” at depth ${box.depth} of ${graph}`,
    click: (button: Button) => tab.page.mouse.click(x, y, { button }),
  };
}

function pressKey(walk: Walk, key: string): Promise<void> {
  return walk.step(`Press ${key}`, () => walk.tab.page.keyboard.press(key));
}

function chooseItem(walk: Walk, item: string): Promise<void> {
  const entry = walk.tab.frame.getByRole("menu").getByText(item, { exact: true });
  return walk.step(`Choose “${item}”`, () => entry.click());
}

/** Uses or closes the menu or the dialog that the last action may have opened. */
export async function finishPopup(walk: Walk): Promise<void> {
  const [item, name] = (await pickElement(walk, ".menu button:enabled")) ?? [];
  if (item && walk.random() < 0.9) await walk.step(`Choose ${name}`, () => item.click());
  if (await walk.tab.frame.locator(".menu, dialog").count()) await pressKey(walk, "Escape");
}

/** Uses any control within `area`, by pointer or by keyboard. */
const useControl = (area: string) => async (walk: Walk) => {
  // Undo and Redo have their own action, and exports their own tests.
  const others = ":not([aria-label=Undo], [aria-label=Redo], [aria-label=Export])";
  const selector = `${area} :is(button, select, [type=checkbox]):enabled${others}`;
  const [control, name] = (await pickElement(walk, selector)) ?? [];
  if (!control) return;
  const option = walk.pick(await control.locator("option").allTextContents());
  if (option !== undefined) {
    await control.focus();
    await walk.step(`Select “${option}” in ${name}`, () => control.selectOption({ label: option }));
  } else if (walk.random() < 0.5) {
    await walk.step(`Click ${name}`, () => control.click());
  } else {
    await walk.step(`Press Space on ${name}`, () => control.press("Space"));
  }
};

async function switchPanel(walk: Walk): Promise<void> {
  const [tab, name] = (await pickElement(walk, "[role=tab]")) ?? [];
  if (!tab) return;
  if (walk.random() < 0.5) await walk.step(`Click ${name}`, () => tab.click());
  else await pressKey(walk, /\d/.exec((await tab.getAttribute("title")) ?? "")?.[0] ?? "");
}

async function pressAnyKey(walk: Walk): Promise<void> {
  const key = walk.pick(KEYS) ?? "";
  const isOnUndo = /^(Undo|Redo)$/.test(await walk.tab.focused());
  if (!isOnUndo || !["Enter", "Space"].includes(key)) await pressKey(walk, key);
}

async function typeInField(walk: Walk): Promise<void> {
  const { tab } = walk;
  if (!(await tab.frame.locator(".filter-editor").count())) {
    await walk.step("Click “Filters”", () => tab.button("Filters").click());
  }
  const [field, name = ""] =
    (await pickElement(walk, ".input-box :is(input, textarea):enabled")) ?? [];
  const text = walk.pick(/label/.test(name) ? LABEL_TEXTS : TEXTS) ?? "";
  if (field) await walk.step(`Type “${text}” in ${name}`, () => field.fill(text));
}

async function clickRow(walk: Walk): Promise<void> {
  const row = await pickRow(walk);
  const button = walk.random() < 0.5 ? "left" : "right";
  if (row) await walk.step(`Click the ${button} button on ${row.name}`, () => row.click(button));
}

async function dragTime(walk: Walk): Promise<void> {
  if (!(await walk.tab.frame.locator(".timeline").count())) return;
  const [from, to] = [0.02 + walk.random() * 0.4, 0.5 + walk.random() * 0.45];
  const words = `Drag over the timeline from ${from.toFixed(2)} to ${to.toFixed(2)} of its width`;
  await walk.step(words, () => walk.tab.dragTime(from, to));
}

async function useMoreMenu(walk: Walk): Promise<void> {
  await walk.step("Click “More actions”", () => walk.tab.button("More actions").click());
  await chooseItem(walk, walk.pick([...Object.keys(SAVED_VIEWS), "Load again"]) ?? "");
}

async function changeView(walk: Walk): Promise<void> {
  const change = walk.pick(CHANGES) ?? {};
  await walk.step(`Set ${JSON.stringify(change)}`, () =>
    walk.tab.post({ type: "updateView", change }),
  );
}

/** Writes another kind of profile over the tab's file, so that the view may no longer fit. */
async function replaceFile(walk: Walk): Promise<void> {
  const { session } = walk.tab;
  const { opened, inputs } = session;
  const [[file = ""], other = ""] = [
    inputs.sources,
    walk.pick(Object.values(PROFILES))?.sources[0],
  ];
  if (inputs.base || readFileSync(file).equals(readFileSync(other))) return;
  await walk.step(`Copy ${path.basename(other)} over the file`, async () => {
    copyFileSync(other, `${file}.new`);
    renameSync(`${file}.new`, file);
    await expect.poll(() => session.opened).not.toBe(opened);
  });
}

async function resize(walk: Walk): Promise<void> {
  const width = walk.pick([480, 800, 1100]) ?? 0;
  await walk.step(`Resize to ${width} px`, () =>
    walk.tab.page.setViewportSize({ width, height: 700 }),
  );
}

async function reloadPage(walk: Walk): Promise<void> {
  await walk.step("Reload the page", () => walk.tab.page.reload());
  walk.forgetHistory();
}

export async function undo(walk: Walk, steps: 1 | -1 = 1): Promise<void> {
  const { frame, page } = walk.tab;
  const [name, key] = steps > 0 ? ["Undo", "Control+z"] : ["Redo", "Control+Shift+z"];
  const button = frame.locator(`[aria-label=${name}]:enabled`);
  if (walk.random() < 0.5 && (await button.count())) {
    await walk.step(`Click “${name}”`, () => button.click(), steps);
    return;
  }
  // A text that has not been applied has its own undo.
  if (await frame.locator(".input-box :focus:not([data-applied])").count()) {
    await frame.getByRole("tab", { selected: true }).focus();
  }
  await walk.step(`Press ${key}`, () => page.keyboard.press(key), steps);
}

/** Keeps or drops the stacks through a row, which must act on just the samples that it counts. */
async function filterByRow(walk: Walk): Promise<void> {
  const row = await pickRow(walk);
  // Folding comes after row filters, so they also find frames that the row does not count.
  if (!row || walk.tab.session.view.foldPercent) return;
  await walk.step(`Click the right button on ${row.name}`, () => row.click("right"));
  const { path: keys = [], pivot } = (await walk.stored()).selection ?? {};
  // The flame chart also shows what the view's time range and threads leave out.
  if (!(await walk.tab.frame.locator(".details-name").count())) return;

  const sums = ({ total, width }: BoxDetails) => [total, width];
  const [whole, own] = [await walk.sums(), await walk.sums(keys.at(-1) ?? pivot)];
  const keeps = walk.random() < 0.4;
  await chooseItem(walk, keeps ? "Keep only stacks through this" : "Drop stacks through this");
  expect(sums(await walk.sums()), `what the filter on ${own.name} leaves`).toEqual(
    keeps ? sums(own) : [whole.total - own.total, whole.width - own.width],
  );
}

/** Keeps one value of a label, which must leave just the cost that was listed beside it. */
async function filterByLabel(walk: Walk): Promise<void> {
  const { daemon, session } = walk.tab;
  const [value, name] = (await pickElement(walk, ".label-value:has(.cost)")) ?? [];
  // A second value adds to the first, and means do not add up.
  if (!value || session.view.keepLabels || session.view.mean) return;
  const listed = await value.locator(".cost > :first-child").textContent();
  const keep = value.getByRole("button", { name: /^Keep only/ });
  await walk.step(`Keep only ${name}`, () => keep.click());
  const { view, opened } = session;
  const top = await daemon.request("view/top", { profile: opened?.profile ?? 0, view, limit: 1 });
  expect(new Figures(top, view).cost((await walk.sums()).total), "what is left").toBe(listed);
}

const WEIGHTS: [(walk: Walk) => Promise<void>, number][] = [
  [switchPanel, 5],
  [pressAnyKey, 6],
  [useControl(".panel"), 5],
  [useControl(".filter-editor"), 2],
  [useControl(":is(.header, .compare-bar, .filter-bar, .caution-bar, .timeline, .details)"), 3],
  [clickRow, 4],
  [filterByRow, 7],
  [filterByLabel, 6],
  [typeInField, 2],
  [dragTime, 2],
  [useMoreMenu, 1],
  [changeView, 5],
  [replaceFile, 1],
  [resize, 1],
  [reloadPage, 1],
  [undo, 3],
  [(walk) => undo(walk, -1), 1],
];

export const ACTIONS = WEIGHTS.flatMap(([action, weight]) =>
  Array.from({ length: weight }, () => action),
);
