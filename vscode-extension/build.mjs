// Bundles the extension host, the webview and the script of the HTML export into dist/.
import { build } from "esbuild";

const common = {
  absWorkingDir: import.meta.dirname,
  bundle: true,
  minify: true,
  outdir: "dist",
  logLevel: "warning",
};

await Promise.all([
  build({
    ...common,
    entryPoints: { extension: "src/host/extension.ts" },
    platform: "node",
    target: "node20",
    external: ["vscode"],
  }),
]);
