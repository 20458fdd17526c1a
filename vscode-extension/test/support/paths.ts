import path from "node:path";

export const EXTENSION = path.resolve(import.meta.dirname, "../..");
export const ROOT = path.dirname(EXTENSION);
export const TESTDATA = path.join(ROOT, "testdata");
export const DAEMON = path.join(ROOT, "build/bin/emberline");
export const VSIX = path.join(ROOT, "build/emberline.vsix");
export const SCREENSHOTS = path.join(ROOT, "build/screenshots");
