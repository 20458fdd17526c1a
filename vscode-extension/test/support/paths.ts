import os from "node:os";
import path from "node:path";

export const EXTENSION = path.resolve(import.meta.dirname, "../..");
export const ROOT = path.dirname(EXTENSION);
export const TESTDATA = path.join(ROOT, "testdata");
export const DAEMON = path.join(ROOT, "build/bin/emberline");
export const VSIX = path.join(ROOT, "build/emberline.vsix");
export const SCREENSHOTS = path.join(ROOT, "build/screenshots");
export const SPEEDSCOPE = path.join(EXTENSION, "node_modules/speedscope/dist/release/index.html");
/** What earlier releases contributed and stored. */
export const RELEASED = path.join(EXTENSION, "test/released");
export const CACHE = process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache");
/** Where scripts/setup puts the profilers that Debian lacks. */
export const TOOLS = ["dotnet", "go", "py-spy", "pytest"].map((name) =>
  path.join(CACHE, "emberline", name, "bin"),
);
