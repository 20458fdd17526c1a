/** Returns the webview's HTML, which may load the extension's files from `origin` and nothing else. */
export function webviewPage(dist: string, origin: string): string {
  const policy = [
    "default-src 'none'",
    // Graphviz, which lays out the call graph, is WebAssembly.
    `script-src ${origin} 'wasm-unsafe-eval'`,
    `style-src ${origin}`,
    `font-src ${origin}`,
    // An exported PNG is drawn from an SVG.
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="stylesheet" href="${dist}/webview.css">
</head>
<body><script type="module" src="${dist}/webview.js"></script></body>
</html>`;
}
