// One shuffle's opening hand, and its draws a turn at a time.
//
// Keys: "deck.seed" picks the shuffle, and "deck.played" is the turn that it has reached.
import type { JSX } from "preact";
import { update, useKey } from "../../address";
import { isLand, mainTypes } from "../../cards/card";
import { Mana } from "../../cards/Mana";
import { optional } from "../../engine/protocol";
import { useAnswer } from "../../engine/useAnswer";
import { Field } from "../../ui/controls";
import type { DeckAnswer } from "./answers";
import type { Deck } from "./list";
import { counted } from "./parts";
import { Answer, useMulligans } from "./questions";
import type { DeckState } from "./useDeck";

const LAST_TURN = 100;

function Face({ name, deck }: { name: string; deck: Deck }): JSX.Element {
  const card = deck.entries.find((entry) => entry.name === name)?.card;
  const colours = (card && isLand(card) ? card.produces : card?.colours) || "C";
  const style = { "--from": `var(--mana-${colours[0]})`, "--to": `var(--mana-${colours.at(-1)})` };
  return (
    <li
      class={card && isLand(card) ? "deck-face land" : "deck-face"}
      style={style}
      title={card?.text}
    >
      <b>{name}</b>
      <span>
        <Mana text={card?.mana_cost ?? ""} />
      </span>
      <small>
        {card ? mainTypes(card) : "unknown"} {card?.power && `${card.power}/${card.toughness}`}
      </small>
    </li>
  );
}

function Pile(props: {
  label: string;
  note?: string;
  names: string[];
  deck: Deck;
}): JSX.Element | null {
  if (!props.names.length) return null;
  return (
    <>
      <h3>
        {props.label} {props.note}
      </h3>
      <ol class="deck-pile" aria-label={props.label}>
        {props.names.map((name, index) => (
          <Face key={index} name={name} deck={props.deck} />
        ))}
      </ol>
    </>
  );
}

export function SampleHand({ state }: { state: DeckState }): JSX.Element {
  const { deck } = state;
  const [seed, setSeed] = useKey("deck.seed", "1");
  const [turn, setTurn] = useKey("deck.played", "1");
  const rule = useMulligans(deck);
  const request = state.request([
    ["hand", null],
    ...optional("seed", seed),
    ["turn", turn],
    ...rule.options,
  ]);
  const job = useAnswer<DeckAnswer>(request);
  const { mulligans = 0, hand = [], bottom = [], draws = [] } = job.answer?.hands?.[0] ?? {};
  const nextSeed = /^\d{1,15}$/.test(seed) ? `${Number(seed) + 1}` : "1";
  return (
    <>
      <div class="fields">
        <button
          type="button"
          class="primary"
          onClick={() => update({ "deck.seed": nextSeed, "deck.played": undefined })}
        >
          New shuffle
        </button>
        <button
          type="button"
          disabled={Number(turn) >= LAST_TURN}
          onClick={() => setTurn(`${Number(turn) + 1}`)}
        >
          Draw for turn {Number(turn) + 1}
        </button>
        <Field label="Seed" size={6} value={seed} onChange={setSeed} />
      </div>
      {rule.controls}
      <Answer deck={deck} request={request} job={job}>
        <Pile
          label="Opening hand"
          note={mulligans ? `after ${counted(mulligans, "mulligan")}` : ""}
          names={hand}
          deck={deck}
        />
        <Pile label="Put on the bottom" names={bottom} deck={deck} />
        <Pile label="Draws" note={`to turn ${turn}`} names={draws} deck={deck} />
      </Answer>
    </>
  );
}
