// VS Code's proxy settings, as the variables that the daemon reads.
import * as vscode from "vscode";

/** Only the user's own values count. A workspace must not be able to redirect downloads. */
export function proxyVariables(): NodeJS.ProcessEnv {
  const http = vscode.workspace.getConfiguration("http");
  const proxy = http.inspect<string>("proxy")?.globalValue;
  const direct = http.inspect<string[]>("noProxy")?.globalValue?.join(",");
  return {
    ...(proxy && { HTTP_PROXY: proxy, HTTPS_PROXY: proxy }),
    ...(direct && { NO_PROXY: direct }),
  };
}
