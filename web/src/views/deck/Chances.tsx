// The chance of a condition on each turn: the user's own, or that of a land for every turn.
import type { JSX } from "preact";
import { useAnswer } from "../../engine/useAnswer";
import { percent } from "../../ui/format";
import type { DeckAnswer, TurnChance } from "./answers";
import { ChanceCell, ChanceChart } from "./parts";
import { Answer, useMulligans, useWant } from "./questions";
import type { DeckState } from "./useDeck";

function ByTurn({ label, turns }: { label: string; turns: TurnChance[] }): JSX.Element {
  return (
    <>
      <h3>{label}</h3>
      <ChanceChart label={label} bars={turns.map((one) => [`${one.turn}`, one])} />
      <details>
        <summary>As a table</summary>
        <table aria-label={label}>
          <thead>
            <tr>
              <th scope="col">Turn</th>
              <th scope="col" class="number">
                Chance
              </th>
            </tr>
          </thead>
          <tbody>
            {turns.map((one) => (
              <tr key={one.turn}>
                <th scope="row">{one.turn}</th>
                <ChanceCell chance={one} />
              </tr>
            ))}
          </tbody>
        </table>
      </details>
    </>
  );
}

function Headline({ chance, what }: { chance?: TurnChance; what: string }): JSX.Element | null {
  if (!chance) return null;
  return (
    <p class="deck-headline" role="status">
      <strong>{percent(chance.probability)}</strong> {what} by turn {chance.turn}
      <span class="mono muted">{chance.probability}</span>
    </p>
  );
}

export function LandDrops({ state }: { state: DeckState }): JSX.Element {
  const mulligans = useMulligans(state.deck);
  const request = state.request([["want", 'count("t:land") >= turn'], ...mulligans.options]);
  const job = useAnswer<DeckAnswer>(request);
  const turns = job.answer?.by_turn ?? [];
  return (
    <>
      {mulligans.controls}
      <Answer deck={state.deck} request={request} job={job}>
        <Headline chance={turns[2]} what="that you have three lands" />
        <ByTurn label="The chance of having as many lands as turns, by turn" turns={turns} />
      </Answer>
    </>
  );
}

export function WantChances({ state }: { state: DeckState }): JSX.Element {
  const want = useWant(state);
  const mulligans = useMulligans(state.deck);
  const request = want.text.trim()
    ? state.request([["want", want.text], ...mulligans.options])
    : null;
  const job = useAnswer<DeckAnswer>(request);
  const turns = job.answer?.by_turn ?? [];
  return (
    <>
      {want.controls}
      {mulligans.controls}
      <Answer deck={state.deck} request={request} job={job}>
        <Headline chance={turns[Number(want.turn) - 1]} what="that you have it" />
        <ByTurn label="The chance by each turn" turns={turns} />
      </Answer>
    </>
  );
}
