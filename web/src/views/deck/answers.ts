// What `unroll deck --json` answers. docs/commands/deck.md describes it.
import type { Card } from "../../cards/card";

export type Zone = "main" | "sideboard" | "commander";

export interface Entry {
  name: string;
  count: number;
  zone: Zone;
  /** Null when the card data lacks it. */
  card: Card | null;
}

export interface Chance {
  probability: string;
  share: number;
}

export interface TurnChance extends Chance {
  turn: number;
  seen: number;
}

export interface OnCurve {
  turn: number;
  enough_lands: Chance;
  payable: Chance;
  cast: Chance;
}

/** A spell with no cost to pay has a note in place of its chances. */
export interface Spell extends Partial<OnCurve> {
  name: string;
  cost: string;
  note?: string;
  by_variant?: (OnCurve | null)[];
}

export interface Variant extends Partial<Chance> {
  count: number;
  main: number;
  traded: string | null;
  trades: { name: string; count: number }[];
}

export interface DeckAnswer {
  title: string | null;
  format: string;
  unknown: { name: string; nearest: string | null }[];
  entries: Entry[];
  colours: { colour: string; spells?: number; lands: number }[];
  types: { type: string; cards: number }[];
  curve: { mana_value: number; cards: number }[];
  cards: { name: string; by_turn: TurnChance[] }[];
  casting: Spell[];
  not_modelled: string;
  want: string;
  groups: { query: string; names: string[]; cards: number }[];
  by_turn: TurnChance[];
  mulligans: (Chance & { hand: number })[];
  bottom: string;
  varied: string;
  variants: Variant[];
  hands: { mulligans: number; hand: string[]; bottom: string[]; draws: string[] }[];
}
