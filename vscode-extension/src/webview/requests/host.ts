// The webview's only way out: messages to the extension host.
import { computed, signal } from "@preact/signals";
import type { Requests } from "../../protocol";
import type { FromWebview, HostCalls, QueryMethod, ToWebview } from "../../shared/messages";

declare function acquireVsCodeApi(): {
  postMessage(message: FromWebview): void;
  getState(): unknown;
  setState(state: unknown): void;
};

export const editor = acquireVsCodeApi();

type Reply = Extract<ToWebview, { type: "reply" }>;

const waiting = new Map<number, (reply: Reply) => void>();
let nextId = 1;

const working = signal(0);
/** Whether the picture is about to change. */
export const busy = computed(() => working.value > 0);

/** The tab is busy until `work` is done. */
export async function track<T>(work: Promise<T>): Promise<T> {
  working.value = working.peek() + 1;
  try {
    return await work;
  } finally {
    working.value = working.peek() - 1;
  }
}

export function onMessage(listener: (message: ToWebview) => void): void {
  addEventListener("message", ({ data }: MessageEvent<ToWebview>) => listener(data));
}

onMessage((message) => {
  if (message.type === "reply") waiting.get(message.id)?.(message);
});

/** Rejects as soon as `signal` aborts, so that a late reply is never used. */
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
      editor.postMessage({ type: "abort", id });
      resolve(undefined);
    };
    signal?.addEventListener("abort", abort, { signal: done.signal });
    editor.postMessage({ type: "call", id, name, params });
  });
  done.abort();
  waiting.delete(id);
  signal?.throwIfAborted();
  if (reply?.failure) throw Object.assign(new Error(), reply.failure);
  return reply?.result;
}

/** Asks the daemon about this tab's profile. */
export function query<M extends QueryMethod>(
  method: M,
  params: Omit<Requests[M]["params"], "profile">,
  signal?: AbortSignal,
): Promise<Requests[M]["result"]> {
  return track(call("query", { method, params }, signal)) as Promise<Requests[M]["result"]>;
}

/** Waits for the user to stop typing or scrolling. */
export async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  await track(new Promise((resolve) => setTimeout(resolve, milliseconds)));
  signal.throwIfAborted();
}

/** For work of which only the newest counts. */
export class Latest {
  private controller = new AbortController();

  /** Aborts the work before, and gives the signal for the next. */
  next(): AbortSignal {
    this.controller.abort();
    this.controller = new AbortController();
    return this.controller.signal;
  }
}
