import * as vscode from "vscode";
import type { Run } from "./run";

/** What is needed of the Python extension's API. */
interface PythonApi {
  environments?: { getActiveEnvironmentPath(resource: vscode.Uri): { path: string } };
}

/**
 * Gives a Python run that names no interpreter the one that is selected in the Python extension.
 * Without that extension, the daemon takes the project's virtual environment.
 */
export function withSelectedPython(run: Run): Run {
  const python = vscode.extensions.getExtension<PythonApi | undefined>("ms-python.python");
  const namesNone = run.profiler === "python" && /^-|\.py$|^\$\{file\}$/.test(run.command[0] ?? "");
  if (!namesNone || !python?.isActive) return run;
  const selected = python.exports?.environments?.getActiveEnvironmentPath(
    vscode.Uri.file(run.folder ?? run.cwd),
  ).path;
  // It answers with a bare `python` if none is selected, and with a folder for an empty environment.
  const isProgram = selected !== undefined && /[\\/]python[\d.t]*(\.exe)?$/i.test(selected);
  return isProgram ? { ...run, command: [selected, ...run.command] } : run;
}
