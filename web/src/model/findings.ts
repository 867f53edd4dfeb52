// What `check` answers.
import type { Job } from "../engine/useAnswer";

export interface Finding {
  kind: string;
  message: string;
  detail: string | null;
  function: string | null;
  file: string;
  line: number;
  column: number;
  excerpt: string;
  caret: number;
  width: number;
  replay: string | null;
}

export interface CheckAnswer {
  subjects: string[];
  proved: number;
  findings: Finding[];
  undecided: Finding[];
}

export type CheckJob = Job<CheckAnswer, never>;
