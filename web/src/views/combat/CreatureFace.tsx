import type { JSX } from "preact";
import type { Creature } from "./answer";
import { COLOURS } from "./board";

interface Props {
  creature: Creature;
  /** "#2", to tell it from its namesakes. */
  number?: string;
  /** Words such as "tapped" and "dies". */
  states: string[];
}

/** What stands inside a creature's card. */
export function CreatureFace({ creature, number, states }: Props): JSX.Element {
  const { label, power, toughness, words, other_words } = creature;
  const colours = words.filter((word) => COLOURS.includes(word));
  const abilities = words.filter((word) => !COLOURS.includes(word));
  return (
    <>
      <span class="combat-card-head">
        <span class="combat-size">{`${power}/${toughness}`}</span>{" "}
        <span class="muted">{number}</span>
      </span>{" "}
      {label && <span class="combat-name">{label}</span>}{" "}
      {colours.length > 0 && <span class="combat-words muted">{colours.join(", ")}</span>}{" "}
      {abilities.length > 0 && <span class="combat-words">{abilities.join(", ")}</span>}{" "}
      {other_words.length > 0 && (
        <s class="combat-words muted" title="Not modelled">
          {other_words.join(", ")}
        </s>
      )}{" "}
      <span class="combat-states">
        {states.map((state) => (
          <span key={state} class={`combat-state ${state}`}>
            {state}{" "}
          </span>
        ))}
      </span>
    </>
  );
}
