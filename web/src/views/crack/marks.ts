/** What is known of one entry, shown on its lamp and in its text. */
export interface Mark {
  tone: "good" | "bad" | "corrected";
  note: string;
}

/** By the entry's index. */
export type Marks = ReadonlyMap<number, Mark>;
