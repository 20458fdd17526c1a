import type { ExportFormat } from "../../protocol";
import type { MenuEntry } from "../components/menu";
import { chipsOf } from "../filters/fields";
import { callees, callers } from "../flame-panels/callers-panel";
import { formatRange, toRange } from "../format/moments";
import { call } from "../requests/host";
import { note, panel, report, title, view } from "../state/state";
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

/** Says what the figures are of, since a picture travels without its tab. */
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

async function picture(): Promise<Part> {
  const drawing = document.querySelector<SVGSVGElement>(".call-graph svg");
  if (drawing) return compose(caption(), [drawingPart(drawing)]);
  const name = panel.peek();
  const loaders =
    name === "callers" ? [callers.loader, callees.loader] : [name === "chart" ? chart : flame];
  const views = loaders.map((loader) => loader.view);
  const time =
    name === "chart" ? ` · in order of time, ${formatRange(toRange(chart.view.span.peek()))}` : "";
  const graphs = await Promise.all(views.map(flamePart));
  return compose(caption() + time, [...graphs, ...views.slice(-1).map(legendPart)]);
}

function entry(label: string, extension: string, save: () => Promise<string | undefined>) {
  const run = async () => {
    const name = await save();
    if (name) note.value = { text: `Saved ${name}.` };
  };
  return { label, keys: `.${extension}`, run: () => void run().catch(report) };
}

function ownEntry(label: string, extension: string, make: () => Promise<string>) {
  const encoding = extension === "png" ? "base64" : "utf8";
  return entry(label, extension, async () =>
    call("saveFile", { extension, encoding, content: await make() }),
  );
}

export function exportEntries(): MenuEntry[] {
  const disabled = !["flame", "chart", "callers", "graph"].includes(panel.peek());
  return [
    { ...ownEntry("Picture of this panel", "png", async () => toPng(await picture())), disabled },
    { ...ownEntry("Drawing of this panel", "svg", async () => (await picture()).markup), disabled },
    ownEntry("Flame graph that zooms and searches", "html", () => standalonePage(caption())),
    { heading: "The samples that the filters keep" },
    ...Object.entries(FORMATS).map(([format, [label, extension]]) =>
      entry(label, extension, () =>
        call("export", { format: format as ExportFormat, extension, view: view.peek() }),
      ),
    ),
  ];
}
