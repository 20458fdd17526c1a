// The context menu of a box, a table row or a call graph node.
import type { ExactRow, Place, RowAction } from "../../protocol";
import { formatLocation } from "../../shared/format";
import { labelKeyOf, withRowFilter } from "../../shared/row-filters";
import type { Point } from "../components/events";
import { type MenuEntry, openMenu } from "../components/menu";
import { placeName } from "../format/names";
import { call, query } from "../requests/host";
import type { Target } from "../state/selection";
import { changeView, opened, panel, showError, view } from "../state/state";
import { copy, copyAsMarkdown } from "./copy";
import { jump } from "./jump";
import { showCallers, showInFlame } from "./navigation";

async function locationOf(place: Place, { view, selection }: Target): Promise<string> {
  const { line, recorded } = await query("source/locate", { view, ...selection });
  return formatLocation({ file: recorded ?? place.file, line: line || place.line });
}

/** Returns the target's call stack as text, with the innermost frame first as in a stack trace. */
async function stackOf({ view, selection }: Target): Promise<string> {
  const { path } = await query("view/box", { view, ...selection });
  const top =
    selection.pivot === undefined
      ? []
      : [await query("view/box", { view, pivot: selection.pivot })];
  const lines = [...top, ...path].map((row) => `${placeName(row)}\t${row.file}`.trimEnd());
  return (view.invert ? lines : lines.reverse()).join("\n");
}

/**
 * Whether the profile may have code to disassemble. That takes a mapping with an address range or a
 * build id, except in callgrind and `perf script` files, which name binaries without either.
 */
function hasMachineCode(): boolean {
  const { format = "", mappings = [] } = opened.peek() ?? {};
  return (
    ["callgrind", "perf script"].includes(format) ||
    mappings.some(({ limit, buildId }) => limit !== "0x0" || buildId)
  );
}

function disassemble({ key, name }: Place): void {
  call("disassemble", { key, name }).catch(showError);
}

function addRowFilter(action: RowAction, row: ExactRow): void {
  changeView(withRowFilter(view.peek(), { action, row }));
}

/** Whether the row stands for a label's value, in a split view. Its `file` is the label's key. */
function isLabel({ file }: Place, { view }: Target): boolean {
  return labelKeyOf({ file }, view) !== undefined;
}

function codeEntries(place: Place, target: Target): MenuEntry[] {
  if (isLabel(place, target)) return [];
  return [
    { label: "Go to source", run: () => jump(target, { takeFocus: true }) },
    ...(hasMachineCode() ? [{ label: "Show disassembly", run: () => disassemble(place) }] : []),
  ];
}

/** The entry that hides the file of a function or a line. A file's own row needs none. */
function hideFileEntries(place: Place, target: Target): MenuEntry[] {
  const [{ file }, { granularity }] = [place, target.view];
  if (!file || granularity === "files" || isLabel(place, target)) return [];
  const row =
    granularity === "lines" || granularity === "addresses" ? { file } : { definedIn: file };
  return [{ label: "Hide this file's frames", run: () => addRowFilter("hide", row) }];
}

/** Opens the menu at a point of the window. `first` are the calling panel's own entries. */
export function openFrameMenu(place: Place, target: Target, at: Point, first: MenuEntry[] = []) {
  const filter = (label: string, action: RowAction) => ({
    label,
    run: () =>
      void query("view/row", { view: target.view, key: place.key }).then(
        ({ row = {} }) => addRowFilter(action, row),
        showError,
      ),
  });
  const isPath = target.selection.at !== undefined || target.selection.path !== undefined;

  openMenu(at, [
    ...codeEntries(place, target),
    ...first,
    { label: "Show callers and callees", run: () => showCallers(place) },
    ...(panel.peek() === "flame"
      ? []
      : [
          {
            label: "Show in the flame graph",
            run: () => void showInFlame(place, target).catch(showError),
          },
        ]),
    { heading: "Drop samples" },
    filter("Keep only stacks through this", "focus"),
    filter("Drop stacks through this", "ignore"),
    filter("Start stacks here, drop the others", "showFrom"),
    { heading: "Hide frames, keeping their cost" },
    filter("Hide this frame, charge its caller", "hide"),
    filter("Hide what this calls, charge it here", "collapse"),
    ...hideFileEntries(place, target),
    {
      label: "Collapse all recursion",
      disabled: view.peek().collapseRecursion === "all",
      run: () => changeView({ collapseRecursion: "all" }),
    },
    { heading: "" },
    { label: "Copy name", run: () => copy("the name", place.name) },
    {
      label: "Copy location",
      disabled: !place.file || isLabel(place, target),
      run: () => copy("the location", locationOf(place, target)),
    },
    ...(isPath ? [{ label: "Copy stack", run: () => copy("the stack", stackOf(target)) }] : []),
    { label: "Copy as Markdown", run: () => copyAsMarkdown(target) },
  ]);
}
