import { useLayoutEffect, useState } from "preact/hooks";
import { type Failure, isCancelled, toFailure } from "../../shared/failure";

export interface Answer<T> {
  /** The last good answer, which stays while the next is awaited. */
  value?: T;
  failure?: Failure;
}

/** Asks again whenever `inputs` change, and cancels the question before. */
export function useQuery<T>(
  ask: (signal: AbortSignal) => Promise<T>,
  inputs: unknown[],
): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T>>({});
  useLayoutEffect(() => {
    const asking = new AbortController();
    ask(asking.signal).then(
      (value) => setAnswer({ value }),
      (error: unknown) => {
        if (!isCancelled(error)) setAnswer({ failure: toFailure(error) });
      },
    );
    return () => asking.abort();
  }, inputs);
  return answer;
}
