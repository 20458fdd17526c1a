import type * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";
import { toFailure } from "../../shared/failure";
import type { DaemonProcess } from "./process";

/** The scheme of the daemon's URIs for the text that a file had when it was recorded. */
export const RECORDED_SCHEME = "emberline-recorded";

const HANDSHAKE_SECONDS = 20;
const WRONG_PROTOCOL = "It does not speak Emberline's protocol";

/** Logs errors without a notification. The library's notifications omit the cause; the tabs show it. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

/** At the log level Trace, the library can print whole messages, and so Pyroscope's credentials. */
function withoutSecrets(log: vscode.LogOutputChannel): vscode.LogOutputChannel {
  const trace = (text: string) =>
    log.trace(text.replace(/"(password|token)": ?"(?:[^"\\]|\\.)*"/g, '"$1": "…"'));
  return Object.create(log, { trace: { value: trace } }) as vscode.LogOutputChannel;
}

/** Initializes a new daemon. On failure, ends the process and throws an error for the user. */
export async function connect(
  process: DaemonProcess,
  log: vscode.LogOutputChannel,
): Promise<LanguageClient> {
  const streams = () => {
    process.checkFirstOutput();
    return Promise.resolve({ reader: process.child.stdout, writer: process.child.stdin });
  };
  const client = new QuietClient("emberline", "Emberline", streams, {
    // The daemon receives the text of every open file, and provides the hovers and code lenses.
    // The extension draws the cost column itself, so it turns the daemon's inlay hints off.
    documentSelector: [{ scheme: "file" }, { scheme: RECORDED_SCHEME }],
    initializationOptions: { inlayHints: false, serverCommands: false },
    outputChannel: log,
    traceOutputChannel: withoutSecrets(log),
    revealOutputChannelOn: RevealOutputChannelOn.Never,
    initializationFailedHandler: () => false,
    errorHandler: {
      error: () => ({ action: ErrorAction.Continue, handled: true }),
      closed: () => {
        void process.expectEnd("It closed its output.");
        return {
          action: CloseAction.DoNotRestart,
          handled: true,
          message: "The connection ended.",
        };
      },
    },
  });
  const deadline = setTimeout(
    () => process.kill(`${WRONG_PROTOCOL}: it gave no answer in ${HANDSHAKE_SECONDS} seconds.`),
    HANDSHAKE_SECONDS * 1000,
  );
  try {
    await Promise.race([client.start(), process.ended]);
  } catch (error) {
    throw new Error(await process.expectEnd(`${WRONG_PROTOCOL}: ${toFailure(error).message}`));
  } finally {
    clearTimeout(deadline);
  }
  const name = client.initializeResult?.serverInfo?.name;
  if (client.isRunning()) {
    if (name === "emberline") return client;
    process.kill(`${WRONG_PROTOCOL}: it is another language server${name ? `, ${name}` : ""}.`);
  }
  throw new Error(await process.ended);
}
