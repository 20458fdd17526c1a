// The bar that shows a profile's warnings and limitations, until the user dismisses them.
import { useLayoutEffect } from "preact/hooks";
import type { Opened } from "../../protocol";
import { baseName, countOf } from "../../shared/format";
import { Icon, ToolButton } from "../components/controls";
import { call } from "../requests/host";
import * as state from "../state/state";
import { persistent } from "../state/stored";
import { summary, viewWarnings } from "../state/summary";

/** Returns the load's warnings and the format's limitations, which affect how to read the costs. */
export function cautionsOf(opened: Opened): string[] {
  const byLineQuality = {
    exact: [],
    selfOnly: ["This format gives lines for self cost only, so call sites have no figures."],
    functionStart: ["This format gives only the line where each function starts."],
  };
  return [
    ...opened.warnings,
    ...(opened.estimatedStacks
      ? ["This format records callers, not stacks. Self costs are exact; call paths are estimated."]
      : []),
    ...byLineQuality[opened.lineQuality],
  ];
}

const dismissed = persistent<string[]>("dismissed", []);

async function locateBinary(): Promise<void> {
  const file = await call("pickBinary", {});
  if (file) await call("load", { binaries: [file, ...(state.inputs.peek().binaries ?? [])] });
}

export function CautionBar({ opened }: { opened: Opened }) {
  const native = opened.hasNativeFrames && !state.view.value.nativeFrames;
  const nativeNote = "The runtime's native frames are hidden.";
  const warnings = [...viewWarnings.value, ...opened.warnings];
  const all = new Set([...warnings, ...cautionsOf(opened), ...(native ? [nativeNote] : [])]);
  const [first, ...others] = [...all].filter((text) => !dismissed.value.includes(text));
  // A dismissal ends with its cause, so the same mistake in a later filter gets its warning again.
  useLayoutEffect(() => {
    const current = dismissed.peek().filter((text) => all.has(text));
    if (summary.peek() && current.length < dismissed.peek().length) dismissed.value = current;
  });
  if (first === undefined) return null;
  // A warning may start with the file's name. That says nothing if there is only one file, and the
  // bar has little room.
  const [only = "", ...more] = [...opened.sources, ...opened.base];
  const ownName = `${more.length ? state.title.value : baseName(only)}: `;
  // A recording's first warning says how its run failed.
  const isFailure = opened.recording?.failed && first === opened.warnings[0];
  return (
    <div class="bar caution-bar" role="status">
      <Icon name={isFailure ? "error" : warnings.includes(first) ? "warning" : "info"} />
      <span class="caution" title={first}>
        {first.startsWith(ownName) ? first.slice(ownName.length) : first}
      </span>
      {opened.missingBinaries.length > 0 && opened.warnings.includes(first) && (
        <button class="link" onClick={() => void locateBinary().catch(state.showError)}>
          Locate binary…
        </button>
      )}
      {isFailure && opened.recording?.lastOutput && (
        <button class="link" onClick={() => (state.panel.value = "info")}>
          Show output
        </button>
      )}
      {first === nativeNote && (
        <button class="link" onClick={() => state.changeView({ nativeFrames: true })}>
          Show them
        </button>
      )}
      {others.length > 0 && (
        <button class="link" onClick={() => (state.panel.value = "info")}>
          {countOf(others.length, "more", "more")}
        </button>
      )}
      <span class="grow" />
      <ToolButton
        icon="close"
        label="Dismiss"
        onClick={() => (dismissed.value = [...dismissed.value, ...all])}
      />
    </div>
  );
}
