/** A card as the engine describes it. */
export interface Card {
  name: string;
  mana_cost: string;
  mana_value: number;
  type_line: string;
  text: string;
  power: string | null;
  toughness: string | null;
  /** Letters, such as "WU". */
  colours: string;
  produces: string;
}

export const COLOURS = [
  ["W", "white"],
  ["U", "blue"],
  ["B", "black"],
  ["R", "red"],
  ["G", "green"],
  ["C", "colourless"],
] as const;

export const TYPES = [
  "Creature",
  "Instant",
  "Sorcery",
  "Artifact",
  "Enchantment",
  "Planeswalker",
  "Battle",
  "Land",
] as const;

/** The front face's types, without its subtypes. */
export function mainTypes(card: Card): string {
  return card.type_line.split(/ — | \/\/ /)[0] ?? "";
}

export function isLand(card: Card | null): boolean {
  return card !== null && mainTypes(card).includes("Land");
}
