// The Leaks panel: the lines whose memory keeps growing, apart from those that grew once or churn.
import type { LeakLine, Leaks, Trend } from "../../protocol";
import { countOf, formatDuration, formatLocation, shortPath } from "../../shared/format";
import { Failed } from "../components/controls";
import { Figures } from "../format/figures";
import { call, query } from "../requests/host";
import { useQuery } from "../requests/use-query";
import { basis, note, opened, showError, sourcesVersion, view } from "../state/state";

const SECTIONS: { trend: Trend; title: string; meaning: string }[] = [
  { trend: "growing", title: "Keeps growing", meaning: "A leak looks like this." },
  {
    trend: "grewOnce",
    title: "Grew, but not steadily",
    meaning: "A cache that has filled, or a leak that grows in rare steps.",
  },
  { trend: "churns", title: "Comes and goes", meaning: "This memory is freed again." },
];

/** Draws one bar for each moment, from 0 up to the line's own largest amount. */
function Chart({ held, figures }: { held: number[]; figures: Figures }) {
  const most = Math.max(...held, 1);
  return (
    <svg
      class="leak-chart"
      viewBox={`0 0 ${held.length} 1`}
      preserveAspectRatio="none"
      aria-hidden="true"
    >
      <title>{held.map((amount) => figures.amount(amount)).join(", ")}</title>
      {held.map((amount, i) => {
        const height = Math.max(amount / most, 0.04);
        return <rect x={i + 0.08} y={1 - height} width={0.84} height={height} />;
      })}
    </svg>
  );
}

function show({ uri, line, file, function: name }: LeakLine): void {
  note.value = uri ? undefined : { text: `The source of ${file || name} was not found.` };
  if (uri) call("showLine", { uri, line }).catch(showError);
}

function Line({ line, figures }: { line: LeakLine; figures: Figures }) {
  const churns = line.trend === "churns";
  const held = churns ? line.most : (line.held.at(-1) ?? 0);
  const file = line.uri ? decodeURIComponent(line.uri) : line.file;
  const place = formatLocation({ file: shortPath(file), line: line.line });
  const what = line.wholeFunction ? `Somewhere in ${line.function}` : line.code;
  const doubt = "This line has changed since the recording, or its place is not known for sure";
  return (
    <li>
      <button class={`leak ${line.trend}`} onClick={() => show(line)}>
        <Chart held={line.held} figures={figures} />
        <span class="leak-figures">
          <b>
            {!churns
              ? `+${figures.amount(line.growth)}`
              : line.allocated > 0 && `${figures.amount(line.allocated)} allocated`}
          </b>{" "}
          <span class="muted">
            {churns ? `Up to ${figures.amount(held)} seen` : `${figures.amount(held)} held`}
          </span>
        </span>
        <span class="leak-place">
          <code class="ellipsis">{what || line.function}</code>{" "}
          <span class="muted ellipsis" title={line.uncertain ? doubt : line.file}>
            {line.uncertain && "≈ "}
            {[place, what && !line.wholeFunction && line.function].filter(Boolean).join(" · ")}
          </span>
        </span>
      </button>
    </li>
  );
}

function overview({ moments, held }: Leaks, figures: Figures): string {
  const { snapshots = [], durationNanos } = opened.value ?? {};
  const span = formatDuration((moments.at(-1) ?? 0) - (moments[0] ?? 0));
  // Snapshots that do not say when they were taken have no duration.
  const when = [
    snapshots.length > 0 && `in ${countOf(snapshots.length, "snapshot")}`,
    (snapshots.length === 0 || durationNanos) && `over ${span}`,
  ];
  const [first, last] = [held[0], held.at(-1)].map((amount = 0) => figures.amount(amount));
  return `Memory went from ${first} to ${last} ${when.filter(Boolean).join(" ")}. A line includes what the libraries that it calls allocate.`;
}

export function LeaksPanel() {
  const { value: leaks, failure } = useQuery(
    (signal) => query("view/leaks", { view: view.value }, signal),
    [basis.value, sourcesVersion.value],
  );
  if (failure) return <Failed message={failure.message} />;
  if (!leaks) return null;
  const figures = new Figures(leaks, view.value);
  return (
    <div class="document" tabIndex={-1} data-primary>
      <p class="leaks-overview">{overview(leaks, figures)}</p>
      {SECTIONS.map(({ trend, title, meaning }) => {
        const lines = leaks.lines.filter((line) => line.trend === trend);
        if (!lines.length && trend !== "growing") return null;
        return (
          <section class="label" aria-label={title}>
            <header class="bar">
              <h3>{title}</h3>
              <span class="muted ellipsis">{lines.length > 0 && meaning}</span>
            </header>
            {lines.length ? (
              <ul class="leaks">
                {lines.map((line) => (
                  <Line line={line} figures={figures} />
                ))}
              </ul>
            ) : (
              <p class="muted">No line does. A slow leak may need a longer time to show.</p>
            )}
          </section>
        );
      })}
      {leaks.more > 0 && <p class="muted">{countOf(leaks.more, "smaller line")} not listed.</p>}
    </div>
  );
}
