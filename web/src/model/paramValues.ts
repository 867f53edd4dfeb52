// A param's values as text, which stays exact at any width.
import type { Param } from "./outline";

/** A native slider's range, and how its positions stand for values. */
export interface Scale {
  min: number;
  max: number;
  positionOf: (text: string) => number;
  textAt: (position: number) => string;
}

// Up to this many values, each has a position of its own.
const MOST_POSITIONS = 65_536n;
const COARSE_POSITIONS = 1000;

/** Reads 12, -0x1f, 0b101, 1_000, 1e9 and 2^48, as the command line does. */
function integerOf(text: string): bigint | undefined {
  const [, sign, digits = ""] = /^([-+]?)(.*)$/.exec(text.trim().replaceAll("_", "")) ?? [];
  const [, base, mark, power] = /^(\d+)([e^])(\d{1,3})$/i.exec(digits) ?? [];
  let size: bigint;
  if (base && power)
    size = mark === "^" ? BigInt(base) ** BigInt(power) : BigInt(base) * 10n ** BigInt(power);
  else if (/^(\d+|0x[\da-f]+|0o[0-7]+|0b[01]+)$/i.test(digits)) size = BigInt(digits);
  else return undefined;
  return sign === "-" ? -size : size;
}

function floatOf(text: string): number | undefined {
  return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text.trim()) ? Number(text) : undefined;
}

function numberFault({ kind, low = "", high = "", ranged }: Param, text: string): string | null {
  // A float's bound may be printed in other digits than those that were typed for it.
  const round = (value?: number): number | undefined => value && Math.fround(value);
  const read = kind === "integer" ? integerOf : (digits: string) => round(floatOf(digits));
  const value = read(text);
  if (value === undefined) return kind === "integer" ? "not a whole number" : "not a number";
  if (kind === "float" && !ranged) return null;
  const isOutside = value < (read(low) ?? value) || value > (read(high) ?? value);
  return isOutside ? `outside ${low}..${high}` : null;
}

/** Why the param cannot take this value, or null. Tables and structs are left to the engine. */
export function faultOf(param: Param, text: string): string | null {
  switch (param.kind) {
    case "integer":
    case "float":
      return numberFault(param, text);
    case "bool":
      return /^(true|false|0|1)$/.test(text) ? null : "neither true nor false";
    case "enum":
      return param.enumerators?.includes(text) || integerOf(text) !== undefined
        ? null
        : `not a value of ${param.type}`;
    default:
      return null;
  }
}

function integerScale(low: bigint, high: bigint): Scale {
  const span = high - low;
  const valueOf = (text: string): bigint => integerOf(text) ?? low;
  const [min, max] = [Number(low), Number(high)];
  if (span < MOST_POSITIONS && Math.max(-min, max) < 2 ** 32)
    return { min, max, positionOf: (text) => Number(valueOf(text)), textAt: String };
  const last = span < MOST_POSITIONS ? span : BigInt(COARSE_POSITIONS);
  return {
    min: 0,
    max: Number(last),
    positionOf: (text) => Number(((valueOf(text) - low) * last + span / 2n) / (span || 1n)),
    textAt: (position) => String(low + (span * BigInt(position)) / (last || 1n)),
  };
}

function floatScale(low: string, high: string): Scale {
  const [start, end] = [Number(low), Number(high)];
  const step = end / COARSE_POSITIONS - start / COARSE_POSITIONS;
  // Enough digits to tell neighbours apart, and too few to show the sum's rounding.
  const digits = Math.min(17, Math.ceil(Math.log10(Math.max(-start, end) / step)) + 2) || 1;
  return {
    min: 0,
    max: COARSE_POSITIONS,
    positionOf: (text) => Math.round((Number(text) - start) / step) || 0,
    textAt: (position) => {
      if (position === 0 || position === COARSE_POSITIONS) return position ? high : low;
      const value = start + step * position;
      return String(Math.abs(value) < step / 1e6 ? 0 : Number(value.toPrecision(digits)));
    },
  };
}

/** A number has a slider if it has a range, or if its type is small. */
export function scaleOf({ kind, low, high, ranged }: Param): Scale | undefined {
  if (low === undefined || high === undefined) return undefined;
  if (kind === "float") return ranged ? floatScale(low, high) : undefined;
  const [least, most] = [BigInt(low), BigInt(high)];
  return ranged || most - least < MOST_POSITIONS ? integerScale(least, most) : undefined;
}
