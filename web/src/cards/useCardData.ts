// Which card data the page's requests use: the user's, or else the invented samples.
//
// Keys: "cards" is "sample" when the samples are chosen over the user's data.
import { useEffect, useState } from "preact/hooks";
import { useAddress } from "../address";
import { ask } from "../engine/ask";

export interface CardData {
  /** Requests wait until this is true. */
  ready: boolean;
  /** The value of a request's `sample_cards`. */
  sample: boolean;
  /** The user's own data, even while the samples are chosen. */
  source: string | null;
}

let known: CardData | undefined;

// A basic land is found with or without data. After a failure the samples are not put in place of
// the user's data: the view's own request meets the same failure, and shows it.
async function findData(): Promise<CardData> {
  const { answer, error } = await ask<{ source: string | null }>({
    command: "cards",
    options: [["query", "Island"]],
  });
  if (error) return { ready: true, sample: false, source: null };
  const source = answer?.source ?? null;
  return (known = { ready: true, sample: source === null, source });
}

export function useCardData(): CardData {
  const [data, setData] = useState(known ?? { ready: false, sample: true, source: null });
  useEffect(() => void findData().then(setData), []);
  return useAddress().cards === "sample" ? { ...data, ready: true, sample: true } : data;
}
