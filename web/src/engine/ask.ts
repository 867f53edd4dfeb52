// Sends one request, and gathers its reply.
import type { Diagnostic, Failure, Message, OutputFile, Progress, Request } from "./protocol";

export interface Reply<Answer, Item = never> {
  /** After a failure it holds only what was learnt. Absent until the end. */
  answer?: Partial<Answer>;
  error?: Failure;
  warnings: Diagnostic[];
  /** The streamed results, or a live crack's records. */
  items: Item[];
  progress?: Progress;
  file?: OutputFile;
}

const UNREACHABLE: Failure = {
  kind: "system",
  message: "the server does not answer",
  hint: "if `unroll serve` has stopped, start it again and open the address that it prints",
};

// A browser opens six connections to a host, for all its tabs, and a running job holds one.
const SILENCE_MS = 3000;
const UNANSWERED: Progress = {
  task: "no reply yet: it may be waiting for jobs in other tabs",
  done: 0,
  total: 0,
  found: 0,
};

async function* linesOf(body: ReadableStream<Uint8Array>): AsyncGenerator<string[]> {
  const reader = body.getReader();
  const decoder = new TextDecoder();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = decoder.decode(chunk.value, { stream: true }).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    if (lines.length) yield lines;
  }
}

function take<Answer, Item>(reply: Reply<Answer, Item>, message: Message<Answer, Item>): void {
  const item = message.result ?? message.record;
  if (item !== undefined) reply.items.push(item);
  if (message.warning) reply.warnings.push(message.warning);
  if (message.progress) reply.progress = message.progress;
  if (message.file) reply.file = message.file;
  if (message.answer) reply.answer = message.answer;
  if (message.answer?.error) reply.error = { ...message.answer.error, ...message.diagnostic };
}

/**
 * Never throws: a failure is the reply's `error`. Aborting `signal` ends the server's job.
 * `onUpdate` sees the reply as it grows.
 */
export async function ask<Answer, Item = never>(
  request: Request,
  signal?: AbortSignal,
  onUpdate?: (reply: Reply<Answer, Item>) => void,
): Promise<Reply<Answer, Item>> {
  const reply: Reply<Answer, Item> = { warnings: [], items: [] };
  let wasSilent = false;
  const silence = setTimeout(() => {
    wasSilent = true;
    onUpdate?.({ ...reply, progress: UNANSWERED });
  }, SILENCE_MS);
  try {
    const response = await fetch("api/ask", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(request),
      signal,
    }).finally(() => clearTimeout(silence));
    if (!response.ok || !response.body)
      return { ...reply, error: ((await response.json()) as { error: Failure }).error };
    if (wasSilent) onUpdate?.(reply);
    for await (const lines of linesOf(response.body)) {
      for (const line of lines) take(reply, JSON.parse(line) as Message<Answer, Item>);
      if (reply.answer) return reply;
      onUpdate?.(reply);
    }
  } catch {
    // The connection broke, or was aborted.
  }
  return { ...reply, error: UNREACHABLE };
}
