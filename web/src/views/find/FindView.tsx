// The seeds, frames or params where a condition holds.
//
// Keys, after "find.": "cond", "best" and "limit" are the command's, "show" has a column on each
// line, and the rest are a search space.
import "./find.css";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { type Address, update, useAddress, useKey } from "../../address";
import { download } from "../../engine/files";
import { type Option, optional } from "../../engine/protocol";
import { type Outline, useOutline } from "../../model/outline";
import { someSeeds, SPACE_KEYS, SpaceFields, spaceOf } from "../../model/space";
import { suggestions } from "../../model/suggest";
import { type Question, useQuestion } from "../../model/useQuestion";
import { CommandLine } from "../../ui/CommandLine";
import { Field, Panel } from "../../ui/controls";
import { JobStatus } from "../../ui/JobStatus";
import { LongTable } from "../../ui/LongTable";
import { columnsOf, csvOf, type Match, type Search } from "./matches";
import { Verdict } from "./Verdict";

function firstSpace(outline: Outline): Address {
  const { has_seed, state, params } = outline;
  if (has_seed) return { "find.seeds": someSeeds(outline) };
  if (state.length) return { "find.within": "0..9999" };
  return { "find.unknown": params.find(({ ranged }) => ranged)?.name ?? "" };
}

/** Puts a question that suits the model into an address that has none. */
function useFirstQuestion(address: Address): void {
  const outline = useOutline();
  const isBlank = address["find.cond"] === undefined;
  const hasSpace = SPACE_KEYS.some((key) => address[`find.${key}`] !== undefined);
  useLayoutEffect(() => {
    const [call] = suggestions(outline);
    if (!isBlank || !outline || !call) return;
    const cond = call.isBool ? call.expr : `${call.expr} == 1`;
    update({ "find.cond": cond, ...(hasSpace ? {} : firstSpace(outline)) });
  }, [isBlank, hasSpace, outline]);
}

function optionsOf(address: Address, space: Option[]): Option[] | null {
  const cond = optional("cond", address["find.cond"]);
  const shown = (address["find.show"] ?? "").split("\n").flatMap((line) => optional("show", line));
  const flags = ["best", "limit"].flatMap((key) => optional(key, address[`find.${key}`]));
  const hasUnknown = space.some(([name]) => name !== "seed" && name !== "state");
  return cond.length && hasUnknown ? [...cond, ...space, ...shown, ...flags] : null;
}

function Fields(): JSX.Element {
  const [cond, setCond] = useKey("find.cond");
  const [show, setShow] = useKey("find.show");
  const [best, setBest] = useKey("find.best");
  const [limit, setLimit] = useKey("find.limit");
  return (
    <>
      <div class="fields">
        <Field label="Find where" placeholder="a condition" value={cond} onChange={setCond} />
      </div>
      <SpaceFields view="find" />
      <div class="fields find-columns">
        <label class="field wide">
          <span>Also show, one a line</span>
          <textarea
            rows={show.split("\n").length}
            wrap="off"
            spellcheck={false}
            autocapitalize="off"
            placeholder="no more columns"
            value={show}
            onInput={(event) => setShow(event.currentTarget.value)}
          />
        </label>
        <Field label="Highest first" placeholder="in order" value={best} onChange={setBest} />
        <Field label="Most rows" size={9} placeholder="100" value={limit} onChange={setLimit} />
      </div>
    </>
  );
}

function Matches({ question }: { question: Question<Search, Match> }): JSX.Element {
  const { request, job, isOutdated, force } = question;
  const count = job.items.length;
  const columns = job.request ? columnsOf(job.request, job.items) : [];
  const isShown = (!isOutdated || job.state === "running") && (count > 0 || job.answer?.complete);
  const isWhole = job.answer?.complete && job.answer.count === count;
  const save = (): void =>
    download(isWhole ? "matches.csv" : "some-matches.csv", csvOf(columns, count));
  const number = { heading: "#", class: "muted rank", text: (row: number) => String(row + 1) };
  const action = (
    <button type="button" disabled={!count || isOutdated} onClick={save}>
      Export CSV
    </button>
  );
  return (
    <Panel title="Matches" actions={action}>
      <JobStatus job={job.error?.kind === "no" && isShown ? { ...job, error: undefined } : job} />
      {force && (
        <div class="row">
          <button type="button" class="primary" onClick={force}>
            Search anyway
          </button>
        </div>
      )}
      {!request && (
        <p class="muted">
          Type a condition, and say what to try: a range of seeds, a range of steps, or a param.
        </p>
      )}
      {isShown && (
        <div class={`stack ${isOutdated ? "outdated" : ""}`} aria-busy={isOutdated}>
          <Verdict job={job} />
          {count > 0 && (
            <LongTable
              key={JSON.stringify(job.request?.options)}
              label="Rows"
              columns={[number, ...columns]}
              count={count}
            />
          )}
        </div>
      )}
    </Panel>
  );
}

export function FindView(): JSX.Element {
  const address = useAddress();
  useFirstQuestion(address);
  const { options, free } = spaceOf(address, "find");
  const asked = optionsOf(address, options);
  const question = useQuestion<Search, Match>("find", asked, { free, stream: true });
  return (
    <>
      <Panel title="Question" class="find-question">
        <Fields />
      </Panel>
      <Matches question={question} />
      <CommandLine request={question.request} />
    </>
  );
}
