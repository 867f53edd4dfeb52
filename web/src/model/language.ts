// Highlighting and completion for model text: C, Java and C#, with the marks.
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import {
  HighlightStyle,
  StreamLanguage,
  type StringStream,
  syntaxHighlighting,
  syntaxTree,
} from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import { tags } from "@lezer/highlight";
import type { Outline } from "./outline";

const BLOCKS = "if else for while do switch case struct enum".split(" ");
const KEYWORDS = BLOCKS.concat(
  "default break continue return throw new typedef const final static inline".split(" "),
  "public private protected unchecked assert".split(" "),
);
const TYPES = [
  "void bool boolean char byte sbyte short ushort int uint long ulong float double signed unsigned",
  "u8 u16 u32 u64 u128 i8 i16 i32 i64 i128 _BYTE _WORD _DWORD _QWORD",
].flatMap((line) => line.split(" "));
const BUILT_IN = [
  "uniform min max abs floor ceil round trunc sqrt fmod ldexp pow exp log sin cos",
  "rotl rotr popcount clz ctz",
].flatMap((line) => line.split(" "));
const LEADING_MARKS = "dialect state param use".split(" ");
const INNER_MARKS = "draws yields wraps in at of as".split(" ");

function setOf(words: string[]): Record<string, true> {
  return Object.fromEntries(words.map((word) => [word, true]));
}

// A mark is a keyword only where it stands: `state u64 state;` has one.
function isMark(stream: StringStream): boolean {
  const before = stream.string.slice(0, stream.start);
  const after = stream.string.slice(stream.pos);
  const word = stream.current();
  if (LEADING_MARKS.includes(word)) return /(^|[;}])\s*$/.test(before) && /^\s+[\w"]/.test(after);
  if (!INNER_MARKS.includes(word) || !/[\w)\]"]\s+$|^\s*$/.test(before)) return false;
  return word === "wraps" ? /^\s*([{\w]|$)/.test(after) : /^\s+[\w"(-]/.test(after);
}

const code = clike({
  name: "roll",
  keywords: setOf(KEYWORDS),
  blockKeywords: setOf(BLOCKS),
  types: setOf(TYPES),
  atoms: setOf(["true", "false"]),
  // The dots of 1..6 belong to neither number.
  number: /^(?:0x[\da-f_]+|0b[01_]+|\d[\d_]*(?:\.(?!\.)\d*)?(?:e[-+]?\d+)?)[ulfd]*/i,
  numberStart: /\d/,
  hooks: { "#": (stream: StringStream) => stream.eatWhile(/\w/) && "keyword" },
});

const parser: typeof code = {
  ...code,
  token(stream: StringStream, state: unknown) {
    const style = code.token(stream, state);
    if (style !== "variable") return style;
    if (isMark(stream)) return "annotation";
    if (/^(u?int\d+_t|undefined\d)$/.test(stream.current())) return "type";
    return stream.peek() === "(" ? "variableName.function" : style;
  },
};

const colours = HighlightStyle.define([
  { tag: tags.annotation, class: "code-mark" },
  { tag: tags.keyword, class: "code-keyword" },
  { tag: tags.typeName, class: "code-type" },
  { tag: [tags.number, tags.atom, tags.string], class: "code-literal" },
  { tag: tags.function(tags.variableName), class: "code-function" },
  { tag: tags.comment, class: "code-comment" },
]);

export const rollLanguage = [StreamLanguage.define(parser), syntaxHighlighting(colours)];

const WORDS: Completion[] = [
  ...[...KEYWORDS, ...LEADING_MARKS, ...INNER_MARKS].map((label) => ({ label, type: "keyword" })),
  ...TYPES.map((label) => ({ label, type: "type" })),
  ...BUILT_IN.map((label) => ({ label, type: "function" })),
];

function namesOf({ functions, params, state }: Outline): Completion[] {
  const calls = functions.map(({ name, type, arguments: list }) => ({
    label: name,
    type: "function",
    detail: `(${list.map((each) => `${each.type} ${each.name}`).join(", ")}) → ${type}`,
  }));
  const variables = [...params, ...state].map(({ name, type }) => ({
    label: name,
    type: "variable",
    detail: type,
  }));
  const constants = [...new Set(params.flatMap(({ enumerators = [] }) => enumerators))];
  return [...calls, ...variables, ...constants.map((label) => ({ label, type: "constant" }))];
}

export function complete(context: CompletionContext, outline?: Outline): CompletionResult | null {
  const word = context.matchBefore(/\w*/);
  if (!word || /^\d/.test(word.text) || (!word.text && !context.explicit)) return null;
  if (/comment|string/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name))
    return null;
  const options = [...(outline ? namesOf(outline) : []), ...WORDS];
  return { from: word.from, options, validFor: /^\w*$/ };
}
