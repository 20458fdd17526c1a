/** A box as it was last painted, in CSS pixels from the canvas's corner. */
export interface DrawnBox {
  name: string;
  label: string;
  depth: number;
  x: number;
  y: number;
  width: number;
  height: number;
  fill: string;
}

/** A canvas has no elements to look at, so it tells automation what it shows. */
export interface InspectableCanvas extends HTMLCanvasElement {
  drawnBoxes?: () => DrawnBox[];
}
