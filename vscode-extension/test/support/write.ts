import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";

/** Makes the folders on the way, and gives `file` back. */
export function write(file: string, content: string, mode?: number): string {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, content, { mode });
  return file;
}
