// The toolbar buttons that the flame graph, the flame chart and the Callers panel share.
import type { PaletteName } from "../../shared/messages";
import { ToolButton } from "../components/controls";
import { dropDown } from "../components/menu";
import { PALETTES } from "../flame/palette";
import { currentStyle } from "../state/flame-style";
import type { History } from "../state/history";
import * as state from "../state/state";
import { summary } from "../state/summary";

export function HistoryButtons(props: {
  history: Pick<History<unknown>, "canGoBack" | "canGoForward">;
  step: (way: "back" | "forward") => void;
}) {
  return (
    <>
      <ToolButton
        icon="arrow-left"
        label="Back"
        keys="Alt+←"
        disabled={!props.history.canGoBack.value}
        onClick={() => props.step("back")}
      />
      <ToolButton
        icon="arrow-right"
        label="Forward"
        keys="Alt+→"
        disabled={!props.history.canGoForward.value}
        onClick={() => props.step("forward")}
      />
    </>
  );
}

/** Opens the menu of palettes. It is hidden where a comparison colours the boxes by change. */
export function PaletteButton() {
  const current = currentStyle().palette;
  const entries = Object.entries(PALETTES).map(([name, label]) => ({
    label,
    checked: name === current,
    run: () => (state.chosenPalette.value = name as PaletteName),
  }));
  if (state.panel.value !== "chart" && summary.value?.comparison) return null;
  return (
    <ToolButton icon="symbol-color" label="Colours" onClick={(event) => dropDown(event, entries)} />
  );
}
