// The conditions that can be built from menus: counts compared with numbers, all or any of them.
import { COLOURS, isLand, mainTypes, TYPES } from "../../cards/card";
import { type Deck, inZone } from "./list";

export interface Clause {
  query: string;
  sign: string;
  count: string;
}

export interface Built {
  joint: "&&" | "||";
  clauses: Clause[];
}

export const LANDS = "t:land";

export function conditionText({ joint, clauses }: Built): string {
  return clauses
    .map(({ query, sign, count }) => `count("${query}") ${sign} ${count}`)
    .join(` ${joint} `);
}

/** Undefined for a condition that the menus cannot show. */
export function builtFrom(text: string): Built | undefined {
  const found = text.matchAll(/count\("((?:(?!"\)).)+)"\)\s*([<>=]=)\s*(0|[1-9]\d*)/g);
  const clauses = [...found].map(([, query = "", sign = "", count = ""]) => ({
    query,
    sign,
    count,
  }));
  const built: Built = { joint: text.includes("||") ? "||" : "&&", clauses };
  const bare = (condition: string): string => condition.replace(/\s/g, "");
  return bare(conditionText(built)) === bare(text) ? built : undefined;
}

/** The kinds of card that the library has, as [query, label]. */
export function kindsOf(deck: Deck): [string, string][] {
  const cards = inZone(deck, "main").flatMap(({ card }) => card ?? []);
  const sources = COLOURS.filter(([letter]) =>
    cards.some((card) => isLand(card) && card.produces.includes(letter)),
  );
  const types = TYPES.filter(
    (type) => type !== "Land" && cards.some((card) => mainTypes(card).includes(type)),
  );
  return [
    [LANDS, "lands"],
    ...sources.map(([letter, name]): [string, string] => [
      `t:land produces:${letter}`,
      `lands that make ${name}`,
    ]),
    ["-t:land", "spells"],
    ...[1, 2, 3].map((most): [string, string] => [
      `-t:land mv<=${most}`,
      `spells that cost ${most} or less`,
    ]),
    ...types.map((type): [string, string] => [
      `t:${type.toLowerCase()}`,
      `${type.toLowerCase()} cards`,
    ]),
  ];
}
