import type { Place, View } from "../../protocol";
import { baseName, formatLocation } from "../../shared/format";
import { either, exactly } from "../../shared/patterns";
import { type MenuEntry, openMenu } from "../components/menu";
import { narrowedTo } from "../filters/fields";
import type { Point } from "../flame/gestures";
import { placeName } from "../flame/label";
import { call, query } from "../requests/host";
import { jump, type Target } from "../state/selection";
import { changeView, note, opened, panel, report, view } from "../state/state";
import { showCallers, showInFlame } from "./navigation";

export function copy(what: string, text: string | Promise<string>): void {
  const run = async () => {
    await call("copy", { text: await text });
    note.value = { text: `Copied ${what}.` };
  };
  run().catch(report);
}

async function locationOf(place: Place, { view, selection }: Target): Promise<string> {
  const { line, recorded } = await query("source/locate", { view, ...selection });
  return formatLocation({ file: recorded ?? place.file, line: line || place.line });
}

/** The innermost frame first, as in a stack trace. */
async function stackOf({ view, selection }: Target): Promise<string> {
  const { path } = await query("view/box", { view, ...selection });
  const top =
    selection.pivot === undefined
      ? []
      : [await query("view/box", { view, pivot: selection.pivot })];
  const lines = [...top, ...path].map((row) => `${placeName(row)}\t${row.file}`.trimEnd());
  return (view.invert ? lines : lines.reverse()).join("\n");
}

/** Only callgrind and perf's text name a binary without saying where it was mapped. */
function hasMachineCode(): boolean {
  const { format = "", mappings = [] } = opened.peek() ?? {};
  return (
    ["callgrind", "perf script"].includes(format) ||
    mappings.some(({ limit, buildId }) => limit !== "0x0" || buildId)
  );
}

function disassemble({ key, name }: Place): void {
  call("disassemble", { key, name }).catch(report);
}

/** `first` are the panel's own entries. */
export function openFrameMenu(place: Place, target: Target, at: Point, first: MenuEntry[] = []) {
  const current = view.peek();
  // A frame with no symbol is named after its binary, and filters know that by its path.
  const binary = opened.peek()?.mappings.find(({ file }) => `[${baseName(file)}]` === place.name);
  const pattern = exactly(binary?.file ?? place.name);
  // Groups are made after the filters have run, so no filter can name one.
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
            run: () => void showInFlame(place, target).catch(report),
          },
        ]),
    { heading: "Samples go" },
    filter("Keep only stacks through this", narrowedTo(current, pattern)),
    filter("Drop stacks through this", { ignore: either(current.ignore, pattern) }),
    filter("Start stacks here, drop the others", { showFrom: pattern }),
    { heading: "Frames go, their cost stays" },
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
