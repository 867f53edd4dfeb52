// A question about the model that is asked as it is typed, and at once when a slider moves.
import { useRef, useState } from "preact/hooks";
import { type Option, type Request, switched } from "../engine/protocol";
import { type Job, useAnswer } from "../engine/useAnswer";
import { useModel } from "./useModel";

export interface Question<Answer, Item> {
  request: Request | null;
  job: Job<Answer, Item>;
  /** Whether the job's reply is to an earlier question. */
  isOutdated: boolean;
  /** Present when the work was refused as too long. It holds for this question only. */
  force?: () => void;
}

const TYPING_MS = 180;

function useDelay(content: string, typed: string): number {
  const last = useRef({ content, typed, delay: 0 });
  if (last.current.content !== content)
    last.current = { content, typed, delay: typed === last.current.typed ? 0 : TYPING_MS };
  return last.current.delay;
}

/** Null `options` ask nothing. The params in `free` are left unset. */
export function useQuestion<Answer, Item = never>(
  command: string,
  options: Option[] | null,
  { free, stream }: { free: string[]; stream?: boolean },
): Question<Answer, Item> {
  const model = useModel();
  const [forced, setForced] = useState<string>();
  const plain = options && { ...model.request(command, options, free), stream };
  const content = JSON.stringify(plain);
  const request = plain && {
    ...plain,
    options: [...plain.options, ...switched("force", forced === content)],
  };
  const delay = useDelay(content, JSON.stringify([options, plain?.files]));
  const job = useAnswer<Answer, Item>(request, delay);
  const isOutdated = JSON.stringify(job.request) !== JSON.stringify(request);
  const canForce = !isOutdated && job.error?.hint?.includes("--force");
  return { request, job, isOutdated, force: canForce ? () => setForced(content) : undefined };
}
