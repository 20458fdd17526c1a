import type { Partly } from "../../shared/messages";
import { Icon } from "../components/controls";
import { call } from "../requests/host";

/** Says that the graph is only of the beginning of the file. It cannot be dismissed. */
export function PartialBar({ partly }: { partly: Partly }) {
  return (
    <div class="bar caution-bar partial-bar" role="status">
      <Icon name="warning" />
      <span class="caution">
        <b>Partial:</b> these figures are of the first {Math.ceil(100 * partly.share)}% of the file.
        The rest is being read.
      </span>
      <span class="grow" />
      <progress max={100} value={partly.percentage} aria-label="Progress" />
      <button class="link" onClick={() => void call("cancelLoad", {})}>
        Cancel
      </button>
    </div>
  );
}
