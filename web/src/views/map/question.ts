// What the address asks of the map, with suggestions where it is silent.
//
// Keys: "map.expr"; "map.x" and "map.y", as A..B; "map.layers" and "map.hidden", one expression a
// line; "map.seed".
import { update, useAddress } from "../../address";
import { type Option, optional } from "../../engine/protocol";
import { type ModelFunction, type Outline, useOutline } from "../../model/outline";
import { type Area, parseArea, rangesOf, snapped } from "./area";

export const MOST_LAYERS = 4;
const FIRST_AREA = { x: "0..79", y: "0..49" };
const PLAIN_PATTERN = "(x ^ y) % 9 == 0";

export interface Question {
  expr: string;
  x: string;
  y: string;
  /** What x and y say, if they can be read. */
  wanted?: Area;
  /** As much of that as can be shown. */
  area?: Area;
  /** As typed, so some may be blank. */
  layers: string[];
  hidden: string[];
  seed: string;
}

export function linesOf(text: string | undefined): string[] {
  return text ? text.split("\n") : [];
}

export function setLines(key: string, lines: string[]): void {
  update({ [key]: lines.length ? lines.map((line) => line || " ").join("\n") : undefined });
}

function takesTwoIntegers(candidate: ModelFunction): boolean {
  const types = candidate.arguments.map(({ type }) => type);
  return (
    types.length === 2 &&
    !types.some((type) => /float|double|bool|enum|struct|\[/.test(type)) &&
    !/void|struct|\[/.test(candidate.type)
  );
}

/** Calls of the model's own functions of two integers, the likeliest patterns first. */
export function patternsOf(outline: Outline | undefined): string[] {
  const promise = ({ type, arguments: [first] }: ModelFunction): number =>
    (first?.name === "x" ? 2 : 0) + (type.startsWith("bool") ? 1 : 0);
  const calls = (outline?.functions ?? [])
    .filter((candidate) => candidate.line !== null && takesTwoIntegers(candidate))
    .filter(({ draws, arguments: [first] }) => !draws || first?.name === "x")
    .sort((a, b) => promise(b) - promise(a) || (a.line ?? 0) - (b.line ?? 0))
    .map(({ name }) => `${name}(x, y)`);
  return [...new Set(calls)];
}

export function useQuestion(): Question {
  const address = useAddress();
  const outline = useOutline();
  const { "map.x": x = FIRST_AREA.x, "map.y": y = FIRST_AREA.y } = address;
  const wanted = parseArea(x, y);
  return {
    expr: address["map.expr"] ?? (outline ? (patternsOf(outline)[0] ?? PLAIN_PATTERN) : ""),
    x,
    y,
    wanted,
    area: wanted && snapped(wanted),
    layers: linesOf(address["map.layers"]),
    hidden: linesOf(address["map.hidden"]),
    seed: address["map.seed"] ?? "",
  };
}

export function showArea(area: Area): void {
  const [x, y] = rangesOf(area);
  update({ "map.x": x, "map.y": y });
}

/** The options for the map with these layers, or null while there is nothing to ask. */
export function mapOptions({ expr, area, seed }: Question, layers: string[]): Option[] | null {
  if (!area || !expr.trim()) return null;
  const [x, y] = rangesOf(area);
  return [
    ["expr", expr.trim()],
    ...layers.flatMap((layer) => optional("layer", layer.trim())),
    ["x", x],
    ["y", y],
    ...optional("seed", seed),
  ];
}
