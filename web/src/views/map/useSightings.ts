// Each square of a map starts afresh, while `crack` runs its observations one after another. So
// what one mark's expression changes must be put back before the next.
import type { Diagnostic, Value } from "../../engine/protocol";
import { optional } from "../../engine/protocol";
import { type Job, useAnswer } from "../../engine/useAnswer";
import { useOutline } from "../../model/outline";
import { useModel } from "../../model/useModel";
import type { MapAnswer } from "./answer";
import { gridOf, INTEGER, type Mark } from "./marks";
import { observation, resetEvent } from "./observations";

interface Sightings {
  /** The text for `--saw`, once it is known. */
  saw?: string;
  /** For each line of it, the mark that it tells of or follows. */
  owners?: Mark[];
  /** Why there can be none. */
  obstacle?: Diagnostic;
  /** The job that learns the state to put back. */
  start: Job;
}

const CHANGES_GLOBALS = {
  message: "These marks cannot be combined: their expression changes the model's globals.",
  hint: "Each square starts afresh, but one search would carry the changes from mark to mark. Use local variables, or keep one such mark.",
};
const SEED_ACCUMULATES = {
  message: "These marks cannot be combined: seed() builds on globals that it changes.",
  hint: "Each square starts afresh, but one search would seed again for each mark. Have seed() assign a global before it reads it, or keep one such mark.",
};
const LARGE_STATE = {
  message: "These marks cannot be combined: their expression changes a large generator state.",
  hint: "Each square starts afresh, but one search would carry the state from mark to mark. Keep one such mark, or use the Crack view.",
};
// In the model's language, which the reset is written in, 2^20 would be an exclusive or.
const ODD_SEED = { message: "To combine these marks, write the seed in plain digits." };

export function useSightings(marks: Mark[], map: MapAnswer | undefined, seed: string): Sightings {
  const model = useModel();
  const outline = useOutline();
  const callsSeed = (outline?.has_seed ?? false) && seed.trim() !== "";
  // Nothing need be put back after the last, so one that changes globals goes there.
  const sights = marks
    .flatMap((mark) => {
      const traits = map && gridOf(mark, map)?.traits;
      return map && traits ? [{ ...traits, mark, event: observation(mark, traits, map.area) }] : [];
    })
    .sort((a, b) => Number(a.writes_globals) - Number(b.writes_globals));
  const earlier = sights.slice(0, -1);
  const needsReset = earlier.some((sight) => sight.writes_state);
  const request = model.bare("run", [["expr", "0"], ...optional("seed", callsSeed ? "" : seed)]);
  const start = useAnswer<{ state: Record<string, Value> }>(needsReset ? request : null);
  const told = (reset?: string): Sightings => {
    const lines = sights.flatMap(({ mark, event }, at) =>
      (reset && earlier[at]?.writes_state ? [event, reset] : [event]).map((text) => ({
        mark,
        text,
      })),
    );
    const saw = lines.map(({ text }) => text).join("\n");
    return { start, saw, owners: lines.map(({ mark }) => mark) };
  };

  if (earlier.some((sight) => sight.writes_globals)) return { start, obstacle: CHANGES_GLOBALS };
  if (!needsReset) return told();
  if (callsSeed && outline?.seed_accumulates) return { start, obstacle: SEED_ACCUMULATES };
  if (callsSeed && !INTEGER.test(seed.trim())) return { start, obstacle: ODD_SEED };
  if (!outline) return { start };
  const isCurrent = JSON.stringify(start.request) === JSON.stringify(request);
  const state = isCurrent ? start.answer?.state : undefined;
  if (!state) return { start, obstacle: start.error };
  const reset = resetEvent(state, callsSeed ? seed.trim() : undefined);
  if (reset === undefined) return { start, obstacle: LARGE_STATE };
  return told(reset);
}
