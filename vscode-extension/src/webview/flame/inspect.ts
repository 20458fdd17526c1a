/** A box as it is drawn, in CSS pixels from the canvas's top left corner. */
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

/** A canvas has no DOM elements for tests to inspect, so it offers a list of the boxes it shows. */
export interface InspectableCanvas extends HTMLCanvasElement {
  drawnBoxes?: () => DrawnBox[];
}
