import { isUrl, queriesOf } from "../../shared/inputs";
import type { LoadStatus } from "../../shared/messages";
import { Notice } from "../components/controls";
import { call } from "../requests/host";
import * as state from "../state/state";
import { hostAction } from "./run-action";

/** Fills the tab while no profile is open: it shows the load's progress, or why the load ended. */
export function LoadNotice({ status }: { status: Exclude<LoadStatus, { kind: "open" }> }) {
  const name = state.title.value;
  const { sources, base, queries } = state.inputs.value;
  const isOfPyroscope = queriesOf(state.inputs.value) !== undefined;
  const again = (
    <button class="button" onClick={() => void call("load", { refresh: true })}>
      Try again
    </button>
  );
  const showLog = (
    <button class="button secondary" onClick={hostAction("showLog")}>
      Show log
    </button>
  );
  if (status.kind === "cancelled")
    return (
      <Notice icon="debug-stop" title="Loading was cancelled">
        {again}
      </Notice>
    );
  if (status.kind === "noDaemon") {
    return (
      <Notice icon="error" title="Emberline's daemon is not running" text={status.message}>
        {again}
        {showLog}
        <button class="button secondary" onClick={hostAction("settings")}>
          Settings
        </button>
      </Notice>
    );
  }
  if (status.kind === "failed") {
    const isOneFile = sources.length === 1 && !base && !sources.some(isUrl) && !isOfPyroscope;
    return (
      <Notice icon="error" title={`Could not open ${name}`} text={status.message}>
        {again}
        {queries && (
          <button class="button secondary" onClick={() => void call("load", {})}>
            Show the last download
          </button>
        )}
        {isOfPyroscope && (
          <button class="button secondary" onClick={hostAction("connect")}>
            Connect…
          </button>
        )}
        {isOneFile && (
          <button class="button secondary" onClick={hostAction("openAsText")}>
            Open as text
          </button>
        )}
        {showLog}
      </Notice>
    );
  }
  return (
    <div class="loading" aria-busy="true">
      <Notice icon="flame" title={`Loading ${name}`} text={status.message || "\u00a0"}>
        <progress max={100} value={status.percentage} aria-label="Progress" />
        <button class="button secondary" onClick={() => void call("cancelLoad", {})}>
          Cancel
        </button>
      </Notice>
    </div>
  );
}
