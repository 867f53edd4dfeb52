// The ready questions of library/gallery.json.
import gallery from "../../library/gallery.json";
import type { Address } from "./address";
import { SET } from "./model/useModel";
import { DROPPERS } from "./views/crack/example";

export interface Question {
  title: string;
  /** What it shows, and what to try. */
  text: string;
  /** Its place among those that the first screen offers, and a few words for it there. */
  featured?: { place: number; teaser: string };
  /** The address that opens it. */
  keys: Address;
}

type Entry = Question & { example?: string };

// Addresses that hold a file of examples/, which the gallery names rather than copies.
const EXAMPLES: Record<string, Address> = { droppers: DROPPERS };

// These views have no model, so their keys outlast a change of model.
const KEPT = /^(deck|combat)\./;

export const QUESTIONS: Question[] = (gallery.questions as Entry[]).map(
  ({ example = "", ...question }) => ({
    ...question,
    keys: { ...EXAMPLES[example], ...question.keys },
  }),
);

export const FIRST_QUESTION = QUESTIONS[0] as Question;

export const FEATURED = QUESTIONS.filter(({ featured }) => featured).sort(
  (a, b) => (a.featured?.place ?? 0) - (b.featured?.place ?? 0),
);

export function isGame(model: string): boolean {
  return gallery.games.includes(model);
}

function keysWhere(address: Address, isWanted: (key: string) => boolean): Address {
  return Object.fromEntries(
    Object.entries(address).filter(([key, value]) => value !== undefined && isWanted(key)),
  );
}

export function keysOfView(address: Address, view: string): Address {
  return keysWhere(address, (key) => key.startsWith(`${view}.`));
}

/** All that the address's view has been asked, as one text. */
export function questionText(address: Address): string {
  return Object.values(keysOfView(address, address.view ?? "")).join(" ");
}

/** The address that opens `keys` in place of the current model and its questions. */
export function opening(current: Address, keys: Address): Address {
  return { ...keysWhere(current, (key) => KEPT.test(key)), ...keys };
}

export function questionsOf(model: string | undefined): Question[] {
  return QUESTIONS.filter(({ keys }) => keys.model === model);
}

/** Another question of the open model. Its edits stay, as do the questions in other views. */
export function asking(current: Address, { keys }: Question): Address {
  const isReplaced = (key: string): boolean =>
    key.startsWith(SET) || key.startsWith(`${keys.view}.`);
  return { ...keysWhere(current, (key) => !isReplaced(key)), ...keys };
}

/** The ready question that the address still asks, whatever its params are set to. */
export function askedQuestion(address: Address): Question | undefined {
  const { model, view = "" } = address;
  return questionsOf(model).find(({ keys }) => {
    const compared = [`${view}.expr`, ...Object.keys(keysOfView(keys, view))];
    return keys.view === view && compared.every((key) => (address[key] || undefined) === keys[key]);
  });
}
