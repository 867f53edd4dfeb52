// How far the observations go: the bits collected, and what to do next.
import type { JSX } from "preact";
import { update, useAddress } from "../../address";
import type { Failure } from "../../engine/protocol";
import { Panel } from "../../ui/controls";
import { JobStatus, Notice } from "../../ui/JobStatus";
import { type Crack, isInObservations, isSolved, type Standing } from "./question";
import { Solutions } from "./Solutions";
import { Start } from "./Start";

const UNITS = [
  ["years", 365.25 * 86400],
  ["days", 86400],
  ["hours", 3600],
  ["minutes", 60],
] as const;

function counted(count: number, one: string, many: string): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

function duration(seconds: number): string {
  const [unit, size] = UNITS.find(([, size]) => seconds >= 2 * size) ?? ["seconds", 1];
  const amount = Math.max(Math.round(seconds / size), 1);
  return amount < 1e6 ? `about ${counted(amount, "second", unit)}` : "over a million years";
}

function headline({ status, count = 0, seconds, error }: Standing): [text: string, tone: string] {
  if (status === "locked") return ["Cracked", "good"];
  if (status === "narrowing") return [`${counted(count, "candidate", "candidates")} left`, ""];
  if (status === "failed") return [error?.kind === "no" ? "Nothing fits" : "Nothing found", "bad"];
  if (status === "waiting" && seconds === undefined) return ["An entry may be wrong", ""];
  return [status === "open" ? "Keep going" : "Not searched yet", ""];
}

function Meter({ crack, entries }: { crack: Crack; entries: number }): JSX.Element | null {
  const { bits_observed: observed, bits_unknown: needed } = crack.bits ?? {};
  if (observed === undefined || !needed) return null;
  const text = `${observed.toFixed(1)} bits collected, of ${+needed.toFixed(1)} needed`;
  return (
    <div class="bits">
      <div
        role="meter"
        aria-label="Bits collected"
        aria-valuemin={0}
        aria-valuemax={needed}
        aria-valuenow={Math.min(observed, needed)}
        aria-valuetext={text}
        style={{ "--held": Math.min(observed / needed, 1) }}
      />
      <p>{text}</p>
      <p class="muted">from {counted(entries, "entry", "entries")}</p>
    </div>
  );
}

function Certainty({ standing }: { standing: Standing }): JSX.Element {
  const { status, count = 0, complete, miss_chance: miss } = standing;
  const odds = miss && miss < 0.01 && Number((1 / miss).toPrecision(2));
  const chance = odds
    ? `1 in ${odds < 1e15 ? odds.toLocaleString("en") : odds.toExponential(1)}`
    : `${((miss ?? 0) * 100).toFixed(0)}%`;
  return (
    <p>
      {status === "locked" &&
        (count === 1 ? "One candidate fits. " : `${count} candidates fit, and predict alike. `)}
      <span class="muted">
        {complete && "The search was complete: no other can fit."}
        {!complete && !miss && "The search was not complete: others may fit."}
        {!complete && miss && `The chance that the search missed the true one is about ${chance}.`}
      </span>
    </p>
  );
}

function AllowWrong(): JSX.Element {
  const more = (Number(useAddress()["crack.errors"]) || 0) + 1;
  return (
    <button type="button" onClick={() => update({ "crack.errors": String(more) })}>
      Allow {counted(more, "wrong entry", "wrong entries")}
    </button>
  );
}

function PutOff({ crack, standing }: { crack: Crack; standing: Standing }): JSX.Element {
  const { seconds } = standing;
  return (
    <>
      <p class="muted">
        {seconds === undefined
          ? "The search ran long and was stopped. A wrong entry can cause that."
          : `A search now would take ${duration(seconds)}. More entries, or fewer unknowns, may make it quick.`}
      </p>
      <div class="row">
        <button type="button" onClick={crack.searchAnyway}>
          Search anyway
        </button>
        {seconds === undefined && <AllowWrong />}
      </div>
    </>
  );
}

/** Without the names that the command line has for the observations. */
function placed(error: Failure): Failure {
  return isInObservations(error) ? { ...error, file: `line ${error.line}` } : error;
}

function Verdict({ crack, standing }: { crack: Crack; standing: Standing }): JSX.Element {
  const { status, more_entries: more, error } = standing;
  const [text, tone] = headline(standing);
  return (
    <div class={`stack verdict ${tone}`} data-state={crack.isCounting ? "running" : "done"}>
      <p class="headline" role="status">
        {text}
      </p>
      <Meter crack={crack} entries={standing.entries} />
      {more !== undefined && (
        <p>About {counted(more, "more entry", "more entries")} should settle it.</p>
      )}
      {isSolved(standing) && <Certainty standing={standing} />}
      {status === "waiting" && <PutOff crack={crack} standing={standing} />}
      {error && <Notice diagnostic={{ ...placed(error), excerpt: undefined }} tone="error" />}
      {error?.hint?.includes("--errors") && (
        <div class="row">
          <AllowWrong />
        </div>
      )}
      {isSolved(standing) && <Solutions crack={crack} />}
    </div>
  );
}

export function Evidence({ crack }: { crack: Crack }): JSX.Element {
  const { job, standing } = crack;
  // Where there is a standing, it tells of a failed search in its own way.
  const isTold = standing && (job.error?.kind === "no" || job.error?.kind === "limit");
  const error = job.error && !isTold && !standing?.error ? placed(job.error) : undefined;
  return (
    <Panel title="What that tells" class="evidence">
      <JobStatus job={{ ...job, error }} />
      {standing && <Verdict crack={crack} standing={standing} />}
      {!crack.request && <Start />}
    </Panel>
  );
}
