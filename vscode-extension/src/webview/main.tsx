// The entry point of a profile tab. It applies the host's messages to the state, installs the
// keyboard shortcuts and renders the app.
import { batch } from "@preact/signals";
import { render } from "preact";
import type { LoadStatus, ToWebview } from "../shared/messages";
import { App } from "./app/app";
import { keepFocus } from "./app/focus";
import { actionFor } from "./app/keys";
import { consume, focusPanel } from "./components/controls";
import { watchTheme } from "./flame/theme";
import { revealInFlame, showCallersOfKey } from "./navigation/navigation";
import { onMessage, vscodeApi } from "./requests/host";
import { relocate } from "./state/selection";
import * as state from "./state/state";
import "./app/tab-context";
import "./styles/webview.css";

/** A report of progress repeats a partial profile, which must not count as another revision. */
function withSameProfile(status: LoadStatus): LoadStatus {
  const opened = state.opened.peek();
  const isSame =
    status.kind === "open" && status.partly && status.opened.profile === opened?.profile;
  return isSame ? { ...status, opened } : status;
}

const latest = new Map<string, string>();

/**
 * The answer to `ready` repeats what a new tab was sent while it loaded. Taking that as news would
 * abort the first queries and ask them again.
 */
function isRepeated(message: ToWebview): boolean {
  if (message.type !== "status" && message.type !== "settings") return false;
  const [before, text] = [latest.get(message.type), JSON.stringify(message)];
  latest.set(message.type, text);
  return text === before;
}

function receive(message: ToWebview): void {
  if (isRepeated(message)) return;
  switch (message.type) {
    case "status":
      state.title.value = document.title = message.title;
      state.inputs.value = message.inputs;
      state.status.value = withSameProfile(message.status);
      break;
    case "settings":
      state.settings.value = message.settings;
      break;
    case "sourcesChanged":
      state.sourcesVersion.value++;
      relocate().catch(state.showError);
      break;
    case "sourceEdited":
      relocate().catch(state.showError);
      break;
    case "reveal":
      revealInFlame({ path: message.path }).then(() => {
        // The user may have gone to another editor while the box was looked for.
        if (document.hasFocus()) focusPanel();
      }, state.showError);
      break;
    case "showCallers":
      showCallersOfKey(message.key).catch(state.showError);
      break;
    case "updateView":
      state.changeView(message.change);
  }
}

onMessage((message) => batch(() => receive(message)));
watchTheme((theme) => (state.theme.value = theme));

// VS Code listens for keys on the window. Listening on the document lets the tab stop a key first.
document.addEventListener("keydown", (event) => {
  const action = actionFor(event);
  if (!action) return;
  consume(event);
  action();
});
keepFocus();

render(<App />, document.body);
vscodeApi.postMessage({ type: "ready" });
