import { RpcCode } from "../protocol";

/** An error as plain data, so that it can cross from the host to the webview. */
export interface Failure {
  message: string;
  code?: number;
  /** The parameter at fault, such as `view.focus`. */
  field?: string;
}

function property(value: unknown, name: string): unknown {
  return typeof value === "object" && value !== null ? Reflect.get(value, name) : undefined;
}

export function toFailure(error: unknown): Failure {
  const message = property(error, "message");
  const name = property(error, "name");
  // The platform and VS Code each have their own error for a cancellation.
  const code =
    name === "AbortError" || name === "Canceled" ? RpcCode.cancelled : property(error, "code");
  const field = property(error, "field") ?? property(property(error, "data"), "field");
  return {
    message: typeof message === "string" ? message : String(error),
    code: typeof code === "number" ? code : undefined,
    field: typeof field === "string" ? field : undefined,
  };
}

export function isCancelled(error: unknown): boolean {
  return toFailure(error).code === RpcCode.cancelled;
}
