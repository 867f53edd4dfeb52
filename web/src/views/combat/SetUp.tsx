// The board before any combat, where it is changed.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { update, useAddress } from "../../address";
import type { Board, Creature, Side } from "./answer";
import { MOST_CREATURES, NEW_CREATURE, replaced, withArmy } from "./board";
import { CardFinder } from "./CardFinder";
import { Counter } from "./Counter";
import { CreatureEditor } from "./CreatureEditor";
import { CreatureFace } from "./CreatureFace";
import { TITLES } from "./wording";

const MOST_LIFE = 999_999;

interface Props {
  board: Board;
  advised: Side;
  onChange: (board: Board) => void;
}

/** The place of the creature whose editor is open, if it is on this side. */
function useChosen(side: Side): [number, (place?: number) => void] {
  const [chosenSide, place] = useAddress()["combat.card"]?.split(".") ?? [];
  return [
    chosenSide === side ? Number(place) : -1,
    (next) => update({ "combat.card": next === undefined ? undefined : `${side}.${next}` }),
  ];
}

function Card(props: { creature: Creature; isOpen: boolean; onClick: () => void }): JSX.Element {
  const { creature, isOpen, onClick } = props;
  const states = (["tapped", "sick", "attacking"] as const).filter((state) => creature[state]);
  return (
    <button
      type="button"
      class={`combat-card ${states.join(" ")}`}
      aria-expanded={isOpen}
      onClick={onClick}
    >
      <CreatureFace {...{ creature, states }} />
    </button>
  );
}

function Army({ board, side, advised, onChange }: Props & { side: Side }): JSX.Element {
  const { life, creatures } = board[side];
  const [place, choose] = useChosen(side);
  const chosen = creatures[place];
  const isFull = creatures.length >= MOST_CREATURES;
  const put = (...others: Creature[]): void => onChange(replaced(board, side, place, others));
  const add = (creature: Creature): void => {
    onChange(withArmy(board, side, { creatures: [...creatures, creature] }));
    choose(creatures.length);
  };

  // The editor takes the focus with it when it closes, so that goes back to where its card was.
  const cards = useRef<HTMLDivElement>(null);
  const refocus = useRef<number>();
  const close = (): void => {
    refocus.current = place;
    choose();
  };
  useLayoutEffect(() => {
    if (refocus.current !== undefined)
      cards.current?.querySelectorAll("button")[refocus.current]?.focus();
    refocus.current = undefined;
  });

  return (
    <section class={`combat-side ${side}`} aria-label={TITLES[side]}>
      <header>
        <h3>{TITLES[side]}</h3>
        <Counter
          label="Life"
          name={`${TITLES[side]}'s life`}
          value={life}
          least={1}
          most={MOST_LIFE}
          onChange={(life) => onChange(withArmy(board, side, { life }))}
        />
        <CardFinder label={`Add a card for the ${side}`} disabled={isFull} onAdd={add} />
      </header>
      <div class="combat-cards" ref={cards}>
        {creatures.map((creature, at) => (
          <Card
            key={at}
            creature={creature}
            isOpen={at === place}
            onClick={() => choose(at === place ? undefined : at)}
          />
        ))}
        <button
          type="button"
          class="combat-add"
          disabled={isFull}
          onClick={() => add(NEW_CREATURE)}
        >
          {isFull ? `${MOST_CREATURES} at most` : "Add a creature"}
        </button>
      </div>
      {chosen && (
        <CreatureEditor
          key={place}
          creature={chosen}
          offersAttack={side === "attacker" && advised === "defender"}
          onChange={put}
          onCopy={isFull ? undefined : () => put(chosen, chosen)}
          onRemove={() => {
            put();
            close();
          }}
          onClose={close}
        />
      )}
    </section>
  );
}

export function SetUp(props: Props): JSX.Element {
  return (
    <>
      <Army {...props} side="attacker" />
      <Army {...props} side="defender" />
    </>
  );
}
