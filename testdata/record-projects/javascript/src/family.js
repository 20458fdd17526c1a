// Does the work in a worker or a forked child, as its argument says, and then ends that by force.
const { fork } = require("node:child_process");
const { Worker, parentPort } = require("node:worker_threads");

if (parentPort || process.send) {
  const result = require("./churn.js").churn();
  parentPort ? parentPort.postMessage(result) : process.send(result);
  setInterval(() => {}, 1000);
} else if (process.argv[2] === "worker") {
  const worker = new Worker(__filename).on("message", () => worker.terminate());
} else if (process.argv[2] === "abandoned") {
  new Worker(__filename).on("message", () => process.exit());
} else {
  const child = fork(__filename).on("message", () => child.kill("SIGKILL"));
}
