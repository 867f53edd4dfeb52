// What `crack` says against the observations, retold for someone who only marked squares.
import type { Failure } from "../../engine/protocol";
import type { Mark } from "./marks";

const NONE_FITS = "Check that mark and those before it, or make another param unknown.";
const CULPRITS = /^(.*? fits): (?:entry (\d+)|one of entries (\d+) to (\d+)),/;

function nameOf({ expr, x, y }: Mark): string {
  return `${expr} at (${x}, ${y})`;
}

/**
 * The engine's hints speak of flags, and its entries and places of a text that the user did not
 * write. `owners` has the mark of each line of that text.
 */
export function inTermsOfMarks(error: Failure, owners: Mark[] = []): Failure {
  const { kind, message, file, line = 0 } = error;
  if (message.startsWith("too few")) return { ...error, kind: "no" };
  const [, verdict, only, first = only, last = only] = CULPRITS.exec(message) ?? [];
  if (verdict) {
    const names = [...new Set(owners.slice(Number(first) - 1, Number(last)))].map(nameOf);
    const culprit =
      names.length === 1
        ? `the mark of ${names.join()} is the first that`
        : `one of the marks from ${names[0]} to ${names.at(-1)}`;
    return { kind, message: `${verdict}: ${culprit} makes it impossible`, hint: NONE_FITS };
  }
  if (kind === "no") return { kind, message, hint: NONE_FITS };
  const owner = file === "--saw" ? owners[line - 1] : undefined;
  return owner ? { kind, message: `the mark of ${nameOf(owner)}: ${message}` } : error;
}
