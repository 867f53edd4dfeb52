// The answer of `odds`. docs/commands/odds.md describes it.
import type { Diagnostic } from "../../engine/protocol";

export interface Outcome {
  value: string | number | boolean;
  probability: string;
  count?: number;
  interval?: [low: number, high: number];
}

export interface Distribution {
  over: string;
  exact: boolean;
  outcomes: Outcome[];
  mean: string | null;
  deviation?: number;
  mean_interval?: [low: number, high: number];
  error_mass: string;
  error_example?: Diagnostic;
  left_out: string;
  endless_loop?: { file: string; line: number };
  given?: string;
  samples?: number;
}

export interface Odds extends Distribution {
  versus?: (Distribution & { set: string })[];
}
