// Opens the source of a box or a function in an editor.
import { call, Latest } from "../requests/host";
import { select, type Target } from "../state/selection";
import { note, showError } from "../state/state";

/** Only the latest jump is carried out. */
const latestJump = new Latest();

/** See `JumpTarget` for the meaning of these. */
export interface JumpOptions {
  takeFocus?: boolean;
  locate?: boolean;
}

/** Asks the host to show the source of `target`. If there is none, the details bar says why. */
export function jump(target: Target, options: JumpOptions = {}): void {
  call("jump", { ...target, takeFocus: false, ...options }, latestJump.next()).then(
    ({ reason, canLocate }) => {
      const action = { label: "Locate…", run: () => jump(target, { locate: true }) };
      note.value = reason ? { text: reason, action: canLocate ? action : undefined } : undefined;
    },
    showError,
  );
}

/** Selects `target` and shows its source, as a click on a box or a row does. */
export function selectAndJump(target: Target): void {
  void select(target);
  jump(target);
}
