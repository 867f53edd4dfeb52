// Turns marks into the observations that `crack` reads.
import type { Value } from "../../engine/protocol";
import type { Traits } from "./answer";
import type { Area, Point } from "./area";
import { decimalSpan, INTEGER, type Mark } from "./marks";

const TOKEN =
  /\/\/.*|\/\*.*?\*\/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\.?\d[\w.]*|[A-Za-z_$][\w$]*|\s+|./gsu;
const CALL = /^[\w.]+\([^()]*\)$/;
const MOST_RESET_CELLS = 32;

const fitsShort = (coordinate: number): boolean => Math.abs(coordinate) < 2 ** 15;

/** A literal has the type that x and y have, unless `int` is 16 bits and the map outgrows it. */
function coordinateText(coordinate: number, isWide: boolean, standsAlone: boolean): string {
  const text = isWide ? `(i32)${coordinate}` : String(coordinate);
  return standsAlone || /^\d/.test(text) ? text : `(${text})`;
}

/** `expr` on one square. Functions, fields and instances named x or y are left alone. */
export function bound(expr: string, square: Point, area: Area): string {
  const { x, y, width, height } = area;
  const isWide = ![square.x, square.y, x, y, x + width - 1, y + height - 1].every(fitsShort);
  const tokens = (expr.match(TOKEN) ?? []).map((token) => (/^\/[/*]/.test(token) ? " " : token));
  const bind = (token: string, at: number): string => {
    if (token !== "x" && token !== "y") return token;
    const before = tokens.slice(0, at).join("").trim().at(-1) ?? "(";
    const after = tokens.slice(at + 1).find((next) => next.trim()) ?? ")";
    if (before === "." || after === "." || after === "(") return token;
    return coordinateText(square[token], isWide, "([,".includes(before) && ")],".includes(after));
  };
  return tokens.map(bind).join("").trim();
}

/** In decimal, since a leading zero would make it octal. */
function integerText(value: string): string {
  return INTEGER.test(value) ? String(BigInt(value)) : value;
}

export function observation(mark: Mark, { kind }: Traits, area: Area): string {
  const text = bound(mark.expr, mark, area);
  const operand = CALL.test(text) ? text : `(${text})`;
  if (kind === "bool") return mark.value === "true" ? operand : `!${operand}`;
  if (kind !== "float") return `${operand} == ${integerText(mark.value)}`;
  const { middle, reach } = decimalSpan(mark.value);
  return `abs(${operand} - (${middle.toExponential()})) <= ${reach.toExponential()}`;
}

function assignments(place: string, value: Value): string[] {
  if (Array.isArray(value))
    return value.flatMap((item, at) => assignments(`${place}[${at}]`, item));
  if (value === null || typeof value !== "object") return [`${place} = ${value}`];
  return Object.entries(value).flatMap(([field, item]) => assignments(`${place}.${field}`, item));
}

/**
 * An event that puts `state` back, and then calls seed() if there is a `seed` for it. Undefined if
 * the state is too large to spell out.
 */
export function resetEvent(state: Record<string, Value>, seed?: string): string | undefined {
  const steps = Object.entries(state).flatMap(([name, value]) => assignments(name, value));
  if (steps.length > MOST_RESET_CELLS) return undefined;
  if (seed) steps.push(`seed(${integerText(seed)})`);
  // An event that is a bool would have to hold.
  return steps.join(", ").replace(/\S+ = (true|false)$/, "(i32)($&)");
}
