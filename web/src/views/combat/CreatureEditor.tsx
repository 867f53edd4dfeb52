import type { JSX } from "preact";
import { Field } from "../../ui/controls";
import type { Creature } from "./answer";
import { ABILITIES, COLOURS, mayBeMarked, PROTECTION, withWord } from "./board";
import { Counter } from "./Counter";

const MOST_SIZE = 9999;

interface Chip {
  text: string;
  isOn: boolean;
  /** Why it cannot be changed. */
  lock?: string;
  toggled: Creature;
}

interface Props {
  creature: Creature;
  /** Whether it may be marked as one of the attack. */
  offersAttack: boolean;
  onChange: (creature: Creature) => void;
  /** Absent when its side is full. */
  onCopy?: () => void;
  onRemove: () => void;
  onClose: () => void;
}

function wordChips(creature: Creature, texts: string[], prefix = ""): Chip[] {
  return texts.map((text) => {
    const word = prefix + text;
    const isOn = creature.words.includes(word);
    const lock = creature.card?.words.includes(word) ? "Printed on the card" : undefined;
    return { text, isOn, lock, toggled: withWord(creature, word, !isOn) };
  });
}

function stateChips(creature: Creature, offersAttack: boolean): Chip[] {
  const chip = (state: "tapped" | "sick" | "attacking", lock?: string): Chip => ({
    text: state === "sick" ? "summoning sick" : state,
    isOn: creature[state],
    lock,
    toggled: { ...creature, [state]: !creature[state] },
  });
  const attacking = chip("attacking", mayBeMarked(creature) ? undefined : "It cannot attack");
  return [
    chip("tapped"),
    chip("sick", creature.card?.haste ? "The card has haste" : undefined),
    ...(offersAttack || creature.attacking ? [attacking] : []),
  ];
}

function Chips(props: { title: string; chips: Chip[]; onChange: Props["onChange"] }): JSX.Element {
  return (
    <div class="combat-chips" role="group" aria-label={props.title}>
      <h3>{props.title}</h3>
      <div>
        {props.chips.map(({ text, isOn, lock, toggled }) => (
          <button
            key={text}
            type="button"
            aria-pressed={isOn}
            disabled={Boolean(lock)}
            title={lock}
            onClick={() => props.onChange(toggled)}
          >
            {text}
          </button>
        ))}
      </div>
    </div>
  );
}

export function CreatureEditor(props: Props): JSX.Element {
  const { creature, onCopy, onRemove, onClose } = props;
  const onChange = (next: Creature): void =>
    props.onChange({ ...next, attacking: next.attacking && mayBeMarked(next) });
  const size = (key: "power" | "toughness", label: string, least: number): JSX.Element => (
    <Counter
      {...{ label, least }}
      most={MOST_SIZE}
      value={creature[key]}
      onChange={(value) => onChange({ ...creature, [key]: value })}
    />
  );
  const groups = {
    State: stateChips(creature, props.offersAttack),
    Abilities: wordChips(creature, ABILITIES),
    Colours: wordChips(creature, COLOURS),
    "Protection from": wordChips(creature, COLOURS, PROTECTION),
  };
  return (
    <div
      class="combat-editor"
      role="group"
      aria-label="Creature"
      onKeyDown={(event) => event.key === "Escape" && onClose()}
    >
      <div class="fields">
        {size("power", "Power", 0)}
        {size("toughness", "Toughness", 1)}
        {creature.card ? (
          <p class="field wide">
            <span>Card</span>
            <strong class="toggle">{creature.label}</strong>
          </p>
        ) : (
          <Field
            label="Name"
            placeholder="optional"
            value={creature.label ?? ""}
            onChange={(label) => onChange({ ...creature, label: label || null })}
          />
        )}
        <div class="row">
          <button type="button" disabled={!onCopy} onClick={onCopy}>
            Duplicate
          </button>
          <button type="button" onClick={onRemove}>
            Remove
          </button>
          <button type="button" class="primary" onClick={onClose}>
            Done
          </button>
        </div>
      </div>
      {Object.entries(groups).map(([title, chips]) => (
        <Chips key={title} {...{ title, chips, onChange }} />
      ))}
    </div>
  );
}
