// Where a tab leads, and what an address that says too little stands for.
import type { Address } from "../address";
import { isOpen } from "../model/useModel";
import { FIRST_QUESTION, keysOfView, opening, QUESTIONS } from "../gallery";
import { type View, VIEWS } from "./views";

/** The key that keeps the featured questions above the first screen. */
export const WELCOME = "welcome";

/** With the open model's ready question, unless the user has typed one. */
function withQuestion(address: Address, view: View): Address {
  const plain = { ...address, view: view.name };
  if (!view.hasModel) return plain;
  const ready = QUESTIONS.filter(({ keys }) => keys.view === view.name);
  if (Object.keys(keysOfView(address, view.name)).length) return plain;
  if (!isOpen(address)) return ready[0] ? opening(address, ready[0].keys) : plain;
  const question = ready.find(({ keys }) => keys.model === address.model);
  return { ...plain, ...keysOfView(question?.keys ?? {}, view.name) };
}

export function tabAddress(address: Address, view: View): Address {
  return withQuestion({ ...address, [WELCOME]: undefined }, view);
}

/** What to add to an address that names no view, or no model for its view. */
export function completion(address: Address): Address | undefined {
  const view = VIEWS.find(({ name }) => name === address.view);
  if (view) {
    if (!view.hasModel || isOpen(address)) return undefined;
    const filled = withQuestion(address, view);
    return { ...filled, model: filled.model || FIRST_QUESTION.keys.model };
  }
  if (address.view !== undefined) return undefined;
  if (!isOpen(address)) return { ...FIRST_QUESTION.keys, ...address, [WELCOME]: "1" };
  const question = QUESTIONS.find(({ keys }) => keys.model === address.model);
  return { view: "check", ...question?.keys, ...address };
}
