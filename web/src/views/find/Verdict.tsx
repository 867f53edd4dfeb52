// How many matches there are, and whether there can be more.
import type { JSX } from "preact";
import { update } from "../../address";
import type { Job } from "../../engine/useAnswer";
import type { Match, Search } from "./matches";

type Ending = "searching" | "complete" | "limit" | "incomplete";

const BADGES: Record<Ending, [tone: string, text: string]> = {
  searching: ["", "Searching"],
  complete: ["good", "Complete"],
  limit: ["warning", "Stopped at the limit"],
  incomplete: ["warning", "Incomplete"],
};

const MOST_ROWS = 10_000_000;

function endingOf({ answer, error, state, items, request }: Job<Search, Match>): Ending {
  if (!answer) return state === "running" ? "searching" : "incomplete";
  if (answer.complete && (!error || error.kind === "no")) return "complete";
  const isRanked = request?.options.some(([name]) => name === "best");
  return !error && !isRanked && items.length === answer.limit ? "limit" : "incomplete";
}

export function Verdict({ job }: { job: Job<Search, Match> }): JSX.Element {
  const ending = endingOf(job);
  const [tone, text] = BADGES[ending];
  const listed = job.items.length;
  const { count = listed, miss_chance: miss, limit = 0 } = job.answer ?? {};
  const more = Math.min(10 * limit, MOST_ROWS);
  return (
    <div class="row find-verdict">
      <span class={`badge ${tone}`}>{text}</span>
      <p role="status" aria-busy={ending === "searching"}>
        <b>{count === 1 ? "1 match" : `${count.toLocaleString("en")} matches`}</b>
        {ending === "searching" ? " so far" : "."}
        {count > listed && ` The best ${listed.toLocaleString("en")} are listed.`}
        {ending === "complete" && " No other can exist in this search."}
        {(ending === "limit" || ending === "incomplete") && " There may be more."}
        {Number(miss) > 0 && ` A match is missed with chance ${Number(miss).toPrecision(2)}.`}
      </p>
      {(ending === "limit" || count > listed) && more > limit && (
        <button type="button" onClick={() => update({ "find.limit": String(more) })}>
          List up to {more.toLocaleString("en")}
        </button>
      )}
    </div>
  );
}
