// Which names a question may depend on, judged from the model's text. It only orders the params.
import type { Outline } from "./outline";

function namesIn(code: string): string[] {
  return code.match(/[A-Za-z_]\w*/g) ?? [];
}

/** From the start of `code` to the brace that closes its first block. */
function firstBlock(code: string): string {
  let depth = 0;
  for (const { 0: brace, index } of code.matchAll(/[{}]/g)) {
    depth += brace === "{" ? 1 : -1;
    if (depth === 0) return code.slice(0, index);
  }
  return code;
}

/** The params that `question` may read. Those of other files always count. */
export function paramsReached(question: string, text: string, outline: Outline): Set<string> {
  const code = text.replace(/\/\/.*|\/\*[^]*?\*\//g, (comment) => comment.replace(/.+/g, " "));
  const lines = code.split("\n");
  const reached = new Set(namesIn(question));
  for (const name of reached)
    for (const { line } of outline.functions.filter((each) => each.name === name))
      if (line)
        for (const used of namesIn(firstBlock(lines.slice(line - 1).join("\n")))) reached.add(used);
  const declared = new Set(code.match(/\bparam\b[^;]*/g)?.flatMap(namesIn));
  const names = outline.params.map(({ name }) => name);
  return new Set(names.filter((name) => reached.has(name) || !declared.has(name)));
}

/** Where the first function that `question` calls begins, with the comment above it. */
export function firstLineAsked(
  question: string,
  text: string,
  outline: Outline,
): number | undefined {
  const lines = text.split("\n");
  let [line] = namesIn(question).flatMap((name) =>
    outline.functions.flatMap((each) => (each.name === name && each.line ? [each.line] : [])),
  );
  while (line && lines[line - 2]?.startsWith("//")) line--;
  return line;
}
