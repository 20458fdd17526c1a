// The entry point of a separate bundle for Graphviz. Graphviz is several times as large as the rest
// of the webview, so it is loaded only when the call graph is first shown.

export { instance } from "@viz-js/viz";
