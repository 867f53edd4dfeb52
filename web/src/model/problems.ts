// What the compiler and `check` have against the model's own text.
import type { Diagnostic } from "../engine/protocol";
import { hasAnswered, type OpenModel } from "./ModelProvider";

export interface Problem extends Diagnostic {
  severity: "error" | "warning" | "info";
  /** The kind of finding, if it comes from `check`. */
  kind?: string;
}

function findingsOf({ check, checkRequest }: OpenModel): Problem[] {
  if (!hasAnswered(check, checkRequest)) return [];
  const { findings = [], undecided = [] } = check.answer ?? {};
  return [
    ...findings.map((finding): Problem => ({ ...finding, severity: "warning" })),
    ...undecided.map((open): Problem => ({ ...open, severity: "info", kind: "undecided" })),
  ];
}

/** Undefined while the text has not been compiled. Only places in `file` keep their line. */
export function problemsOf(model: OpenModel, file: string): Problem[] | undefined {
  if (!model.isCompiled) return undefined;
  const problems: Problem[] = [
    ...(model.error ? [{ ...model.error, kind: undefined, severity: "error" as const }] : []),
    ...model.warnings.map((warning): Problem => ({ ...warning, severity: "warning" })),
    ...(model.error ? [] : findingsOf(model)),
  ];
  return problems.map((each) => (each.file === file ? each : { ...each, line: undefined }));
}
