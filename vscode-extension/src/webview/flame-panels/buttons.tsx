// The toolbar buttons that the flame graph, the flame chart and the Callers panel share.
import type { PaletteName } from "../../shared/messages";
import { ToolButton } from "../components/controls";
import { dropDown } from "../components/menu";
import { PALETTES } from "../flame/palette";
import type { FlameRenderer } from "../flame/renderer";
import type { History } from "../state/history";
import * as state from "../state/state";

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
export function PaletteButton({ renderer }: { renderer: FlameRenderer }) {
  const current = renderer.style().palette;
  const overview = renderer.layouts.value?.overview;
  const entries = Object.entries(PALETTES).map(([name, label]) => ({
    label,
    disabled: name === "heat" && overview?.request.chart !== undefined,
    checked: name === current,
    run: () => (state.chosenPalette.value = name as PaletteName),
  }));
  if (overview?.flame.comparison) return null;
  return (
    <ToolButton icon="symbol-color" label="Colours" onClick={(event) => dropDown(event, entries)} />
  );
}
