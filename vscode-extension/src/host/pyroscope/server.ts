// Which Pyroscope server is used, and its credentials.
import * as vscode from "vscode";
import type { PyroscopeServer } from "../../protocol";
import { completeUrl, hasPassword } from "../open/typed-url";
import { changeSetting, configuration, userSetting } from "../workbench/configuration";

type Credentials = Pick<PyroscopeServer, "user" | "password" | "token">;

const TITLE = "Connect to Pyroscope";
const NO_PASSWORD =
  "Leave the user name and password out of the address, since settings are not secret.";

/** Credentials are stored for one address, so a change of the setting never sends them elsewhere. */
const secretName = (url: string) => `pyroscope ${url.replace(/\/+$/, "")}`;

function setting(name: "url" | "tenant"): string {
  const key = `pyroscope.${name}`;
  const value = vscode.workspace.isTrusted
    ? configuration().get<string>(key)
    : userSetting<string>(key);
  return value?.trim() ?? "";
}

export function hasServer(): boolean {
  return [setting("url"), process.env.PYROSCOPE_URL, process.env.PROFILECLI_URL].some(Boolean);
}

/** Without a `url`, the daemon takes the server from its environment. */
export async function configuredServer(secrets: vscode.SecretStorage): Promise<PyroscopeServer> {
  if (!setting("url")) return {};
  const url = completeUrl(setting("url"));
  if (hasPassword(url)) throw new Error(`${NO_PASSWORD} Emberline: ${TITLE}… stores them safely.`);
  const credentials = JSON.parse((await secrets.get(secretName(url))) ?? "{}") as Credentials;
  return { url, tenant: setting("tenant"), ...credentials };
}

function ask(options: vscode.InputBoxOptions): Thenable<string | undefined> {
  return vscode.window.showInputBox({ title: TITLE, ignoreFocusOut: true, ...options });
}

async function askForCredentials(): Promise<Credentials | undefined> {
  const kinds = [
    { label: "No login", description: "a server in your own network", fields: "none" },
    { label: "User name and password", description: "as for Grafana Cloud", fields: "password" },
    { label: "Bearer token", description: "as for a data source in Grafana", fields: "token" },
  ];
  const options = { title: TITLE, placeHolder: "How to log in", ignoreFocusOut: true };
  const fields = (await vscode.window.showQuickPick(kinds, options))?.fields;
  if (fields === undefined) return undefined;
  if (fields === "none") return {};
  const user =
    fields === "password"
      ? await ask({ prompt: "The user name. In Grafana Cloud it is the stack's id." })
      : "";
  if (user === undefined) return undefined;
  const secret = await ask({
    prompt: `The ${fields}. It is kept in VS Code's secret storage.`,
    password: true,
  });
  return secret === undefined ? undefined : { user, [fields]: secret };
}

/** Asks for the server, and stores the answers. Returns false if the user cancels. */
export async function connect(secrets: vscode.SecretStorage): Promise<boolean> {
  const typed = await ask({
    prompt: "The server's address, with its path if it has one",
    value: setting("url") || "http://localhost:4040",
    validateInput: (text) => (hasPassword(completeUrl(text)) ? NO_PASSWORD : undefined),
  });
  const credentials = typed?.trim() ? await askForCredentials() : undefined;
  if (!typed || !credentials) return false;
  const tenant = await ask({
    prompt: "The tenant. Leave it empty unless the server has several.",
    value: setting("tenant"),
  });
  if (tenant === undefined) return false;
  const url = completeUrl(typed);
  await secrets.store(secretName(url), JSON.stringify(credentials));
  await changeSetting("pyroscope.url", url);
  await changeSetting("pyroscope.tenant", tenant.trim());
  return true;
}
