// The params that marks may narrow and variants may vary.
//
// The keys "map.unknown" and "map.vary" have one a line, as NAME or NAME=A..B.
import { update } from "../../address";
import type { Value } from "../../engine/protocol";
import type { Outline, Param } from "../../model/outline";
import { SET } from "../../model/useModel";
import { valueText } from "../../ui/format";

export type Setting = Record<string, Value>;

const FIRST_VARIANTS = 16n;

export const nameIn = (line: string): string => line.split("=")[0]?.trim() ?? "";
export const rangeIn = (line: string): string => line.split("=")[1] ?? "";
export const lineOf = (name: string, range: string): string => (range ? `${name}=${range}` : name);

export function countableParams(outline: Outline | undefined): Param[] {
  return (outline?.params ?? []).filter(({ kind }) => ["integer", "bool", "enum"].includes(kind));
}

function spanOf({ low = "0", high = "0" }: Param): bigint {
  return BigInt(high) - BigInt(low);
}

/** A seed is what a player lacks: the param that is named so, or else has the most values. */
export function likelyUnknown(params: Param[]): Param | undefined {
  const widest = [...params].sort((a, b) => Number(spanOf(b) - spanOf(a)));
  return widest.find(({ name }) => /seed/i.test(name)) ?? widest[0];
}

/** All its values, or a few from 0 up. */
export function firstRange(param: Param): string {
  const { enumerators, low = "0", high = "1" } = param;
  if (enumerators) return `${enumerators[0]}..${enumerators.at(-1)}`;
  if (spanOf(param) < FIRST_VARIANTS) return `${low}..${high}`;
  const first = BigInt(low) < 0n && BigInt(high) >= FIRST_VARIANTS ? 0n : BigInt(low);
  return `${first}..${first + FIRST_VARIANTS - 1n}`;
}

export function settingText(setting: Setting): string {
  return Object.entries(setting)
    .map(([name, value]) => `${name} = ${valueText(value)}`)
    .join(", ");
}

/** Moves the sliders, and on a narrow screen brings the map back into view. */
export function apply(setting: Setting): void {
  const entries = Object.entries(setting).map(([name, value]) => [SET + name, valueText(value)]);
  update(Object.fromEntries(entries));
  document.querySelector(".map-chart")?.scrollIntoView({ block: "nearest" });
}

/** Whether the sliders stand at `setting`. */
export function isApplied(setting: Setting, set: Record<string, string>, params: Param[]): boolean {
  return Object.entries(setting).every(([name, value]) => {
    const initial = params.find((param) => param.name === name)?.value;
    return (set[name] ?? valueText(initial)) === valueText(value);
  });
}
