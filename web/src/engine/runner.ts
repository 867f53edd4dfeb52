// Keeps one request running at a time: a newer one replaces an older.
import { ask, type Reply } from "./ask";
import type { Request } from "./protocol";

export interface Run<Answer, Item> extends Reply<Answer, Item> {
  /** What this is the reply to. While a newer request runs, an older reply may still stand. */
  request?: Request;
  state: "idle" | "running" | "done" | "cancelled";
  milliseconds?: number;
}

// A request this young may finish first. Otherwise a dragged slider would never show a result.
const GRACE_MS = 80;

export const IDLE: Run<never, never> = { state: "idle", warnings: [], items: [] };

export class Runner<Answer, Item> {
  private run: Run<Answer, Item> = IDLE;
  private flight?: { control: AbortController; startedAt: number };
  private waiting?: { request: Request; timer: number };

  constructor(private readonly onChange: (run: Run<Answer, Item>) => void) {}

  /** Starts after `delay` milliseconds, unless another request comes first. */
  submit(request: Request, delay: number): void {
    this.dropWaiting();
    this.show({ ...this.run, state: "running", progress: undefined });
    const grace = this.flight ? this.flight.startedAt + GRACE_MS - performance.now() : 0;
    if (delay > 0) this.abort();
    const wait = Math.max(delay, grace);
    if (wait <= 0) void this.start(request);
    else this.waiting = { request, timer: setTimeout(() => void this.start(request), wait) };
  }

  /** What was streamed so far stays. An older request's answer does not. */
  cancel(): void {
    this.stop();
    this.show(
      this.run.answer ? { ...IDLE, state: "cancelled" } : { ...this.run, state: "cancelled" },
    );
  }

  clear(): void {
    this.stop();
    this.show(IDLE);
  }

  stop(): void {
    this.dropWaiting();
    this.abort();
  }

  private abort(): void {
    this.flight?.control.abort();
    this.flight = undefined;
  }

  private dropWaiting(): void {
    clearTimeout(this.waiting?.timer);
    this.waiting = undefined;
  }

  // A failure does not stand under a newer request, nor does the part of an answer that it left.
  // "no" is an answer.
  private show(run: Run<Answer, Item>): void {
    const isOldFailure = run.state === "running" && run.error && run.error.kind !== "no";
    this.run = isOldFailure ? { ...IDLE, state: "running" } : run;
    this.onChange(this.run);
  }

  private async start(request: Request): Promise<void> {
    this.stop();
    const flight = { control: new AbortController(), startedAt: performance.now() };
    this.flight = flight;
    const reply = await ask<Answer, Item>(request, flight.control.signal, (part) => {
      if (this.flight !== flight) return;
      if (!part.items.length) this.show({ ...this.run, progress: part.progress });
      else this.show({ ...part, items: [...part.items], request, state: "running" });
    });
    if (this.flight !== flight) return;
    this.flight = undefined;
    const next = this.waiting?.request;
    const milliseconds = performance.now() - flight.startedAt;
    const state = next ? "running" : "done";
    this.show({ ...reply, progress: undefined, request, milliseconds, state });
    if (next) void this.start(next);
  }
}
