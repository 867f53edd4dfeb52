// What `unroll combat` answers. docs/commands/combat.md describes it.

export const SIDES = ["attacker", "defender"] as const;
export type Side = (typeof SIDES)[number];

export function otherSide(side: Side): Side {
  return side === "attacker" ? "defender" : "attacker";
}

export interface Printed {
  power: string;
  toughness: string;
  words: string[];
  haste: boolean;
}

export interface Creature {
  /** Its label, or its card's name. */
  label: string | null;
  card: Printed | null;
  power: number;
  toughness: number;
  words: string[];
  other_words: string[];
  tapped: boolean;
  sick: boolean;
  attacking: boolean;
}

export interface Army<Member = Creature> {
  life: number;
  creatures: Member[];
}

export type Board = Record<Side, Army>;

export interface CreatureState {
  place: number;
  tapped: boolean;
  sick: boolean;
  dies: boolean;
  attack: number | null;
}

export interface Combat {
  turn: number;
  side: Side;
  attacks: { creature: string; blockers: string[] }[];
  died: Record<Side, string[]>;
  life: Record<Side, number>;
  creatures: Record<Side, CreatureState[]>;
}

export interface Answer extends Record<Side, Army<Creature & { name: string; read_as: string }>> {
  wins_in: number | null;
  loses_in: number | null;
  complete: boolean;
  turns: number;
  turns_searched: number;
  attack_given: boolean;
  plan: "race" | "split" | "hold" | null;
  line: Combat[];
  not_modelled: { creature: string; side: Side; text: string }[];
}

/** An answer is whole, even at the time limit, or else it has only its error. */
export function whole(answer: Partial<Answer> | undefined): Answer | undefined {
  return answer?.not_modelled ? (answer as Answer) : undefined;
}

/** The life totals as `line[index]` begins. */
export function lifeBefore(answer: Answer, index: number): Record<Side, number> {
  const { attacker, defender, line } = answer;
  return line[index - 1]?.life ?? { attacker: attacker.life, defender: defender.life };
}
