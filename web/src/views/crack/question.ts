// The question that the address asks, and the jobs that answer it.
//
// Keys, after "crack.": "of" is the expression seen, or empty for events, and "saw" the text;
// "column", "errors", "exhaustive", "predict" and "next" are the flags of those names; "go" is the
// fingerprint of a question that is to be searched however long it takes.
import { useRef } from "preact/hooks";
import { type Address, update, useAddress } from "../../address";
import { type Failure, type Option, optional, switched } from "../../engine/protocol";
import type { Request, Value } from "../../engine/protocol";
import { type Job, useAnswer } from "../../engine/useAnswer";
import { spaceOf } from "../../model/space";
import { type Model, useModel } from "../../model/useModel";
import { hasEntries } from "./entries";

export interface Solution {
  params?: Record<string, Value>;
  seed?: Value;
  advance?: string;
  state: Record<string, Value>;
  after: Record<string, Value>;
  gaps?: Value[];
  gap_lines?: number[];
  corrections?: { entry: number; line: number; saw: string; got: Value }[];
}

/** The last record of `crack --live`. */
export interface Standing {
  status: "open" | "waiting" | "cancelled" | "failed" | "narrowing" | "locked";
  entries: number;
  more_entries?: number;
  seconds?: number;
  count?: number;
  complete?: boolean;
  miss_chance?: number;
  likeliest?: { value: Value; share: number }[];
  /** What all candidates agree on. */
  next?: Value[];
  culprit?: number;
  error?: Failure;
}

export interface Bits {
  bits_observed: number;
  bits_unknown: number;
}

interface Answer {
  explain: Bits;
  solutions: Solution[];
}

export interface Crack {
  /** What the command line would be asked. */
  request: Request | null;
  job: Job;
  /** These stand from the last answer while a newer question runs. */
  standing?: Standing;
  solutions: Solution[];
  bits?: Bits;
  isCounting: boolean;
  /** The observations that they are about. */
  saw?: string;
  searchAnyway: () => void;
}

export const USUAL_NEXT = "32";

const SAW_FILE = "observations.txt";
const TYPING_PAUSE_MS = 120;
const LONGEST_INLINE = 100;

export function predictedExpression(address: Address): string {
  return address["crack.of"]?.trim() || (address["crack.predict"]?.trim() ?? "");
}

export function isSolved(standing: Standing | undefined): boolean {
  return standing?.status === "locked" || standing?.status === "narrowing";
}

export function isInObservations({ file }: Failure): boolean {
  return file === "--saw" || file === SAW_FILE;
}

function withOptions(request: Request, ...names: string[]): Request {
  const switches = names.map((name): Option => [name, null]);
  return { ...request, options: [...request.options, ...switches] };
}

function requestOf(address: Address, model: Model): Request | null {
  const key = (name: string): string => address[`crack.${name}`] ?? "";
  const [saw, hasValues] = [key("saw"), key("of").trim() !== ""];
  if (!hasEntries(saw)) return null;
  const isInline = saw.length <= LONGEST_INLINE && !saw.trimEnd().includes("\n");
  const space = spaceOf(address, "crack");
  const options: Option[] = [
    ...optional("of", key("of")),
    isInline ? ["saw", saw.trimEnd()] : ["file", SAW_FILE],
    ...(hasValues ? optional("column", key("column")) : optional("predict", key("predict"))),
    ...optional("next", predictedExpression(address) && (key("next").trim() || USUAL_NEXT)),
    ...optional("errors", key("errors")),
    ...switched("exhaustive", key("exhaustive") !== ""),
    ...space.options,
  ];
  const request = model.request("crack", options, space.free);
  return isInline ? request : { ...request, files: { ...request.files, [SAW_FILE]: saw } };
}

/** FNV-1a. */
function fingerprint(request: Request | null): string {
  let hash = 0x811c9dc5;
  for (const letter of JSON.stringify(request))
    hash = Math.imul(hash ^ letter.charCodeAt(0), 0x1000193);
  return (hash >>> 0).toString(36);
}

/** The last finished reply, with the text that it was asked about. */
function useFinished(job: Job<Answer, Standing>) {
  const kept = useRef<Job<Answer, Standing>>();
  if (job.state !== "running") kept.current = job.state === "done" ? job : undefined;
  const { request, items = [], answer } = kept.current ?? {};
  const saw = request?.files?.[SAW_FILE] ?? request?.options.find(([name]) => name === "saw")?.[1];
  const solutions = answer?.solutions ?? [];
  return { standing: items.at(-1), solutions, saw: typeof saw === "string" ? saw : undefined };
}

/**
 * `--live` stops counting bits once it has candidates. The search was then quick, unless it was
 * forced, so a plain `--explain` counts them. The last count stands until there is a newer one.
 */
function useBits(plain: Request | null, done: Job<Answer, Standing> | null, isForced: boolean) {
  const mustCount = plain && !isForced && isSolved(done?.items.at(-1));
  const counting = useAnswer<Answer>(mustCount ? withOptions(plain, "explain") : null);
  const kept = useRef<{ bits?: Bits; question?: string }>({});
  const bits = done?.answer?.explain ?? (mustCount ? counting.answer?.explain : undefined);
  const question = fingerprint(plain);
  if (bits || !plain || (done && !mustCount && kept.current.question !== question))
    kept.current = { bits, question };
  return { bits: kept.current.bits, isCounting: counting.state === "running" };
}

/** Asks as `--live` does: it puts off a long search, and finds what the candidates agree on. */
export function useCrack(): Crack {
  const address = useAddress();
  const plain = requestOf(address, useModel());
  const isForced = address["crack.go"] === fingerprint(plain);
  const lines = isForced ? ["go", "quit"] : ["quit"];
  const live = plain && { ...withOptions(plain, "live", "explain"), lines };
  const job = useAnswer<Answer, Standing>(live, TYPING_PAUSE_MS);
  const isDone = job.state === "done" && JSON.stringify(job.request) === JSON.stringify(live);
  return {
    ...useFinished(job),
    ...useBits(plain, isDone ? job : null, isForced),
    request: plain && isForced ? withOptions(plain, "force") : plain,
    job,
    searchAnyway: () => update({ "crack.go": fingerprint(plain) }),
  };
}
