import type { MenuEntry } from "../components/menu";
import type { FlameActions } from "../flame/gestures";
import type { Box } from "../flame/layout";
import { openFrameMenu } from "../navigation/frame-menu";
import { selectAndJump } from "../navigation/jump";
import { call, track } from "../requests/host";
import { select, type Target } from "../state/selection";
import * as state from "../state/state";
import type { LayoutLoader } from "../zoom/layout-loader";

/**
 * Returns the actions for selecting, opening and the context menu, which all of a tab's flame
 * graphs share. `targetOf` identifies a box to the daemon, and `entries` gives the graph's own menu
 * entries. The root can only be selected, and a merged box only shows a hint.
 */
export function boxActions(
  loader: LayoutLoader,
  targetOf: (box: Box) => Target | Promise<Target>,
  entries: (box: Box) => MenuEntry[],
) {
  const isRoot = (box: Box) =>
    !box.depth && loader.renderer.layouts.peek()?.overview.request.pivot === undefined;
  function withTarget(box: Box, use: (target: Target) => unknown): void {
    if (box.frame) Promise.resolve(targetOf(box)).then(use, state.showError);
    else state.note.value = { text: "These frames are too narrow to draw. Zoom in to see them." };
  }
  return {
    select: (box) => withTarget(box, select),
    open: (box) => withTarget(box, isRoot(box) ? select : selectAndJump),
    ifFocusIsBeside(then) {
      track(call("isFocusBeside", {})).then((isBeside) => {
        if (isBeside) then();
      }, state.showError);
    },
    menu(box, at) {
      const { frame } = box;
      if (frame && !isRoot(box))
        withTarget(box, (target) => openFrameMenu(frame, target, at, entries(box)));
    },
  } satisfies FlameActions;
}

export function zoomEntry(run: () => void): MenuEntry {
  return { label: "Zoom to this", keys: "Space", run };
}
