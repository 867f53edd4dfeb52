// What `map` answers. docs/commands/map.md describes it.
import type { Area } from "./area";

export type Cell = string | number | boolean;

export interface Traits {
  kind: "bool" | "enum" | "integer" | "float";
  zero: Cell;
  enumerators?: string[];
  writes_state: boolean;
  writes_globals: boolean;
}

/** One expression's values: the map's own, or a layer's. */
export interface Grid {
  expr: string;
  traits: Traits;
  counts: { value: Cell; count: number }[];
  rows: Cell[][];
}

export interface MapAnswer extends Grid {
  area: Area;
  layers?: Grid[];
  pattern: { description: string };
}

/** The map's own first. */
export function gridsOf(map: MapAnswer): Grid[] {
  return [map, ...(map.layers ?? [])];
}

/** Undefined outside the map's area. */
export function cellAt(map: MapAnswer, grid: Grid, x: number, y: number): Cell | undefined {
  return grid.rows[y - map.area.y]?.[x - map.area.x];
}
