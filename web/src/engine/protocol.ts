// What goes to the server and comes back. docs/commands/serve.md describes it.

/** A flag without its dashes, or an operand's name, with its value; null for a switch. */
export type Option = readonly [name: string, value: string | null];

export interface Request {
  command: string;
  options: Option[];
  /** Inputs, by the names that the options use. */
  files?: Record<string, string | { base64: string }>;
  /** Sends the answer's main list item by item. */
  stream?: boolean;
  sample_cards?: boolean;
  /** What is typed into `crack --live`. */
  lines?: string[];
}

export interface Diagnostic {
  message: string;
  hint?: string;
  file?: string;
  line?: number;
  column?: number;
  excerpt?: string;
  caret?: number;
  width?: number;
}

export interface Failure extends Diagnostic {
  kind: string;
}

export interface Progress {
  task: string;
  done: number;
  /** 0 when unknown. */
  total: number;
  found: number;
}

export interface OutputFile {
  name: string;
  base64: string;
}

/** A model's value. Integers wider than 32 bits and enums are strings. */
export type Value = string | number | boolean | null | Value[] | { [field: string]: Value };

/** One line of a reply. The last has `answer`. */
export interface Message<Answer, Item> {
  progress?: Progress;
  warning?: Diagnostic;
  result?: Item;
  record?: Item;
  file?: OutputFile;
  answer?: Answer & { error?: Failure };
  diagnostic?: Diagnostic;
}

/** The option if it has any text, to be spread into a list. */
export function optional(name: string, value: string | undefined): Option[] {
  return value?.trim() ? [[name, value]] : [];
}

export function switched(name: string, isOn: boolean): Option[] {
  return isOn ? [[name, null]] : [];
}
