import type { EditorCalls } from "../../shared/messages";
import { call } from "../requests/host";
import * as state from "../state/state";

/** Returns a click handler that asks the host to run `action`. */
export const hostAction = (action: EditorCalls["run"]["params"]["action"]) => () =>
  void call("run", { action }).catch(state.showError);
