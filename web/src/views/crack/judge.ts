// Judges what then happened against the prediction, entry by entry.
import { useEffect, useState } from "preact/hooks";
import { ask } from "../../engine/ask";
import type { Failure, Option, Request, Value } from "../../engine/protocol";
import type { Model } from "../../model/useModel";
import { valueText } from "../../ui/format";
import { type Entry, findEntries, isSkip, lampOf, replaceEntry } from "./entries";
import type { Solution } from "./question";

/** For each entry: whether it came as predicted, or undefined if it was unseen or not judged. */
export type Verdicts = (boolean | undefined)[];

export interface Trial {
  /** A `run` of the predicted expression, from where the observations end. */
  replay: Request;
  predicted: Value[];
  then: string;
}

export interface Judgement {
  verdicts: Verdicts;
  error?: Failure;
}

const THEN_FILE = "then.txt";

const NOT_LINED_UP: Failure = {
  kind: "input",
  message: "these entries cannot be lined up with the prediction",
  hint: "leave only the values, apart by spaces or lines",
};

export function replayOf(model: Model, expr: string, solution: Solution): Request {
  const params = Object.entries(solution.params ?? {});
  const options: Option[] = [
    ["expr", expr],
    ["state", JSON.stringify(solution.after)],
    ...params.map(([name, value]): Option => ["set", `${name}=${valueText(value)}`]),
  ];
  return model.request("run", options, Object.keys(solution.params ?? {}));
}

/** Those that the prediction speaks of. After a skip they no longer line up with it. */
function comparable(entries: Entry[], predicted: Value[]): Entry[] {
  const skip = entries.findIndex(isSkip);
  return entries.slice(0, Math.min(predicted.length, skip < 0 ? Infinity : skip));
}

/** Where the words leave no doubt. */
function plainVerdict(entry: Entry, predicted: Value | undefined): boolean | undefined {
  const lamp = lampOf(entry);
  if (typeof predicted === "boolean" && lamp && lamp !== "unseen")
    return predicted === (lamp === "on");
  return entry.text === valueText(predicted) ? true : undefined;
}

/** The text with each entry that is known to differ made unseen, so that a replay gets past it. */
function masked(text: string, verdicts: Verdicts): string {
  const entries = findEntries(text, "values") ?? [];
  // From the end, so that no edit moves the entries still to come, nor splits their repeat.
  let edited: Entry | undefined;
  return verdicts.reduceRight((rest, verdict, index) => {
    if (verdict !== false) return rest;
    const isSplit = edited?.start === entries[index]?.start;
    edited = (isSplit ? findEntries(rest, "values") : entries)?.[index];
    return edited ? replaceEntry(rest, edited, "?") : rest;
  }, text);
}

/** A state leaves out the model's plain globals, so a replay from it may go another way. */
async function replaysAlike({ replay, predicted }: Trial, signal: AbortSignal): Promise<boolean> {
  const options: Option[] = [...replay.options, ["n", String(predicted.length)]];
  const { answer } = await ask<{ values: Value[] }>({ ...replay, options }, signal);
  return JSON.stringify(answer?.values) === JSON.stringify(predicted);
}

/** `run --against` stops at the first difference, so it is asked once more for each. */
async function judge(trial: Trial, signal: AbortSignal): Promise<Judgement> {
  const { replay, predicted, then } = trial;
  const all = findEntries(then, "values");
  if (!all) return { verdicts: [], error: { kind: "input", message: "too many entries to judge" } };
  const entries = comparable(all, predicted);
  const verdicts = entries.map((entry, index) => plainVerdict(entry, predicted[index]));
  if (!(await replaysAlike(trial, signal))) return { verdicts };
  const options: Option[] = [...replay.options, ["against", THEN_FILE]];
  for (;;) {
    const files = { ...replay.files, [THEN_FILE]: masked(then, verdicts) };
    const request = { ...replay, options, files };
    const { answer, error } = await ask<{ entries: number; fitted: number }>(request, signal);
    const { fitted = 0, entries: count } = answer ?? {};
    const isPast = count === all.length && fitted >= entries.length;
    if (!isPast && error && error.kind !== "no") return { verdicts, error };
    if (count !== all.length || verdicts[fitted] === false)
      return { verdicts: [], error: NOT_LINED_UP };
    for (const [index, entry] of entries.slice(0, fitted).entries())
      if (lampOf(entry) !== "unseen") verdicts[index] ??= true;
    if (isPast) return { verdicts };
    verdicts[fitted] = false;
  }
}

/** The last judgement stands while a newer one is made. */
export function useJudgement(trial: Trial | null): Judgement & { isPending: boolean } {
  const content = trial && JSON.stringify(trial);
  const [made, setMade] = useState<Judgement & { content?: string }>({ verdicts: [] });
  useEffect(() => {
    if (!content) return setMade({ verdicts: [] });
    const control = new AbortController();
    void judge(JSON.parse(content) as Trial, control.signal).then((judgement) => {
      if (!control.signal.aborted) setMade({ ...judgement, content });
    });
    return () => control.abort();
  }, [content]);
  if (!content) return { verdicts: [], isPending: false };
  return { ...made, isPending: made.content !== content };
}
