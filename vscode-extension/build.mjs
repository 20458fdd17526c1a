// Bundles the extension host and the webview into dist/.
import { build } from "esbuild";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const common = {
  absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
  bundle: true,
  minify: true,
  outdir: "dist",
  logLevel: "warning",
  metafile: true,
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

const bundles = await Promise.all([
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

// The licences of the packages that were bundled travel with them.
const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const packages = new Set(
  inputs.flatMap((input) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []),
);
const notices = [...packages].sort().map((folder) => {
  const read = (name) => readFileSync(`${common.absWorkingDir}${folder}/${name}`, "utf8");
  const { name, version, license } = JSON.parse(read("package.json"));
  const texts = readdirSync(common.absWorkingDir + folder).filter((file) =>
    /^licen[sc]e/i.test(file),
  );
  return [`== ${name} ${version} (${license})`, ...texts.map(read)].join("\n\n");
});
const graphviz =
  "@viz-js/viz contains Graphviz (Eclipse Public License; source at https://graphviz.org) and Expat (MIT).";
writeFileSync(`${common.absWorkingDir}dist/licenses.txt`, [graphviz, ...notices].join("\n\n"));
