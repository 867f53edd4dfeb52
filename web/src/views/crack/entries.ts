// Finds where each entry lies in a text of observations, so that it can be drawn, marked or
// replaced with the rest of the text untouched. What an entry means is for the engine to say.

export interface Entry {
  /** Without its repeat. */
  text: string;
  /** Where its item lies in the text. The entries of `12 x 0` share one item. */
  start: number;
  end: number;
  /** How many entries of that item come before it, and after it. */
  before: number;
  after: number;
}

export type Lamp = "on" | "off" | "unseen";

/** More than this many are neither drawn nor marked. */
export const MOST_ENTRIES = 4096;

export const LAMP_TEXT: Record<Lamp, string> = { on: "1", off: "0", unseen: "?" };

const COMMENT = /("[^"]*"|'\\?.')|#.*|\/\/.*/g;
const REPEAT = String.raw`(?:(\d[\d_]*)(?:\s+[xX]\s+|(?<!\b0)[xX]\s*|\s*×\s*))?`;
const VALUE = String.raw`skip\s+\d[^\s,;|]*|"[^"]+"|(?:'\\?.'|[^\s,;|()[\]{}"])+`;
const DECIMAL_COMMA = String.raw`-?\d+,\d+%?`;
const VALUES = new RegExp(`${REPEAT}(${VALUE})`, "g");
const VALUES_WITH_COMMAS = new RegExp(`${REPEAT}(${DECIMAL_COMMA}|${VALUE})`, "g");
const EVENTS = new RegExp(String.raw`${REPEAT}(\S(?:.*\S)?)`, "g");

export function lampOf({ text }: { text: string }): Lamp | undefined {
  const word = text.replace(/^(["'])(.*)\1$/, "$2");
  if (/^(1|true|yes|on)$/i.test(word)) return "on";
  if (/^(0|false|no|off)$/i.test(word)) return "off";
  return word === "?" ? "unseen" : undefined;
}

export function isSkip(entry: Entry): boolean {
  return /^skip\s+\d/.test(entry.text);
}

/** Comments become spaces, so that every place stays where it was. */
function withoutComments(text: string): string {
  return text.replace(COMMENT, (all, quoted?: string) => quoted ?? " ".repeat(all.length));
}

export function hasEntries(text: string): boolean {
  return /\S/.test(withoutComments(text));
}

function entriesOfItem(match: RegExpExecArray, lineStart: number, room: number): Entry[] {
  const [item, repeat = "1", text = ""] = match;
  const count = Number(repeat.replaceAll("_", ""));
  const start = lineStart + match.index;
  return Array.from({ length: Math.min(count, room) }, (_, before) => {
    return { text, start, end: start + item.length, before, after: count - before - 1 };
  });
}

/** Lines that start with a word are titles if they all stand above lines with no words. */
function withoutTitles(rows: Entry[][]): Entry[][] {
  const isWord = (entry: Entry): boolean =>
    /^"?\p{L}/u.test(entry.text) && !lampOf(entry) && !isSkip(entry);
  const first = rows.findIndex(([entry]) => entry && !isWord(entry));
  const body = rows.slice(Math.max(first, 0));
  return body.flat().some(isWord) || body.flat().every(({ text }) => text === "?") ? rows : body;
}

/** Undefined if there are too many. */
export function findEntries(text: string, form: "values" | "events"): Entry[] | undefined {
  const bare = withoutComments(text);
  const items = form === "events" ? EVENTS : bare.includes(";") ? VALUES_WITH_COMMAS : VALUES;
  const rows: Entry[][] = [];
  let room = MOST_ENTRIES + 1;
  for (const line of bare.matchAll(/.+/g)) {
    const row: Entry[] = [];
    for (const match of line[0].matchAll(items)) {
      const entries = entriesOfItem(match, line.index, room);
      row.push(...entries);
      if ((room -= entries.length) === 0) return undefined;
    }
    rows.push(row);
  }
  return (form === "events" ? rows : withoutTitles(rows)).flat();
}

/** The index of the entry at a diagnostic's place, or -1. */
export function entryAt(text: string, entries: Entry[], line: number, column: number): number {
  const lines = text.split("\n", line);
  const before = [...(lines.pop() ?? "")].slice(0, column - 1).join("");
  const offset = [...lines, before].join("\n").length;
  return entries.findIndex(({ start, end }) => start <= offset && offset < end);
}

/** Puts `value` in the entry's place, or removes the entry. A repeat is split around it. */
export function replaceEntry(text: string, entry: Entry, value?: string): string {
  const repeated = (count: number): string => (count > 1 ? `${count} x ` : "") + entry.text;
  const { before, after } = entry;
  const parts = [before && repeated(before), value, after && repeated(after)].filter(Boolean);
  const [head, tail] = [text.slice(0, entry.start), text.slice(entry.end)];
  if (parts.length) return head + parts.join(" ") + tail;
  // One separator goes with it, since two in a row would mean an empty cell.
  const closed = tail.replace(/^[ \t]*[,;|][ \t]*|^[ \t]+(?=\S)/, "");
  return closed === tail ? head.replace(/[ \t]*[,;|]?[ \t]*$/, "") + tail : head + closed;
}

/** Adds values after the text's `count` entries, and starts a line at each multiple of `width`. */
export function appendValues(text: string, count: number, values: string[], width: number): string {
  const lastLine = text.slice(text.lastIndexOf("\n") + 1);
  const isOpen = withoutComments(lastLine) === lastLine && !/\bskip\s/.test(lastLine);
  const separator = (index: number): string => {
    if (index === 0 && !lastLine.trim()) return "";
    return (count + index) % width === 0 || (index === 0 && !isOpen) ? "\n" : " ";
  };
  return text + values.map((value, index) => separator(index) + value).join("");
}

export function joinTexts(first: string, second: string): string {
  return first && !first.endsWith("\n") ? `${first}\n${second}` : first + second;
}
