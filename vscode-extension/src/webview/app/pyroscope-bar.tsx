import type { Opened } from "../../protocol";
import type { EditorCalls } from "../../shared/messages";
import { REF_LABEL } from "../../shared/pyroscope";
import { Icon, ToolButton } from "../components/controls";
import { call } from "../requests/host";
import * as state from "../state/state";

/** The comment that the daemon writes for each query ends in the range that it meant at the time. */
const RANGE = /^Pyroscope: .* (from [^{}]* UTC)$/s;

/** Says what was fetched from Pyroscope, and offers what else can be. */
export function PyroscopeBar({ opened }: { opened: Opened }) {
  const { queries } = state.inputs.value;
  if (!queries) return null;
  const ranges = new Set(opened.comments.flatMap((comment) => RANGE.exec(comment)?.[1] ?? []));
  const all = [...queries.sources, ...(queries.base ?? [])];
  const requery = (action: EditorCalls["requery"]["params"]["action"]) => () =>
    void call("requery", { action }).catch(state.showError);
  const hasSeveralBuilds = opened.warnings.some((text) => text.endsWith(REF_LABEL));
  return (
    <div class="bar pyroscope-bar" role="group" aria-label="Pyroscope">
      <Icon name="cloud" />
      <span class="muted ellipsis" title={all.join("\n")}>
        Pyroscope, {[...ranges].join(", against the baseline ")}
      </span>
      <span class="grow" />
      {hasSeveralBuilds && !queries.base && (
        <button class="link" onClick={requery("build")}>
          Narrow to one build…
        </button>
      )}
      <ToolButton
        icon="refresh"
        label="Ask the server again"
        onClick={() => void call("load", { refresh: true }).catch(state.showError)}
      >
        Refresh
      </ToolButton>
      {!queries.base && (
        <>
          <ToolButton icon="tag" label="Choose other labels" onClick={requery("labels")}>
            Labels…
          </ToolButton>
          <ToolButton
            icon="diff"
            label="Compare with another range or label value"
            onClick={requery("compare")}
          >
            Compare…
          </ToolButton>
        </>
      )}
      <ToolButton
        icon="copy"
        label="Copy the query, for the command line or an agent"
        onClick={() => void call("copy", { text: all.join("\n") }).catch(state.showError)}
      />
    </div>
  );
}
