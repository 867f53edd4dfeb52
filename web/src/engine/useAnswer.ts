import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Request } from "./protocol";
import { IDLE, type Run, Runner } from "./runner";

export interface Job<Answer = unknown, Item = unknown> extends Run<Answer, Item> {
  cancel: () => void;
  again: () => void;
}

/**
 * Asks whenever the request's content changes; null asks nothing. The last reply stands until a
 * newer one comes. `delay` waits for typing to pause, in milliseconds.
 */
export function useAnswer<Answer, Item = never>(
  request: Request | null,
  delay = 0,
): Job<Answer, Item> {
  const [run, setRun] = useState<Run<Answer, Item>>(IDLE);
  const runner = useMemo(() => new Runner<Answer, Item>(setRun), []);
  const content = request && JSON.stringify(request);
  useLayoutEffect(() => {
    if (content) runner.submit(JSON.parse(content) as Request, delay);
    else runner.clear();
  }, [runner, content, delay]);
  useLayoutEffect(() => () => runner.stop(), [runner]);
  return {
    ...run,
    cancel: () => runner.cancel(),
    again: () => request && runner.submit(request, 0),
  };
}
