// The help dialog, which explains how to read the graph and lists the gestures and keys.
import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ToolButton } from "../components/controls";
import { duration } from "../state/time";

export const helpOpen = signal(false);

/** Pairs of keys and their effect, by section. A comma separates alternative keys. */
const KEYS: Record<string, [string, string][]> = {
  Pointer: [
    ["Click", "Select a frame and show its source"],
    ["Double-click", "Zoom to a frame; on the background, reset"],
    ["Drag", "Zoom to a rectangle"],
    ["Ctrl+wheel, Pinch", "Zoom in and out"],
    ["Shift+drag, Shift+wheel", "Pan"],
    ["Right-click", "Filter by a frame, or copy it"],
  ],
  Keys: [
    ["←, →, ↑, ↓", "Move between frames"],
    ["Home", "Go to the root"],
    ["Enter", "Show the source"],
    ["Space", "Zoom to the selection"],
    ["+, -", "Zoom in and out"],
    ["Shift+←, Shift+→", "Pan"],
    ["Esc", "Reset the zoom, close the search, deselect"],
    ["Alt+←, Alt+→", "Back and forward"],
    ["Shift+F10", "Open the selection's menu"],
    ["C", "Show the selection's callers and callees"],
    ["H", "Expand the hot path, in the call tree"],
    ["I", "Invert"],
    ["F", "Edit the filters"],
    ["Ctrl+F", "Search"],
    ["F3, Shift+F3", "Next and previous match"],
    ["Ctrl+Z, Ctrl+Shift+Z", "Undo and redo a filter"],
    ["Ctrl+C", "Copy the selection"],
    ["1 … 9", "Switch panel"],
  ],
};

export function Help() {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), [helpOpen.value]);
  if (!helpOpen.value) return null;
  const close = () => dialog.current?.close();
  const modifier = navigator.userAgent.includes("Mac") ? "Cmd" : "Ctrl";
  return (
    <dialog
      class="help"
      aria-label="Help"
      ref={dialog}
      onClose={() => (helpOpen.value = false)}
      onKeyDown={(event) => event.stopPropagation()}
      onClick={(event) => {
        if (event.target === event.currentTarget) close();
      }}
    >
      <div class="help-body">
        <header class="bar">
          <h2 class="grow">How to read the graph</h2>
          <ToolButton icon="close" label="Close help" keys="Esc" onClick={close} />
        </header>
        <ul>
          <li>
            Each box is a function, reached by the calls between it and the root. Its <b>width</b>{" "}
            is its total cost, with all that it calls. The order is widest first, not time.
          </li>
          <li>
            The <b>darker part</b> at its left is its self cost: what it spends in its own code.
          </li>
          <li>
            An <b>inlined</b> function has no gap towards its caller. Faint boxes stand for frames
            too narrow to draw; zoom in to see them.
          </li>
          <li>
            <b>Inverted</b>, the first level is where the cost is spent, and deeper levels are the
            callers.
          </li>
          <li>
            In a <b>comparison</b>, a box is as wide as before and after together. The bright part
            is the change: red grew, blue shrank, and grey may be noise.
          </li>
          {duration.value !== undefined && (
            <li>
              In the <b>timeline</b>, drag to select a range, click to pick a thread, and zoom with
              the wheel as in the graph. The <b>flame chart</b> shows one thread's stacks in order
              of time.
            </li>
          )}
        </ul>
        <div class="help-keys">
          {Object.entries(KEYS).map(([title, rows]) => (
            <table>
              <caption>{title}</caption>
              {rows.map(([keys, effect]) => (
                <tr>
                  <td>
                    {keys.split(", ").map((key) => (
                      <kbd>{key.replace("Ctrl", modifier)}</kbd>
                    ))}
                  </td>
                  <td>{effect}</td>
                </tr>
              ))}
            </table>
          ))}
        </div>
      </div>
    </dialog>
  );
}
