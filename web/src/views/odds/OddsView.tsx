// The chance of each value of an expression.
//
// Keys, after "odds.": "expr", "given", "vs" and "samples" are the command's, "mode" is the kind of
// chance that is drawn, and the rest are a search space.
import "./odds.css";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { type Address, update, useAddress, useKey } from "../../address";
import { type Option, optional } from "../../engine/protocol";
import { type Outline, useOutline } from "../../model/outline";
import { someSeeds, SPACE_KEYS, SpaceFields, spaceOf } from "../../model/space";
import { suggestions } from "../../model/suggest";
import { type Question, useQuestion } from "../../model/useQuestion";
import { CommandLine } from "../../ui/CommandLine";
import { Field, Panel, Select } from "../../ui/controls";
import { JobStatus } from "../../ui/JobStatus";
import type { Odds } from "./answer";
import { Compare } from "./Compare";
import { useExport } from "./Export";
import { Result } from "./Result";

const SOME_SAMPLES = "1e5";

const METHODS = [
  ["", "Exact"],
  ["1e4", "10,000 samples"],
  [SOME_SAMPLES, "100,000 samples"],
  ["1e6", "A million samples"],
] as const;

const BASES = [
  ["ideal", "Ideal draws"],
  ["real", "The real generator"],
] as const;

function firstSpace(outline: Outline | undefined): Address {
  if (outline?.has_seed) return { "odds.seeds": someSeeds(outline) };
  return outline?.state.length ? { "odds.all-states": "1" } : { "odds.unknown": "" };
}

function Fields({ expr, free }: { expr: string; free: string[] }): JSX.Element {
  const address = useAddress();
  const outline = useOutline();
  const [given, setGiven] = useKey("odds.given");
  const [samples, setSamples] = useKey("odds.samples");
  const keys = SPACE_KEYS.map((key) => `odds.${key}`);
  const basis = keys.some((key) => address[key] !== undefined) ? "real" : "ideal";
  const noSpace = Object.fromEntries(keys.map((key) => [key, undefined]));
  // An empty "within" keeps the fields open while no start point is chosen.
  const realSpace = { "odds.within": "", ...firstSpace(outline) };
  const isListed = METHODS.some(([value]) => value === samples);
  return (
    <>
      <div class="fields">
        <Field
          label="Odds of"
          list="odds-suggestions"
          placeholder="uniform(1, 6) + uniform(1, 6)"
          value={expr}
          onChange={(text) => update({ "odds.expr": text })}
        />
        <datalist id="odds-suggestions">
          {suggestions(outline).map((one) => (
            <option key={one.expr} value={one.expr} />
          ))}
        </datalist>
        <Field
          label="Given that"
          size={16}
          placeholder="anything"
          value={given}
          onChange={setGiven}
        />
        <Select
          label="Over"
          value={basis}
          choices={BASES}
          onChange={(next) => update(next === "real" ? realSpace : noSpace)}
        />
        <Select
          label="Method"
          value={samples}
          choices={isListed ? METHODS : [...METHODS, [samples, `${samples} samples`]]}
          onChange={setSamples}
        />
      </div>
      {basis === "real" && <SpaceFields view="odds" />}
      <Compare free={free} />
    </>
  );
}

/** On a phone it starts folded, so that the chart is on the first screen. */
function QuestionPanel({ expr, free }: { expr: string; free: string[] }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const fold = (
    <button type="button" class="odds-fold" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
      {isOpen ? (
        "Hide"
      ) : (
        <>
          Edit <code>{expr}</code>
        </>
      )}
    </button>
  );
  return (
    <Panel
      title="Question"
      class={isOpen ? "odds-question" : "odds-question folded"}
      actions={fold}
    >
      <Fields expr={expr} free={free} />
    </Panel>
  );
}

function Remedies({ question }: { question: Question<Odds, never> }): JSX.Element | null {
  const { job, isOutdated, force } = question;
  const canSample = !isOutdated && job.error?.hint?.includes("--samples");
  if (!canSample && !force) return null;
  return (
    <div class="row">
      {canSample && (
        <button
          type="button"
          class="primary"
          onClick={() => update({ "odds.samples": SOME_SAMPLES })}
        >
          Estimate from 100,000 samples
        </button>
      )}
      {force && (
        <button type="button" onClick={force}>
          Work it out anyway
        </button>
      )}
    </div>
  );
}

export function OddsView(): JSX.Element {
  const address = useAddress();
  const outline = useOutline();
  const expr = address["odds.expr"] ?? suggestions(outline)[0]?.expr ?? "";
  const { options: space, free } = spaceOf(address, "odds");
  const flags = ["given", "vs", "samples"].flatMap((key) => optional(key, address[`odds.${key}`]));
  const options: Option[] | null = expr.trim() ? [["expr", expr], ...flags, ...space] : null;
  const question = useQuestion<Odds>("odds", options, { free });
  const { request, job, isOutdated } = question;
  const odds = !job.error && job.answer?.outcomes ? (job.answer as Odds) : undefined;
  const saving = useExport(odds && !isOutdated ? request : null);
  return (
    <>
      <QuestionPanel expr={expr} free={free} />
      <Panel title="Odds" class="odds" actions={saving.buttons}>
        <JobStatus job={job} />
        {saving.job.state !== "idle" && <JobStatus job={saving.job} />}
        <Remedies question={question} />
        {!request && (
          <p class="muted">Type an expression to see the chance of each of its values.</p>
        )}
        {odds && (
          <div class={`stack ${isOutdated ? "outdated" : ""}`} aria-busy={isOutdated}>
            <Result odds={odds} expr={expr} />
          </div>
        )}
      </Panel>
      <CommandLine request={request} />
    </>
  );
}
