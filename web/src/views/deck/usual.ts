// What is asked of a deck until the user says otherwise.
import { useLayoutEffect } from "preact/hooks";
import { type Address, update, useAddress } from "../../address";
import { isLand } from "../../cards/card";
import type { Entry } from "./answers";
import { countOf, type Deck, inZone } from "./list";

const EXAMPLE_CARDS = ["Island", "Ebbing Whisper"];
const EXAMPLE_WANT = EXAMPLE_CARDS.map((name) => `count("${name}") >= 1`).join(" && ");
const USUAL_WANT = 'count("t:land") >= 3';

export function usualWant(deck: Deck): string {
  return EXAMPLE_CARDS.every((name) => countOf(deck, name, "main")) ? EXAMPLE_WANT : USUAL_WANT;
}

/** The scarcest land is the likeliest to need tuning. */
export function usualCard(deck: Deck): Entry | undefined {
  const library = inZone(deck, "main");
  const lands = library.filter(({ card }) => isLand(card));
  return lands.sort((a, b) => a.count - b.count)[0] ?? library[0];
}

/**
 * As `useKey`, for a default that comes from the deck. Once the deck `isCurrent`, the default goes
 * into the address, so that an edit changes the answer and never the question.
 */
export function usePinnedKey(
  key: string,
  usual: string,
  isCurrent: boolean,
): [string, (value: string) => void] {
  const value = useAddress()[key];
  useLayoutEffect(() => {
    if (isCurrent && value === undefined) update({ [key]: usual });
  }, [key, usual, value, isCurrent]);
  return [value ?? usual, (next) => update({ [key]: next })];
}

/** The keys that suit only the present deck, with their values. */
export function keysOfDeck(address: Address): Address {
  const want = address["deck.want"];
  const isUsual = want === undefined || want === EXAMPLE_WANT || want === USUAL_WANT;
  const keys = ["deck.vary", "deck.from", "deck.to", ...(isUsual ? ["deck.want"] : [])];
  return Object.fromEntries(keys.map((key) => [key, address[key]]));
}
