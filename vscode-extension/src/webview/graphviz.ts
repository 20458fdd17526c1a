// A bundle of its own, loaded with the call graph: it is several times the size of all the rest.
export { instance } from "@viz-js/viz";
