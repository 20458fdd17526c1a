// The commands that open profiles from Pyroscope.
import * as vscode from "vscode";
import { isCancelled, toFailure } from "../../shared/failure";
import { queriesOf } from "../../shared/inputs";
import type { EditorCalls, Inputs } from "../../shared/messages";
import { parseQuery, queryText } from "../../shared/pyroscope";
import { REQUERY } from "../profile-editor/editor-calls";
import { openCombined } from "../profile-editor/editors";
import type { Services } from "../profile-editor/webview-tab";
import { plainText } from "../workbench/plain-text";
import { QueryPicker } from "./query-picker";
import { connect, hasServer } from "./server";

type Action = EditorCalls["requery"]["params"]["action"];

async function open(services: Services, secrets: vscode.SecretStorage): Promise<void> {
  if (!hasServer() && !(await connect(secrets))) return;
  const query = await new QueryPicker(services.daemon, "Open from Pyroscope").query();
  if (query) openCombined(services, { sources: [queryText(query)] });
}

async function requery(services: Services, inputs: Inputs, action: Action): Promise<void> {
  const query = parseQuery(queriesOf(inputs)?.sources[0] ?? "");
  const picker = new QueryPicker(
    services.daemon,
    action === "compare" ? "Compare in Pyroscope" : "Open from Pyroscope",
  );
  if (action === "compare") {
    const [base, newer] = (await picker.comparison(query)) ?? [];
    if (base && newer)
      openCombined(services, { sources: [queryText(newer)], base: [queryText(base)] });
    return;
  }
  const narrowed = await picker[action](query);
  if (narrowed) openCombined(services, { sources: [queryText(narrowed)] });
}

export function activatePyroscope(
  services: Services,
  secrets: vscode.SecretStorage,
): vscode.Disposable {
  const connectAndOpen = async () => {
    if (await connect(secrets)) await open(services, secrets);
  };
  const showFailure = (error: unknown): void => {
    if (isCancelled(error)) return;
    void vscode.window
      .showErrorMessage(plainText(toFailure(error).message), "Connect…")
      .then((choice) => choice && connectAndOpen().catch(showFailure));
  };
  const { registerCommand } = vscode.commands;
  return vscode.Disposable.from(
    registerCommand("emberline.openPyroscope", () => open(services, secrets).catch(showFailure)),
    registerCommand("emberline.connectPyroscope", () => connect(secrets).catch(showFailure)),
    registerCommand(REQUERY, (inputs: Inputs, action: Action) =>
      requery(services, inputs, action).catch(showFailure),
    ),
  );
}
