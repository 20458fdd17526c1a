// Calls from the webview to the extension host, which is the webview's only link to the daemon and
// to VS Code.
import { computed, signal } from "@preact/signals";
import type { Requests } from "../../protocol";
import type { FromWebview, HostCalls, QueryMethod, ToWebview } from "../../shared/messages";

declare function acquireVsCodeApi(): {
  postMessage(message: FromWebview): void;
  getState(): unknown;
  setState(state: unknown): void;
};

export const vscodeApi = acquireVsCodeApi();

type Reply = Extract<ToWebview, { type: "reply" }>;

const waiting = new Map<number, (reply: Reply) => void>();
let nextId = 1;

const pendingCount = signal(0);
/** Whether work that will change the display is in progress. */
export const busy = computed(() => pendingCount.value > 0);

/** Keeps `busy` true until `work` settles, and passes on its result. */
export async function track<T>(work: Promise<T>): Promise<T> {
  pendingCount.value = pendingCount.peek() + 1;
  try {
    return await work;
  } finally {
    pendingCount.value = pendingCount.peek() - 1;
  }
}

export function onMessage(listener: (message: ToWebview) => void): void {
  addEventListener("message", ({ data }: MessageEvent<ToWebview>) => listener(data));
}

onMessage((message) => {
  if (message.type === "reply") waiting.get(message.id)?.(message);
});

/**
 * Calls the host and returns its result. If the call fails, the error has the fields of a
 * `Failure`. If `signal` aborts, the call is cancelled and rejects at once, so a late reply is
 * never used.
 */
export async function call<Name extends keyof HostCalls>(
  name: Name,
  params: HostCalls[Name]["params"],
  signal?: AbortSignal,
): Promise<HostCalls[Name]["result"]> {
  signal?.throwIfAborted();
  const id = nextId++;
  const done = new AbortController();
  const reply = await new Promise<Reply | undefined>((resolve) => {
    waiting.set(id, resolve);
    const abort = () => {
      vscodeApi.postMessage({ type: "abort", id });
      resolve(undefined);
    };
    signal?.addEventListener("abort", abort, { signal: done.signal });
    vscodeApi.postMessage({ type: "call", id, name, params });
  });
  done.abort();
  waiting.delete(id);
  signal?.throwIfAborted();
  if (reply?.failure) throw Object.assign(new Error(), reply.failure);
  return reply?.result;
}

/** Sends the daemon a request about this tab's profile. Like `call`, but it also sets `busy`. */
export function query<M extends QueryMethod>(
  method: M,
  params: Omit<Requests[M]["params"], "profile">,
  signal?: AbortSignal,
): Promise<Requests[M]["result"]> {
  return track(call("query", { method, params }, signal)) as Promise<Requests[M]["result"]>;
}

/** Waits, and then rejects if `signal` has aborted. With `Latest`, this debounces input. */
export async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  await track(new Promise((resolve) => setTimeout(resolve, milliseconds)));
  signal.throwIfAborted();
}

/** Hands out abort signals for work in which each new task replaces the one before it. */
export class Latest {
  private controller = new AbortController();

  /** Aborts the previous task's signal, and returns a signal for the next task. */
  next(): AbortSignal {
    this.controller.abort();
    this.controller = new AbortController();
    return this.controller.signal;
  }
}
