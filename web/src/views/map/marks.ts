// Squares that the user has seen in the game.
//
// The key "map.marks" has one a line, as "X Y VALUE EXPR".
import { useAddress } from "../../address";
import { cellAt, type Grid, gridsOf, type MapAnswer, type Traits } from "./answer";
import type { Point } from "./area";
import { linesOf, setLines } from "./question";

export interface Mark extends Point {
  expr: string;
  value: string;
}

export const INTEGER = /^(-?\d+|0x[\da-f]+)$/i;
const DECIMAL = /^(-?)\d+(?:\.(\d+))?(?:e([-+]?\d+))?$/i;

export function useMarks(): Mark[] {
  return linesOf(useAddress()["map.marks"]).flatMap((line) => {
    const [, x, y, value, expr] = /^(-?\d+) (-?\d+) (\S+) (.+)$/.exec(line) ?? [];
    return value && expr ? [{ x: Number(x), y: Number(y), value, expr }] : [];
  });
}

export function setMarks(marks: Mark[]): void {
  setLines(
    "map.marks",
    marks.map(({ x, y, value, expr }) => `${x} ${y} ${value} ${expr}`),
  );
}

/** Whether both speak of one expression on one square. */
export function isSameSight(a: Omit<Mark, "value">, b: Omit<Mark, "value">): boolean {
  return a.x === b.x && a.y === b.y && a.expr === b.expr;
}

export function canHold({ kind, enumerators }: Traits, value: string): boolean {
  if (kind === "bool") return value === "true" || value === "false";
  if (kind === "float") return DECIMAL.test(value) && Number.isFinite(Number(value));
  return INTEGER.test(value) || (enumerators?.includes(value) ?? false);
}

/** The grid that a mark speaks of, if that is on the map and can have its value. */
export function gridOf(mark: Mark, map: MapAnswer): Grid | undefined {
  return gridsOf(map).find(({ expr, traits }) => expr === mark.expr && canHold(traits, mark.value));
}

/** As in observations, a decimal stands for whatever rounds or truncates to it. */
export function decimalSpan(text: string): { middle: number; reach: number } {
  const [, minus, decimals = "", exponent = "0"] = DECIMAL.exec(text) ?? [];
  const value = Number(text);
  const unit = 10 ** (Number(exponent) - decimals.length);
  if (value === 0) return { middle: 0, reach: unit };
  const middle = value + (minus ? -unit : unit) / 4;
  return { middle, reach: Math.max(0.75 * unit, Math.abs(value) * 2 * Number.EPSILON) };
}

/** Whether the map shows what was seen; undefined where it cannot say. */
export function agreement(mark: Mark, map: MapAnswer): boolean | undefined {
  const grid = gridOf(mark, map);
  const cell = grid && cellAt(map, grid, mark.x, mark.y);
  if (!grid || cell === undefined) return undefined;
  if (grid.traits.kind === "integer") return BigInt(cell) === BigInt(mark.value);
  if (grid.traits.kind !== "float") return String(cell) === mark.value;
  const { middle, reach } = decimalSpan(mark.value);
  return Math.abs(Number(cell) - middle) <= reach;
}
