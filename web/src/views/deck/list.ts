// Changes to a deck, and the text that holds the result. Only the engine reads lists.
import type { Entry, Zone } from "./answers";

export interface Deck {
  title: string | null;
  entries: Entry[];
}

export const EMPTY: Deck = { title: null, entries: [] };

export const ZONES = [
  ["main", "Deck"],
  ["sideboard", "Sideboard"],
  ["commander", "Commander"],
] as const;

export function inZone(deck: Deck, zone: Zone): Entry[] {
  return deck.entries.filter((entry) => entry.zone === zone);
}

export function total(entries: Entry[]): number {
  return entries.reduce((sum, entry) => sum + entry.count, 0);
}

function find(deck: Deck, name: string, zone: Zone): Entry | undefined {
  return inZone(deck, zone).find((entry) => entry.name === name);
}

export function countOf(deck: Deck, name: string, zone: Zone): number {
  return find(deck, name, zone)?.count ?? 0;
}

/** Adds `more.count` copies, or takes them out if it is negative. */
export function added(deck: Deck, more: Entry): Deck {
  const old = find(deck, more.name, more.zone);
  const entries = old
    ? deck.entries.map((entry) =>
        entry === old ? { ...old, count: old.count + more.count } : entry,
      )
    : [...deck.entries, more];
  return { ...deck, entries: entries.filter((entry) => entry.count > 0) };
}

export function withCount(deck: Deck, name: string, zone: Zone, count: number): Deck {
  const old = find(deck, name, zone);
  return old ? added(deck, { ...old, count: count - old.count }) : deck;
}

/** Gives every copy another name or zone, joining any copies that are there already. */
export function changed(deck: Deck, entry: Entry, change: Partial<Entry>): Deck {
  return added(withCount(deck, entry.name, entry.zone, 0), { ...entry, ...change });
}

function arenaText(deck: Deck): string {
  const block = (heading: string, zone: Zone): string[] => {
    const lines = inZone(deck, zone).map(({ count, name }) => `${count} ${name}\n`);
    return lines.length ? [`${heading}\n${lines.join("")}`] : [];
  };
  return [
    ...(deck.title ? [`About\nName ${deck.title}\n`] : []),
    ...block("Commander", "commander"),
    ...block("Deck", "main"),
    ...block("Sideboard", "sideboard"),
  ].join("\n");
}

function cockatriceText(deck: Deck): string {
  const escaped = (text: string): string =>
    text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const cards = (zone: Zone, mark = ""): string[] =>
    inZone(deck, zone).map(
      ({ count, name }) => `  <card number="${count}" name="${escaped(name)}"${mark}/>`,
    );
  return [
    '<cockatrice_deck version="1">',
    `<deckname>${escaped(deck.title ?? "")}</deckname>`,
    ...['<zone name="main">', ...cards("main"), "</zone>"],
    ...['<zone name="side">', ...cards("sideboard"), ...cards("commander", ' commander="true"')],
    "</zone>",
    "</cockatrice_deck>\n",
  ].join("\n");
}

// In a line of text, brackets, bars and the like would be read as a printing or a note.
const PLAIN_NAME = /^(?!x |sideboard$)[\p{L}_+][\p{L}\p{M}\p{N} _,'’.!?&:"/-]*$/iu;

/** MTG Arena's text, unless a name needs XML to be read back as it is. */
export function listText(deck: Deck): string {
  if (!deck.entries.length) return "";
  const isPlain = deck.entries.every(({ name }) => PLAIN_NAME.test(name));
  return isPlain ? arenaText(deck) : cockatriceText(deck);
}
