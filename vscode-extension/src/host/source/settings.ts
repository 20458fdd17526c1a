// The settings of the cost column that the extension applies. The daemon applies the others.
import { changeSetting, configuration } from "../workbench/configuration";
import type { CellStyle } from "./cell-layout";

export function isEnabled(): boolean {
  return configuration().get("annotations.enabled", true);
}

export function toggleEnabled(): Promise<void> {
  return changeSetting("annotations.enabled", !isEnabled());
}

export function cellStyle(): CellStyle {
  return configuration().get<CellStyle>("annotations.style", "column");
}
