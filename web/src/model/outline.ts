// What `show --outline` says of the model, shared by every view of it.
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Value } from "../engine/protocol";

export interface Param {
  name: string;
  type: string;
  kind: "integer" | "float" | "bool" | "enum" | "array" | "struct";
  /** Its default; null for an array or a struct. */
  value: Value;
  /** Of a number: its declared range, or else its type's. Decimal strings. */
  low?: string;
  high?: string;
  /** Whether the model declares the range. */
  ranged: boolean;
  enumerators?: string[];
}

export interface ModelFunction {
  name: string;
  type: string;
  arguments: { name: string; type: string }[];
  draws: boolean;
  /** Null outside the model's own file. */
  line: number | null;
}

export interface Outline {
  params: Param[];
  state: { name: string; type: string }[];
  functions: ModelFunction[];
  has_seed: boolean;
  has_step: boolean;
  /** Whether seed() may read what an earlier call left in a global. */
  seed_accumulates: boolean;
}

export const OutlineContext = createContext<Outline | undefined>(undefined);

/** That of the last text that compiled; undefined until there is one. */
export function useOutline(): Outline | undefined {
  return useContext(OutlineContext);
}
