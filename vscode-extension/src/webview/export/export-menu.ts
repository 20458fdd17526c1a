// The Export menu. The webview makes the images and the HTML page, and the daemon writes the rest.
import type { ExportFormat } from "../../protocol";
import type { MenuEntry } from "../components/menu";
import { chipsOf } from "../../shared/view-fields";
import { callees, callers } from "../flame-panels/callers-panel";
import { formatRange, toRange } from "../../shared/moments";
import { call } from "../requests/host";
import { note, panel, showError, title, view } from "../state/state";
import { figures } from "../state/summary";
import { chart } from "../time/chart-panel";
import { flame } from "../zoom/zoom";
import { standalonePage } from "./html";
import { compose, drawingPart, flamePart, legendPart, type Part, toPng } from "./picture";

const FORMATS: Record<ExportFormat, [label: string, extension: string]> = {
  pprof: ["pprof", "pb.gz"],
  topproto: ["pprof, one sample for each function", "top.pb.gz"],
  folded: ["Folded stacks", "folded"],
  speedscope: ["speedscope", "speedscope.json"],
  callgrind: ["callgrind", "callgrind"],
  dot: ["Call graph, for Graphviz", "dot"],
  svg: ["Whole flame graph, with tooltips", "svg"],
  weblist: ["Annotated source", "source.html"],
};

/** Names the profile, the metric and the filters, because an export is read without its tab. */
function caption(): string {
  const printer = figures.peek();
  return [
    title.peek(),
    printer && `${printer.summary.metric} ${printer.amount(printer.summary.total)}`,
    view.peek().invert && "inverted",
    ...chipsOf(view.peek()).map(({ label, value }) => `${label} ${value}`.trim()),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** Returns the current panel as an SVG document. */
async function picture(): Promise<Part> {
  const drawing = document.querySelector<SVGSVGElement>(".call-graph svg");
  if (drawing) return compose(caption(), [drawingPart(drawing)]);
  const name = panel.peek();
  const loaders =
    name === "callers" ? [callers.loader, callees.loader] : [name === "chart" ? chart : flame];
  const renderers = loaders.map((loader) => loader.renderer);
  const time =
    name === "chart"
      ? ` · in order of time, ${formatRange(toRange(chart.renderer.span.peek()))}`
      : "";
  const graphs = await Promise.all(renderers.map(flamePart));
  return compose(caption() + time, [...graphs, ...renderers.slice(-1).map(legendPart)]);
}

function entry(label: string, extension: string, save: () => Promise<string | undefined>) {
  const run = async () => {
    const name = await save();
    if (name) note.value = { text: `Saved ${name}.` };
  };
  return { label, keys: `.${extension}`, run: () => void run().catch(showError) };
}

/**
 * Returns the menu entry for a file whose content `make` produces: base64 for a PNG, and otherwise
 * text.
 */
function webviewEntry(label: string, extension: string, make: () => Promise<string>) {
  const encoding = extension === "png" ? "base64" : "utf8";
  return entry(label, extension, async () =>
    call("saveFile", { extension, encoding, content: await make() }),
  );
}

export function exportEntries(): MenuEntry[] {
  const disabled = !["flame", "chart", "callers", "graph"].includes(panel.peek());
  return [
    {
      ...webviewEntry("Picture of this panel", "png", async () => toPng(await picture())),
      disabled,
    },
    {
      ...webviewEntry("Drawing of this panel", "svg", async () => (await picture()).markup),
      disabled,
    },
    webviewEntry("Flame graph that zooms and searches", "html", () => standalonePage(caption())),
    { heading: "The samples that the filters keep" },
    ...Object.entries(FORMATS).map(([format, [label, extension]]) =>
      entry(label, extension, () =>
        call("export", { format: format as ExportFormat, extension, view: view.peek() }),
      ),
    ),
  ];
}
