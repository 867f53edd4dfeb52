// The table under the chart.
import { percent } from "../../ui/format";
import type { Column } from "../../ui/LongTable";
import type { Chances, Mode } from "./chances";
import { change, interval, oneIn, shortFraction } from "./wording";

export const MODE_NAMES: Record<Mode, string> = {
  exactly: "Exactly",
  "at-least": "At least",
  "at-most": "At most",
};

function chanceColumn(chances: Chances, mode: Mode, heading = MODE_NAMES[mode]): Column {
  return { heading, text: (row) => percent(chances.ratio(mode, row)) };
}

function precision(chances: Chances, mode: Mode): Column[] {
  if (!chances.distribution.samples) {
    const text = (row: number): string => shortFraction(chances.fraction(mode, row));
    return [{ heading: "Fraction", class: "mono", text }];
  }
  if (mode !== "exactly") return [];
  return [{ heading: "95% interval", text: (row) => interval(chances, row) }];
}

/** The chosen mode in full, and then the other `modes` as percentages. */
export function singleColumns(chances: Chances, mode: Mode, modes: Mode[]): Column[] {
  return [
    chanceColumn(chances, mode),
    { heading: "1 in", text: (row) => oneIn(chances.ratio(mode, row)) },
    ...precision(chances, mode),
    ...modes
      .filter((other) => other !== mode)
      .map((other) => ({ ...chanceColumn(chances, other), class: "muted" })),
  ];
}

export function comparedColumns(pair: [Chances, Chances], names: string[], mode: Mode): Column[] {
  const [base, other] = pair;
  return [
    ...pair.map((chances, rank) => chanceColumn(chances, mode, names[rank])),
    {
      heading: "Change, in points",
      text: (row) => change(base.fraction(mode, row), other.fraction(mode, row)),
    },
    ...pair.flatMap((chances, rank) =>
      precision(chances, mode).map((column) => ({
        ...column,
        heading: `${column.heading}, ${names[rank]}`,
      })),
    ),
  ];
}
