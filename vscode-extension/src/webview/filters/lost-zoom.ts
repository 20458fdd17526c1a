// Says so in the details bar when a filter or a reload has removed the box that was zoomed to.
import { effect, untracked } from "@preact/signals";
import { placeName } from "../format/names";
import { note } from "../state/state";
import { shownBasis, zoomHistory } from "../zoom/zoom";

/** The zoom whose box the graph lacks. It gets one note, however many more filters follow. */
let lost: object | undefined;
let shownNote: object | undefined;

effect(() => {
  const basis = shownBasis.value;
  untracked(() => {
    const zoom = zoomHistory.current.value;
    const [{ path, invert }, position] = [zoom.anchor.value, zoom.position.value];
    if (!basis || position?.basis !== basis) return;
    const last = position.boxes.at(-1);
    const isLost = invert === !!basis.view.invert && path.at(-1) !== last?.key;
    if (isLost && lost !== zoom) {
      const shown = last ? `the zoom is on ${placeName(last)}` : "the whole graph is shown";
      note.value = shownNote = { text: `The zoomed box is not in this view, so ${shown}.` };
    }
    lost = isLost ? zoom : undefined;
  });
});

zoomHistory.current.subscribe(() => {
  if (note.peek() === shownNote) note.value = undefined;
});
