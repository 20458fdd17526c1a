// Bundles the extension host and the webview into dist/.
import { build } from "esbuild";
import { fileURLToPath } from "node:url";

const common = {
  absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
  bundle: true,
  minify: true,
  outdir: "dist",
  logLevel: "warning",
};
// The browser of VS Code 1.91.
const browser = { ...common, target: "chrome122" };

// The webview carries the exported page's script and style as text.
const { outputFiles } = await build({
  ...browser,
  entryPoints: ["src/webview/standalone/main.tsx"],
  write: false,
});
const standalone = (ending) =>
  JSON.stringify(outputFiles.find((file) => file.path.endsWith(ending)).text);

await Promise.all([
  build({
    ...browser,
    entryPoints: { webview: "src/webview/main.tsx" },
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
  }),
]);
