// Bundles the extension host and the webview into dist/, with the licences of all that is shipped.
import { build } from "esbuild";
import { rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { licenses } from "./licenses.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
rmSync("dist", { recursive: true, force: true });

const common = {
  absWorkingDir: process.cwd(),
  bundle: true,
  minify: true,
  outdir: "dist",
  logLevel: "warning",
  metafile: true,
};
// The browser of VS Code 1.91.
const browser = { ...common, target: "chrome122" };

// The webview carries the exported page's script and style as text.
const page = await build({
  ...browser,
  entryPoints: ["src/webview/standalone/main.tsx"],
  write: false,
});
const standalone = (ending) =>
  JSON.stringify(page.outputFiles.find((file) => file.path.endsWith(ending)).text);

// esbuild's own splitting would add a shared chunk, and so a round trip before the first paint.
const graphvizApart = {
  name: "graphviz-apart",
  setup: (bundler) =>
    bundler.onResolve({ filter: /\/graphviz$/ }, () => ({ path: "./graphviz.js", external: true })),
};

const bundles = await Promise.all([
  build({
    ...browser,
    entryPoints: { webview: "src/webview/main.tsx", graphviz: "src/webview/graphviz.ts" },
    format: "esm",
    plugins: [graphvizApart],
    loader: { ".ttf": "file" },
    assetNames: "[name]",
    define: { STANDALONE_SCRIPT: standalone(".js"), STANDALONE_STYLE: standalone(".css") },
  }),
  build({
    ...common,
    entryPoints: { extension: "src/host/extension.ts" },
    platform: "node",
    target: "node20",
    external: ["vscode"],
    // Its main file loads its parts in a way that cannot be bundled.
    alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  }),
]);

const inputs = [page, ...bundles].flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync("dist/licenses.txt", licenses(inputs));
