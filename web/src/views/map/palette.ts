// The colours of values and layers, in light and dark.
import { useEffect, useState } from "preact/hooks";
import type { Cell, Grid } from "./answer";

export type Colour = readonly [red: number, green: number, blue: number];

export interface Scheme {
  off: Colour;
  on: Colour;
  /** For what is not a finite number, or has no name. */
  odd: Colour;
  ramp: Colour[];
  names: Colour[];
  layers: Colour[];
  /** Text and marks, and the halo that sets them off. */
  ink: string;
  halo: string;
  faint: string;
  agrees: string;
  differs: string;
}

function colour(hex: string): Colour {
  const bits = parseInt(hex, 16);
  return [bits >> 16, (bits >> 8) & 255, bits & 255];
}

const colours = (hexes: string): Colour[] => hexes.split(" ").map(colour);

const LIGHT: Scheme = {
  off: colour("f1f2f7"),
  on: colour("4f46e5"),
  odd: colour("8a8f9e"),
  ramp: colours("f4f6e4 a9dcc0 45aec4 3565b8 2a1a6e"),
  names: colours(
    "e9dcae 9ccc65 3a9d6b b5651d d95f8a 7e6bc4 9fb4c7 f2a65a 5f7470 1f6b45 3d8bd4 8fdbe8",
  ),
  layers: colours("f07f13 0ea58a e0399b c9a800"),
  ink: "#1b1e28",
  halo: "#ffffff",
  faint: "#5b6275",
  agrees: "#13773f",
  differs: "#d11f28",
};

const DARK: Scheme = {
  off: colour("222633"),
  on: colour("918cff"),
  odd: colour("6b7183"),
  ramp: colours("1d1f3d 35509c 2f9bb3 8ad6a3 f6f2b0"),
  names: colours(
    "5c5335 86b552 2f8f61 b9772f d0608a 8f7dd6 93a7ba e59c52 4d625e 1b5c3c 3a7fc4 7cc9d6",
  ),
  layers: colours("ffa94d 38d9b5 ff7ac2 ffe066"),
  ink: "#e6e8ef",
  halo: "#11141b",
  faint: "#9aa2b6",
  agrees: "#58d08c",
  differs: "#ff7070",
};

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

function currentScheme(): Scheme {
  const theme = document.documentElement.dataset.theme;
  return theme === "dark" || (theme !== "light" && prefersDark.matches) ? DARK : LIGHT;
}

export function useScheme(): Scheme {
  const [scheme, setScheme] = useState(currentScheme);
  useEffect(() => {
    const follow = (): void => setScheme(currentScheme());
    const observer = new MutationObserver(follow);
    observer.observe(document.documentElement, { attributeFilter: ["data-theme"] });
    prefersDark.addEventListener("change", follow);
    follow();
    return () => {
      observer.disconnect();
      prefersDark.removeEventListener("change", follow);
    };
  }, []);
  return scheme;
}

export function css(rgb: Colour | undefined): string {
  return `rgb(${rgb?.join(" ")})`;
}

function mix(from: Colour, to: Colour, share: number): Colour {
  const part = (index: 0 | 1 | 2): number =>
    Math.round(from[index] + (to[index] - from[index]) * share);
  return [part(0), part(1), part(2)];
}

/** The least and the greatest finite value of a grid of numbers. */
export function extremesOf({ counts }: Grid): [low: Cell, high: Cell] {
  const finite = counts.filter(({ value }) => Number.isFinite(Number(value)));
  return [finite[0]?.value ?? 0, finite.at(-1)?.value ?? 0];
}

function rampColours(grid: Grid, { ramp, odd }: Scheme): (value: Cell) => Colour {
  const [low = 0, high = 0] = extremesOf(grid).map(Number);
  return (value) => {
    const place = ((Number(value) - low) / (high - low || 1)) * (ramp.length - 1);
    const from = ramp[Math.floor(place)];
    return from ? mix(from, ramp[Math.ceil(place)] ?? from, place % 1) : odd;
  };
}

/** A name keeps its colour wherever the map goes. Past the last colour, they return as tints. */
function nameColours(enumerators: string[], { names, odd }: Scheme): (value: Cell) => Colour {
  const byName = new Map<Cell, Colour>(
    enumerators.map((name, index) => {
      const round = Math.floor(index / names.length);
      const tint: Colour = round % 2 ? [0, 0, 0] : [255, 255, 255];
      return [name, mix(names[index % names.length] ?? odd, tint, round / (round + 2))];
    }),
  );
  return (value) => byName.get(value) ?? odd;
}

export function coloursOf(grid: Grid, scheme: Scheme): (value: Cell) => Colour {
  const { kind, enumerators = [] } = grid.traits;
  if (kind === "bool") return (value) => (value ? scheme.on : scheme.off);
  return kind === "enum" ? nameColours(enumerators, scheme) : rampColours(grid, scheme);
}
