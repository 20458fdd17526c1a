// The daemon that comes with the extension. Each system has a package of its own.
import { existsSync } from "node:fs";
import path from "node:path";

/** The package that VS Code installs on all other systems has no daemon, and gives undefined. */
export function bundledDaemon(extensionFolder: string): string | undefined {
  const folder = path.join(extensionFolder, "bin");
  const name = process.platform === "win32" ? "emberline.exe" : "emberline";
  return existsSync(folder) ? path.join(folder, name) : undefined;
}

export const NOT_BUNDLED =
  `This package of Emberline has no daemon for ${process.platform}-${process.arch}. ` +
  "To build one, run `cmake --preset release` and `cmake --build build --target emberline` in " +
  "Emberline's source, and set emberline.daemon.path to the full path of build/bin/emberline.";
