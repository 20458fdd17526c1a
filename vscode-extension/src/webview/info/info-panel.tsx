// The Info panel: a profile's warnings, metadata, metrics and binaries.
import type { ComponentChildren } from "preact";
import type { LineQuality, MetricInfo, Opened, Recording } from "../../protocol";
import { formatValue } from "../../shared/format";
import { isUrl } from "../../shared/inputs";
import { formatPoint } from "../../shared/moments";
import { Icon } from "../components/controls";
import { call } from "../requests/host";
import {
  BASE_LABEL,
  changeView,
  inputs,
  labelKeys,
  opened,
  showError,
  shownMetric,
  view,
} from "../state/state";
import { viewWarnings } from "../state/summary";
import { cautionsOf } from "./caution-bar";

const MAX_LISTED = 500;

/** The formats in which a profile can ask to have frames dropped. */
const DROPPING_FORMATS = ["pprof", "pprof text", "gperftools CPU", "mixed"];

const LINES: Record<LineQuality, string> = {
  exact: "Exact",
  selfOnly: "Self costs only",
  functionStart: "Only where functions start",
};

function Section({ title, children }: { title: string; children: ComponentChildren[] }) {
  if (!children.some(Boolean)) return null;
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <div class="facts">{children.slice(0, MAX_LISTED)}</div>
      {children.length > MAX_LISTED && (
        <p class="muted">{children.length - MAX_LISTED} more are not listed.</p>
      )}
    </section>
  );
}

function Fact({ name, children }: { name: ComponentChildren; children: ComponentChildren }) {
  return (
    <>
      <div class="muted">{name}</div>
      <div>{children}</div>
    </>
  );
}

/** Returns pairs of a title and a value. The panel leaves out those whose value is empty or 0. */
function factsOf(profile: Opened): [string, ComponentChildren][] {
  const { time, period, periodType, docUrl } = profile;
  const duration = profile.durationNanos || profile.timelineNanos;
  const files = profile.snapshots.length ? 1 : profile.sources.length + profile.base.length;
  const [earliest, together] =
    files > 1 ? [", the earliest file", `, in the ${files} files together`] : ["", ""];
  return [
    ["File", profile.sources.join("\n")],
    ["Baseline", profile.base.join("\n")],
    ["Format", profile.format],
    ["Written by", profile.writer],
    ["Lines", profile.hasLines ? profile.lineCaveat || LINES[profile.lineQuality] : "None"],
    ["Recorded", time && new Date(time).toLocaleString() + earliest],
    ["Duration", duration && formatValue(duration, { unit: "ns", scale: 1 }) + together],
    [
      "Sampled every",
      period && `${formatValue(period, periodType)} of ${periodType.name || "its events"}`,
    ],
    ["Records", profile.sampleCount.toLocaleString("en-US") + together],
    ["Labels", labelKeys.value.join(", ")],
    ["Documentation", isUrl(docUrl) ? <a href={docUrl}>{docUrl}</a> : docUrl],
  ];
}

function endingOf({ command, status, signal, interrupted }: Recording): string {
  if (interrupted) return "Stopped with Ctrl+C";
  if (!command.length) return "";
  return signal ? `Ended by ${signal}` : `Exited with status ${status}`;
}

function runFactsOf(run: Recording): [string, ComponentChildren][] {
  return [
    ["Command", run.command.length > 0 && <code>{run.command.join(" ")}</code>],
    ["Profiler", run.profiler],
    ["Ending", endingOf(run)],
    ["Last output", run.lastOutput && <code>{run.lastOutput}</code>],
  ];
}

function factRows(facts: [string, ComponentChildren][]): ComponentChildren[] {
  return facts.flatMap(([name, value]) => (value ? [<Fact name={name}>{value}</Fact>] : []));
}

function Metric({ metric, profile }: { metric: MetricInfo; profile: Opened }) {
  const isShown = metric === shownMetric.value;
  const side = profile.labelKeys.includes(BASE_LABEL) ? "in the baseline" : "in all differences";
  const name = isShown ? (
    <b>{metric.name}</b>
  ) : (
    <button
      class="link"
      title="Show this metric"
      onClick={() => changeView({ metric: metric.name })}
    >
      {metric.name}
    </button>
  );
  return (
    <Fact name={name}>
      {formatValue(metric.total, metric)} {profile.comparison && <span class="muted">{side}</span>}
      {metric.description && (
        <div class="muted">
          {metric.title}: {metric.description}
        </div>
      )}
    </Fact>
  );
}

export function InfoPanel() {
  const profile = opened.value;
  if (!profile) return null;
  const warnings = [...profile.warnings, ...viewWarnings.value];
  const { allFrames = false } = inputs.value;
  const { nativeFrames = false } = view.value;
  return (
    <div class="document selectable" tabIndex={-1} data-primary>
      <Section title="Warnings and notes">
        {[...new Set([...warnings, ...cautionsOf(profile)])].map((text) => (
          <p class="remark">
            <Icon name={warnings.includes(text) ? "warning" : "info"} /> {text}
          </p>
        ))}
      </Section>
      <Section title={profile.comparison ? "The later run" : "Run"}>
        {factRows(profile.recording ? runFactsOf(profile.recording) : [])}
      </Section>
      <Section title="Profile">{factRows(factsOf(profile))}</Section>
      <Section title="Metrics">
        {profile.metrics.map((metric) => (
          <Metric metric={metric} profile={profile} />
        ))}
      </Section>
      <Section title="Snapshots">
        {profile.snapshots.map(({ name, time }) => (
          <Fact name={formatPoint(time)}>{name}</Fact>
        ))}
      </Section>
      <Section title="Comments">
        {profile.comments.map((text) => (
          <p class="remark">{text}</p>
        ))}
      </Section>
      <Section title="Binaries">
        {profile.mappings.map(({ file, buildId, start, limit, hasFunctions }) => (
          <div class="binary">
            <div>{file || "(no name)"}</div>
            <div class="muted">
              {[
                limit !== "0x0" && `${start}–${limit}`,
                buildId && `build ${buildId}`,
                !hasFunctions && "no symbols",
              ]
                .filter(Boolean)
                .join(" · ")}
            </div>
          </div>
        ))}
      </Section>
      <Section title="Hidden frames">
        {DROPPING_FORMATS.includes(profile.format) && (
          <label class="remark">
            <input
              type="checkbox"
              checked={allFrames}
              onChange={() => void call("load", { allFrames: !allFrames }).catch(showError)}
            />
            Keep the frames that the profile asks to have dropped, such as an allocator's
          </label>
        )}
        {profile.hasNativeFrames && (
          <label class="remark">
            <input
              type="checkbox"
              checked={nativeFrames}
              onChange={() => changeView({ nativeFrames: !nativeFrames })}
            />
            Show the runtime's native frames
          </label>
        )}
      </Section>
    </div>
  );
}
