// The command line that gives the same answer as a request.
import samples from "../../../examples/invented_cards.jsonl";
import type { Option, Request } from "./protocol";

// In the order that any command takes them.
const OPERANDS = ["model", "file", "expr", "cond", "query"];

const SAMPLES_NAME = "invented_cards.jsonl";

/** The files that the command line reads, by name. */
export function inputsOf(request: Request): NonNullable<Request["files"]> {
  return { ...request.files, ...(request.sample_cards && { [SAMPLES_NAME]: samples }) };
}

/** Quoted for a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w@%+,./:-][\w@%+=,./:-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function flagWords([name, value]: Option): string[] {
  const flag = name.length === 1 && !"xy".includes(name) ? `-${name}` : `--${name}`;
  if (value === null) return [flag];
  return value.startsWith("--") ? [`${flag}=${shellWord(value)}`] : [flag, shellWord(value)];
}

export function commandLine(request: Request): string {
  const operands = OPERANDS.flatMap((operand) =>
    request.options.filter(([name]) => name === operand).map(([, value]) => value ?? ""),
  );
  const flags = request.options.filter(([name]) => !OPERANDS.includes(name)).flatMap(flagWords);
  if (request.sample_cards) flags.push("--cards", SAMPLES_NAME, "--once");
  const words = operands.some((operand) => operand.startsWith("-"))
    ? [...flags, "--", ...operands.map(shellWord)]
    : [...operands.map(shellWord), ...flags];
  return ["unroll", request.command, ...words].join(" ");
}
