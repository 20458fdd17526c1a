// The Export menu. The webview makes the images and the HTML page, and the daemon writes the rest.
import type { ExportFormat, View } from "../../protocol";
import { wholeText } from "../app/whole";
import type { MenuEntry } from "../components/menu";
import { chipsOf } from "../../shared/view-fields";
import { callees, callers } from "../flame-panels/callers-panel";
import { formatRange, toRange } from "../../shared/moments";
import { pivot } from "../navigation/navigation";
import { call } from "../requests/host";
import { withInvert } from "../state/selection";
import { note, panel, showError, title, view } from "../state/state";
import { summary } from "../state/summary";
import { chart, chartThread } from "../time/chart-panel";
import { flame } from "../zoom/zoom";
import { standalonePage } from "./html";
import {
  axisPart,
  compose,
  drawingPart,
  flamePart,
  headingPart,
  legendPart,
  type Part,
  toPng,
} from "./picture";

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
function caption(subject: string | false | undefined): string {
  return [
    title.peek(),
    summary.peek() && `${summary.peek()?.metric} ${wholeText.peek()}`,
    subject,
    ...chipsOf(view.peek()).map(({ label, value }) => `${label} ${value}`.trim()),
  ]
    .filter(Boolean)
    .join(" · ");
}

const flameCaption = () => caption(view.peek().invert && "inverted");

/** Returns the current panel as an SVG document. */
async function picture(): Promise<Part> {
  const drawing = document.querySelector<SVGSVGElement>(".call-graph svg");
  if (drawing) return compose(caption("call graph"), [drawingPart(drawing)]);
  if (panel.peek() === "callers") {
    // Both graphs start at the pivot, so the upper one leaves it out.
    const [above, below] = await Promise.all([
      flamePart(callers.loader, 1),
      flamePart(callees.loader),
    ]);
    return compose(caption(`callers and callees of ${pivot.peek()?.name}`), [
      headingPart("Callers"),
      above,
      below,
      headingPart("Callees"),
      legendPart(callees.loader.renderer),
    ]);
  }
  if (panel.peek() === "chart") {
    const [graph, thread] = await Promise.all([flamePart(chart), chartThread()]);
    const span = chart.renderer.span.peek();
    const subject = `${thread} in order of time, ${formatRange(toRange(span))}`.trim();
    return compose(caption(subject), [
      axisPart(span, graph.width),
      graph,
      legendPart(chart.renderer),
    ]);
  }
  return compose(flameCaption(), [await flamePart(flame), legendPart(flame.renderer)]);
}

/**
 * Returns the view that the daemon is to write. A program that reads a data file cannot tell that
 * its stacks were reversed, so only the picture follows Invert and Bottom-up.
 */
function viewFor(format: ExportFormat): View {
  return format === "svg" ? view.peek() : withInvert(view.peek(), false);
}

function entry(label: string, extension: string, save: () => Promise<string | undefined>) {
  const run = async () => {
    note.value = undefined;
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
  const disabled = !document.querySelector(".panel canvas, .call-graph svg");
  return [
    {
      ...webviewEntry("Picture of this panel", "png", async () => toPng(await picture())),
      disabled,
    },
    {
      ...webviewEntry("Drawing of this panel", "svg", async () => (await picture()).markup),
      disabled,
    },
    webviewEntry("Flame graph that zooms and searches", "html", () =>
      standalonePage(flameCaption()),
    ),
    { heading: "The samples that the filters keep" },
    ...(Object.keys(FORMATS) as ExportFormat[]).map((format) => {
      const [label, extension] = FORMATS[format];
      return entry(label, extension, () =>
        call("export", { format, extension, view: viewFor(format) }),
      );
    }),
  ];
}
