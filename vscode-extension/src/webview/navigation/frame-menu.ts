// The context menu of a box, a table row or a call graph node.
import type { Place, View } from "../../protocol";
import { baseName, formatLocation } from "../../shared/format";
import { either, exactly } from "../../shared/patterns";
import type { Point } from "../components/events";
import { type MenuEntry, openMenu } from "../components/menu";
import { narrowedTo } from "../../shared/view-fields";
import { placeName } from "../format/names";
import { call, query } from "../requests/host";
import type { Target } from "../state/selection";
import { changeView, opened, panel, showError, view } from "../state/state";
import { copy } from "./copy";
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

/** Opens the menu at a point of the window. `first` are the calling panel's own entries. */
export function openFrameMenu(place: Place, target: Target, at: Point, first: MenuEntry[] = []) {
  const current = view.peek();
  // A frame without a symbol is named `[binary]`, but filters match it by the binary's path.
  const binary = opened.peek()?.mappings.find(({ file }) => `[${baseName(file)}]` === place.name);
  const pattern = exactly(binary?.file ?? place.name);
  // Groups are formed after the filters have run, so no filter can match a `[group]` frame.
  const disabled =
    Boolean(current.groups ?? current.groupBy) && !binary && /^\[.*\]$/.test(place.name);
  const filter = (label: string, change: View) => ({
    label,
    disabled,
    run: () => changeView(change),
  });
  const isPath = target.selection.at !== undefined || target.selection.path !== undefined;

  openMenu(at, [
    { label: "Go to source", run: () => jump(target, { takeFocus: true }) },
    ...(hasMachineCode() ? [{ label: "Show disassembly", run: () => disassemble(place) }] : []),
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
    filter("Keep only stacks through this", narrowedTo(current, pattern)),
    filter("Drop stacks through this", { ignore: either(current.ignore, pattern) }),
    filter("Start stacks here, drop the others", { showFrom: pattern }),
    { heading: "Hide frames, keeping their cost" },
    filter("Hide this frame, charge its caller", { hide: either(current.hide, pattern) }),
    filter("Hide what this calls, charge it here", { collapse: either(current.collapse, pattern) }),
    ...(place.file
      ? [filter("Hide this file's frames", { hide: either(current.hide, exactly(place.file)) })]
      : []),
    filter("Collapse all recursion", { collapseRecursion: "all" }),
    { heading: "" },
    { label: "Copy name", run: () => copy("the name", place.name) },
    {
      label: "Copy location",
      disabled: !place.file,
      run: () => copy("the location", locationOf(place, target)),
    },
    ...(isPath ? [{ label: "Copy stack", run: () => copy("the stack", stackOf(target)) }] : []),
  ]);
}
