import { useLayoutEffect, useState } from "preact/hooks";
import { type Failure, isCancelled, toFailure } from "../../shared/failure";

export interface Answer<T> {
  /** The latest result. It stays while the next request is pending, and a failure clears it. */
  value?: T;
  failure?: Failure;
}

/**
 * Runs `ask` when the component mounts and whenever `dependencies` change. The signal passed to
 * `ask` aborts at the next change or at unmount, even if `ask` has finished by then.
 */
export function useQuery<T>(
  ask: (signal: AbortSignal) => Promise<T>,
  dependencies: unknown[],
): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T>>({});
  useLayoutEffect(() => {
    const controller = new AbortController();
    ask(controller.signal).then(
      (value) => setAnswer({ value }),
      (error: unknown) => {
        if (!isCancelled(error)) setAnswer({ failure: toFailure(error) });
      },
    );
    return () => controller.abort();
  }, dependencies);
  return answer;
}
