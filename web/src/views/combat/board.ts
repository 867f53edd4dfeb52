// Changes a board, and writes it as text. Only the engine reads that text.
import { type Army, type Board, type Creature, type Side, SIDES } from "./answer";

export const MOST_CREATURES = 32;
export const COLOURS = ["white", "blue", "black", "red", "green"];
export const PROTECTION = "protection from ";
export const ABILITIES = [
  "flying",
  "reach",
  "vigilance",
  "trample",
  "first strike",
  "double strike",
  "deathtouch",
  "lifelink",
  "menace",
  "defender",
  "indestructible",
];

// A colour after a protection would read as another protection.
const WORD_ORDER = [...COLOURS, ...ABILITIES, ...COLOURS.map((colour) => PROTECTION + colour)];

export const NEW_CREATURE: Creature = {
  label: null,
  card: null,
  power: 2,
  toughness: 2,
  words: [],
  other_words: [],
  tapped: false,
  sick: false,
  attacking: false,
};

export const EMPTY_BOARD: Board = {
  attacker: { life: 20, creatures: [] },
  defender: { life: 20, creatures: [] },
};

export function withWord(creature: Creature, word: string, isOn: boolean): Creature {
  const words = [...creature.words.filter((other) => other !== word), ...(isOn ? [word] : [])];
  words.sort((a, b) => WORD_ORDER.indexOf(a) - WORD_ORDER.indexOf(b));
  return { ...creature, words };
}

/** Whether a board may say "attacking" of it. */
export function mayBeMarked({ tapped, sick, words }: Creature): boolean {
  return !tapped && !sick && !words.includes("defender");
}

export function withArmy(board: Board, side: Side, changes: Partial<Army>): Board {
  return { ...board, [side]: { ...board[side], ...changes } };
}

/** Puts any number of creatures where the one at `place` is. */
export function replaced(board: Board, side: Side, place: number, put: Creature[]): Board {
  const creatures = [...board[side].creatures];
  creatures.splice(place, 1, ...put);
  return withArmy(board, side, { creatures });
}

export function swapped({ attacker, defender }: Board): Board {
  const creatures = attacker.creatures.map((creature) => ({ ...creature, attacking: false }));
  return { attacker: defender, defender: { ...attacker, creatures } };
}

function creatureText(creature: Creature): string {
  const { label, card, power, toughness } = creature;
  const size = `${power}/${toughness}`;
  const states = (["tapped", "sick", "attacking"] as const).filter((state) => creature[state]);
  const added = creature.words.filter((word) => !card?.words.includes(word));
  return [
    card ? label : label && `"${label.replaceAll('"', "'")}"`,
    card && size === `${card.power}/${card.toughness}` ? "" : size,
    [...added, ...creature.other_words, ...states].join(", "),
  ]
    .filter(Boolean)
    .join(" ");
}

function armyText(side: Side, { life, creatures }: Army): string {
  const runs: { text: string; count: number }[] = [];
  for (const text of creatures.map(creatureText)) {
    const last = runs.at(-1);
    if (last?.text === text) last.count++;
    else runs.push({ text, count: 1 });
  }
  // Without a count, a card's name could pass for one, or for a heading.
  const needsCount = /^(x?\d+[^\d/]|attacker|defender)/i;
  const lines = runs.map(({ text, count }) =>
    count > 1 || needsCount.test(text) ? `${count}x ${text}` : text,
  );
  return [`${side} life ${life}`, ...lines, ""].join("\n");
}

export function boardText(board: Board): string {
  return SIDES.map((side) => armyText(side, board[side])).join("\n");
}
