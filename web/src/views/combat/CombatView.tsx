// The Combat view: set up a board, and step through its best line.
//
// Keys, after "combat.": "board" is its text, once it is not the example; "turns", "time" and
// "advise" are the question; "step" is the place in the line; "card" is the creature being changed,
// as "defender.2"; "text" is "on" while the text shows.
import "./combat.css";
import type { JSX } from "preact";
import { update, useAddress } from "../../address";
import { optional, switched } from "../../engine/protocol";
import { useAnswer } from "../../engine/useAnswer";
import { CommandLine } from "../../ui/CommandLine";
import { Panel, Segments } from "../../ui/controls";
import { JobStatus } from "../../ui/JobStatus";
import { type Answer, type Side, SIDES, whole } from "./answer";
import { BoardPanel } from "./BoardPanel";
import { Counter } from "./Counter";
import { StepList } from "./Steps";
import { isSameRequest, useBoard } from "./useBoard";
import { TITLES, verdictOf } from "./wording";

const DEFAULT_TURNS = "3";
const DEFAULT_SECONDS = "10";
const MOST_TURNS = 20;
const MOST_SECONDS = 600;

function Question(props: { advised: Side; turns: string; time: string }): JSX.Element {
  const set = (key: string) => (value: string | number) =>
    update({ [key]: String(value), "combat.step": undefined });
  return (
    <div class="fields">
      <div class="field">
        <span>Advise the</span>
        <Segments
          label="Side to advise"
          value={props.advised}
          choices={SIDES.map((side) => [side, TITLES[side]] as const)}
          onChange={set("combat.advise")}
        />
      </div>
      <Counter
        label="Turns ahead"
        value={Number(props.turns)}
        least={1}
        most={MOST_TURNS}
        onChange={set("combat.turns")}
      />
      <Counter
        label="Time limit (s)"
        value={Number(props.time)}
        least={1}
        most={MOST_SECONDS}
        onChange={set("combat.time")}
      />
    </div>
  );
}

function Verdict({ answer }: { answer: Answer }): JSX.Element {
  const { badge, tone, headline, notes } = verdictOf(answer);
  return (
    <div class={`combat-verdict ${tone}`} role="status" aria-label="Verdict">
      <p>
        <span class={`badge ${tone}`}>{badge}</span>
      </p>
      <p class="combat-headline">{headline}</p>
      {notes.map((note) => (
        <p key={note}>{note}</p>
      ))}
    </div>
  );
}

function NotModelled({ rules }: { rules: Answer["not_modelled"] }): JSX.Element | null {
  if (!rules.length) return null;
  return (
    <div class="notice warning" role="note" aria-label="Not modelled">
      <strong>Not modelled, and may change the answer</strong>
      {rules.map(({ creature, side, text }, index) => (
        <p key={index}>{`The ${side}'s ${creature}: ${text}`}</p>
      ))}
    </div>
  );
}

export function CombatView(): JSX.Element {
  const address = useAddress();
  const { "combat.turns": turns = DEFAULT_TURNS, "combat.time": time } = address;
  const advised = address["combat.advise"] === "defender" ? "defender" : "attacker";
  const state = useBoard();
  const request = state.request([
    ...optional("turns", turns),
    ...switched("blocks", advised === "defender"),
    ...optional("timeout", time),
  ]);
  const job = useAnswer<Answer>(request);
  const shown = whole(job.answer);
  const answer = isSameRequest(job.request, request) ? shown : undefined;
  const wanted = Math.max(0, Math.trunc(Number(address["combat.step"])) || 0);
  const step = Math.min(wanted, answer?.line.length ?? 0);
  const onStep = (next: number): void => update({ "combat.step": next ? String(next) : undefined });
  // The verdict tells of the time limit, so that is no error here.
  const status = shown ? { ...job, error: undefined } : job;
  return (
    <div class="combat">
      <div class="combat-columns">
        <Panel title="Best play" class="combat-advice">
          <Question {...{ advised, turns }} time={time ?? DEFAULT_SECONDS} />
          {advised === "defender" && (
            <p class="muted">The creatures marked as attacking attack, or else all that can.</p>
          )}
          {shown && (
            <div class="stack combat-answer" inert={!answer}>
              <Verdict answer={shown} />
              <NotModelled rules={shown.not_modelled} />
              <StepList answer={shown} {...{ step, onStep }} />
            </div>
          )}
          <JobStatus job={status} />
        </Panel>
        <BoardPanel {...{ state, advised, answer, step, onStep }} />
      </div>
      <CommandLine request={request} />
    </div>
  );
}
