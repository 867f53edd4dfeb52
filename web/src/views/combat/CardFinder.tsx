// Adds a creature by its name in the card data.
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { type Card, mainTypes } from "../../cards/card";
import { useCardData } from "../../cards/useCardData";
import type { Request } from "../../engine/protocol";
import { useAnswer } from "../../engine/useAnswer";
import type { Creature } from "./answer";
import { NEW_CREATURE } from "./board";
import { isSameRequest } from "./useBoard";

const MOST_SHOWN = 8;

// The engine adds its abilities. A size with a star starts at 1.
function creatureOf(card: Card): Creature {
  const [power, toughness] = [card.power ?? "", card.toughness ?? ""];
  const size = (text: string, least: number): number =>
    /^\d+$/.test(text) ? Math.max(Number(text), least) : 1;
  return {
    ...NEW_CREATURE,
    label: card.name.replace(/ \/\/ .*/, ""),
    card: { power, toughness, words: [], haste: false },
    power: size(power, 0),
    toughness: size(toughness, 1),
  };
}

function searchFor(typed: string, sample: boolean): Request | null {
  const words = typed.match(/[^\s"\\]+/g)?.map((word) => `name:"${word}"`);
  if (!words) return null;
  const query = ["t:creature", ...words].join(" ");
  return {
    command: "cards",
    options: [
      ["query", query],
      ["limit", String(MOST_SHOWN)],
    ],
    sample_cards: sample || undefined,
  };
}

interface Props {
  label: string;
  disabled: boolean;
  onAdd: (creature: Creature) => void;
}

export function CardFinder({ label, disabled, onAdd }: Props): JSX.Element {
  const [typed, setTyped] = useState("");
  const input = useRef<HTMLInputElement>(null);
  const { ready, sample } = useCardData();
  const request = ready ? searchFor(typed, sample) : null;
  const job = useAnswer<{ cards: Card[]; count: number }>(request);
  const { cards: found = [], count = 0 } = job.answer ?? {};
  const cards = found.filter((card) => mainTypes(card).includes("Creature"));
  const add = (card: Card): void => {
    setTyped("");
    input.current?.focus();
    onAdd(creatureOf(card));
  };
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    if (key === "Enter" && cards[0] && isSameRequest(job.request, request)) add(cards[0]);
  };
  const nothing = sample
    ? "No creature in the invented samples has that name. Try “Warden”, or give real card data once with unroll cards Island --cards FILE."
    : "No creature in the card data has that name.";
  return (
    <div class="combat-finder">
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder="Add a card by name"
        autocomplete="off"
        spellcheck={false}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
        {...{ disabled, onKeyDown }}
      />
      {job.request && !disabled && (
        <div class="combat-found" role="group" aria-label="Cards found">
          {cards.map((card) => (
            <button key={card.name} type="button" onClick={() => add(card)}>
              {card.name} <span class="muted">{`${card.power}/${card.toughness}`}</span>
            </button>
          ))}
          <p class="muted" role="status">
            {job.error && job.error.kind !== "no" ? job.error.message : !cards.length && nothing}
            {count > found.length && `${count - found.length} more: keep typing.`}
          </p>
        </div>
      )}
    </div>
  );
}
