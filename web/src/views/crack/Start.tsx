// Help for an empty view: expressions to watch, and observations to practise on.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { linkTo, navigate, update, useAddress, useKey } from "../../address";
import { ask } from "../../engine/ask";
import type { Failure, Option, Value } from "../../engine/protocol";
import { type ModelFunction, useOutline } from "../../model/outline";
import { useModel } from "../../model/useModel";
import { Field } from "../../ui/controls";
import { valueText } from "../../ui/format";
import { Notice } from "../../ui/JobStatus";
import { appendValues } from "./entries";
import { DROPPERS } from "./example";
import { widthOf } from "./keys";
import { USUAL_NEXT } from "./question";

const MOST_SUGGESTED = 5;
const MOST_PRACTISED = 2048;
const SAMPLE_ARGUMENTS = ["", "64", "1, 6"];

function callOf({ name, arguments: given }: ModelFunction): string[] {
  const sample = SAMPLE_ARGUMENTS[given.length];
  return sample === undefined ? [] : [`${name}(${sample})`];
}

export function Suggestions(): JSX.Element | null {
  const draws = useOutline()?.functions.filter((one) => one.draws) ?? [];
  const calls = [...new Set(draws.flatMap(callOf))].slice(0, MOST_SUGGESTED);
  if (!calls.length) return null;
  return (
    <div class="row" role="group" aria-label="Suggested expressions">
      <span class="muted">Try</span>
      {calls.map((call) => (
        <button key={call} type="button" class="mono" onClick={() => update({ "crack.of": call })}>
          {call}
        </button>
      ))}
    </div>
  );
}

/** Fills in both what was seen and what then happened, from one run of the model. */
function Practice({ of }: { of: string }): JSX.Element {
  const address = useAddress();
  const model = useModel();
  const [seed, setSeed] = useKey("crack.practice-seed", "42");
  const [count, setCount] = useKey("crack.practice-count", "128");
  const [error, setError] = useState<Failure>();
  const generate = async (): Promise<void> => {
    const seen = Number(count);
    if (!Number.isInteger(seen) || seen < 1 || seen > MOST_PRACTISED)
      return setError({ kind: "input", message: `ask for 1 to ${MOST_PRACTISED} values` });
    const options: Option[] = [
      ["expr", of],
      ["seed", seed],
      ["n", String(seen + Number(USUAL_NEXT))],
    ];
    const reply = await ask<{ values: Value[] }>(model.request("run", options));
    setError(reply.error);
    if (reply.error) return;
    const values = reply.answer?.values ?? [];
    const areLamps = typeof values[0] === "boolean";
    const texts = values.map((value) => valueText(areLamps ? Number(value) : value));
    const lay = (part: string[]) => appendValues("", 0, part, areLamps ? widthOf(address) : 8);
    navigate({
      ...address,
      "crack.saw": `# Practice: made by the model from seed ${seed}\n${lay(texts.slice(0, seen))}`,
      "crack.then": lay(texts.slice(seen)),
      "crack.input": areLamps ? "lamps" : "text",
    });
  };
  return (
    <>
      <p>No game at hand? The model can make some to practise on.</p>
      <div class="fields">
        <Field label="From seed" size={8} value={seed} onChange={setSeed} />
        <Field label="Values" size={5} value={count} onChange={setCount} />
        <button type="button" class="primary" onClick={() => void generate()}>
          Make observations
        </button>
      </div>
      {error && <Notice diagnostic={error} tone="error" />}
    </>
  );
}

export function Start(): JSX.Element {
  const of = useAddress()["crack.of"]?.trim();
  return (
    <>
      <p class="muted">
        Each value that you see gives away a few bits of the generator’s hidden state. With enough
        of them, only one state fits, and it tells what comes next.
      </p>
      {of ? <Practice of={of} /> : <p>Say which expression you watched, then enter its values.</p>}
      <p>
        <a href={linkTo(DROPPERS)}>See it done with Minecraft’s droppers</a>
      </p>
    </>
  );
}
