import * as vscode from "vscode";
import type { Daemon } from "../daemon/daemon";
import type { Tabs } from "../tabs/tabs";
import { Annotations } from "./annotations";
import { activateCommands } from "./commands";
import { CostColumn } from "./cost-column";
import { NamedRevisions } from "./named-revisions";
import { activateRecordedTexts } from "./recorded-text";
import { activateStatus } from "./status";

/** Starts the cost column, the status bar item and the commands that work in source files. */
export function activateSource(
  daemon: Daemon,
  tabs: Tabs,
  memory: vscode.Memento,
): vscode.Disposable {
  const annotations = new Annotations(daemon, tabs);
  const revisions = new NamedRevisions(daemon, tabs, memory);
  return vscode.Disposable.from(
    revisions,
    activateRecordedTexts(daemon, tabs),
    annotations,
    new CostColumn(annotations),
    activateStatus(daemon, tabs, annotations),
    activateCommands(daemon, tabs, annotations, revisions),
  );
}
