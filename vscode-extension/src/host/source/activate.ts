import * as vscode from "vscode";
import type { Daemon } from "../daemon/daemon";
import type { Tabs } from "../tabs/tabs";
import { Annotations } from "./annotations";
import { activateCommands } from "./commands";
import { CostColumn } from "./cost-column";
import { activateStatus } from "./status";

/** Starts the cost column, the status bar item and the commands that work in source files. */
export function activateSource(daemon: Daemon, tabs: Tabs): vscode.Disposable {
  const annotations = new Annotations(daemon, tabs);
  return vscode.Disposable.from(
    annotations,
    new CostColumn(annotations),
    activateStatus(daemon, tabs, annotations),
    activateCommands(daemon, tabs, annotations),
  );
}
