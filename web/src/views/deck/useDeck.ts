// The deck that the address holds, as the engine reads it.
//
// Keys: "deck.list" is its text, in any format; "deck.side" is "draw" on the draw.
import { useState } from "preact/hooks";
import EXAMPLE from "../../../../examples/splash.txt";
import { type Address, update, useAddress, useKey } from "../../address";
import { type CardData, useCardData } from "../../cards/useCardData";
import { type Option, type Request, switched } from "../../engine/protocol";
import { type Job, useAnswer } from "../../engine/useAnswer";
import type { DeckAnswer } from "./answers";
import { type Deck, EMPTY, inZone, listText } from "./list";
import { keysOfDeck } from "./usual";

export const LIST_FILE = "deck.txt";

export interface DeckState {
  data: CardData;
  list: string;
  setList: (list: string) => void;
  /** While `isCurrent` is false, that of an older list. */
  deck: Deck;
  isCurrent: boolean;
  edit: (deck: Deck) => void;
  /** Goes to another deck, which uses the user's card data if there is any. */
  open: (deck: Deck) => void;
  undo?: () => void;
  overview: Job<DeckAnswer>;
  /** Null while there is no library to ask about. */
  request: (options: Option[]) => Request | null;
}

/** A list with its cards, which lets one edit follow another before the engine has answered. */
interface Version {
  list: string;
  deck?: Deck;
  /** The key "cards". */
  cards?: string;
  /** The keys that were dropped when another deck took its place. */
  keys?: Address;
}

export function deckOf(answer: Partial<DeckAnswer> | undefined): Deck | undefined {
  return answer?.entries && { title: answer.title ?? null, entries: answer.entries };
}

// The example's cards are invented, so it goes with the samples whatever data the user has.
function useDeckData(): CardData {
  const data = useCardData();
  return useAddress()["deck.list"] === undefined ? { ...data, sample: true } : data;
}

export function useDeck(): DeckState {
  const data = useDeckData();
  const [list] = useKey("deck.list", EXAMPLE);
  const address = useAddress();
  const { "deck.side": side, cards } = address;
  const [written, setWritten] = useState<Version>();
  const [past, setPast] = useState<Version[]>([]);
  const own = written?.list === list ? written.deck : list.trim() ? undefined : EMPTY;
  const canAsk = data.ready && (!own || inZone(own, "main").length > 0);
  const request = (options: Option[]): Request | null => {
    if (!canAsk) return null;
    return {
      command: "deck",
      options: [["file", LIST_FILE], ...options, ...switched("on-draw", side === "draw")],
      files: { [LIST_FILE]: list },
      sample_cards: data.sample,
    };
  };
  const overview = useAnswer<DeckAnswer>(request([]));
  const read = deckOf(overview.answer);
  const current = (overview.request?.files?.[LIST_FILE] === list ? read : undefined) ?? own;
  const goTo = (version: Version, history: Version[]): void => {
    setPast(history);
    setWritten(version);
    update({ ...version.keys, "deck.list": version.list, cards: version.cards });
  };
  const now = { list, deck: current, cards: data.sample && data.source ? "sample" : undefined };
  // A run of typing is one step to undo.
  const setList = (text: string): void => {
    const isTyping = written?.list === list && !written.deck;
    goTo({ list: text, cards }, isTyping ? past : [...past, now]);
  };
  const last = past.at(-1);
  return {
    ...{ data, list, setList, overview, request },
    deck: current ?? read ?? EMPTY,
    isCurrent: current !== undefined,
    edit: (deck) => goTo({ ...now, list: listText(deck), deck }, [...past, now]),
    open: (deck) => {
      const keys = keysOfDeck(address);
      update(Object.fromEntries(Object.keys(keys).map((key) => [key, undefined])));
      goTo({ list: listText(deck), deck }, [...past, { ...now, keys }]);
    },
    undo: last && (() => goTo(last, past.slice(0, -1))),
  };
}
