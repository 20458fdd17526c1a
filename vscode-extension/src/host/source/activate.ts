import * as vscode from "vscode";
import type { Daemon } from "../daemon/daemon";
import type { Tabs } from "../tabs/tabs";
import { Annotations } from "./annotations";
import { Column } from "./column";
import { activateCommands } from "./commands";
import { activateStatus } from "./status";

/** Everything that shows a profile in the source, and leads back from there. */
export function activateSource(daemon: Daemon, tabs: Tabs): vscode.Disposable {
  const annotations = new Annotations(daemon, tabs);
  return vscode.Disposable.from(
    annotations,
    new Column(annotations),
    activateStatus(daemon, tabs, annotations),
    activateCommands(daemon, tabs, annotations),
  );
}
