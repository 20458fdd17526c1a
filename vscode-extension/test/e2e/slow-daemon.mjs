// Stands in front of the daemon, notes each message that it is sent, and holds back the requests
// that contain `slow` until they are cancelled. Usage: slow-daemon.mjs NOTES DAEMON [ARGUMENT...]
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import process from "node:process";
import { StreamMessageReader, StreamMessageWriter } from "vscode-jsonrpc/node";

const [notes, program, ...args] = process.argv.slice(2);
const daemon = spawn(program, args, { stdio: ["pipe", "inherit", "inherit"] });
const writer = new StreamMessageWriter(daemon.stdin);
const held = new Map();

new StreamMessageReader(process.stdin).listen((message) => {
  const text = JSON.stringify(message);
  appendFileSync(notes, `${text}\n`);
  if (text.includes("slow") && "id" in message) return held.set(message.id, message);
  const cancelled = message.method === "$/cancelRequest" && held.get(message.params.id);
  if (cancelled) writer.write(cancelled);
  writer.write(message);
});
process.stdin.on("end", () => daemon.stdin.end());
daemon.on("exit", () => process.exit());
