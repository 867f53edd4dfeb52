// Questions that suit a model, for a view that has been given none.
import type { ModelFunction, Outline } from "./outline";

export interface Suggestion {
  expr: string;
  isBool: boolean;
}

const BOOL = /^(bool|boolean)$/;
const FLOAT = /^(float|double|f32|f64)$/;
const INTEGER = /^([iu]\d+|u?int\d+_t|((un)?signed ?)?(u?int|u?long|u?short|char|byte)?( long)?)$/;

// A generator's own values are too many to look at, so they are cut down to a die or a coin.
function callOf(called: ModelFunction, isGenerator: boolean): Suggestion[] {
  const { name, type, arguments: inputs } = called;
  if (!inputs.every((input) => INTEGER.test(input.type))) return [];
  const call = `${name}(${inputs.map(() => 6).join(", ")})`;
  if (BOOL.test(type)) return [{ expr: call, isBool: true }];
  if (FLOAT.test(type)) return [{ expr: `${call} < 0.25`, isBool: true }];
  if (!INTEGER.test(type)) return [];
  return [{ expr: isGenerator && !inputs.length ? `${call} % 6` : call, isBool: false }];
}

/** The likeliest first. */
export function suggestions(outline: Outline | undefined): Suggestion[] {
  if (!outline) return [];
  const usable = outline.functions.filter(({ name }) => name !== "seed" && name !== "step");
  const isGenerator = outline.functions.some(({ name, line }) => name === "step" && line !== null);
  const rank = ({ line, arguments: inputs, draws }: ModelFunction): number =>
    (draws ? 0 : 200) +
    (line === null ? 100 : 0) +
    (isGenerator ? Math.abs(inputs.length - 1) : inputs.length);
  const calls = usable
    .sort((a, b) => rank(a) - rank(b))
    .flatMap((called) => callOf(called, isGenerator || called.line === null));
  return [...new Map(calls.map((call) => [call.expr, call])).values()];
}
