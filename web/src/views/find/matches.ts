// The matches of `find`, as columns of text and as CSV.
import type { Request, Value } from "../../engine/protocol";
import { valueText } from "../../ui/format";
import type { Column } from "../../ui/LongTable";

export interface Match {
  params?: Record<string, Value>;
  seed?: Value;
  advance?: string;
  state?: Record<string, Value>;
  show?: Value[];
  best?: Value;
}

export interface Search {
  count: number;
  complete: boolean;
  limit: number;
  miss_chance?: number | string;
}

// As on the command line, a state of up to this many numbers is shown beside an advance.
const SHORT_STATE = 4;

export function valuesOfOption(request: Request, wanted: string): string[] {
  return request.options.flatMap(([name, value]) => (name === wanted ? [value ?? ""] : []));
}

/** The answer's own `columns` come only at its end, so these are read from the first match. */
export function columnsOf(request: Request, matches: Match[]): Column[] {
  const first = matches[0] ?? {};
  const column = (heading: string, pick: (match: Match) => Value | undefined): Column => ({
    heading,
    class: "mono",
    text: (row) => valueText(pick(matches[row] ?? {})),
  });
  const isShort = valueText(first.state).split(",").length <= SHORT_STATE;
  const hasState = valuesOfOption(request, "all-states").length || ("advance" in first && isShort);
  const state = hasState ? Object.keys(first.state ?? {}) : [];
  return [
    ...Object.keys(first.params ?? {}).map((name) => column(name, (one) => one.params?.[name])),
    ...(["seed", "advance"] as const)
      .filter((key) => key in first)
      .map((key) => column(key, (one) => one[key])),
    ...state.map((name) => column(state.length > 1 ? name : "state", (one) => one.state?.[name])),
    ...valuesOfOption(request, "show").map((expr, at) => column(expr, (one) => one.show?.[at])),
    ...valuesOfOption(request, "best").map((expr) => column(expr, (one) => one.best)),
  ];
}

// A leading apostrophe stops a spreadsheet from running text as a formula.
function csvCell(text: string): string {
  const isFormula = /^\s*[-+=@]/.test(text) && !/^-\d+(\.\d+)?(e[-+]?\d+)?$/.test(text);
  const cell = isFormula ? `'${text}` : text;
  return /[",;\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}

export function csvOf(columns: Column[], count: number): string {
  const line = (cells: string[]): string => `${cells.map(csvCell).join(",")}\r\n`;
  const rows = Array.from({ length: count }, (_, row) =>
    line(columns.map(({ text }) => text(row))),
  );
  return line(columns.map(({ heading }) => heading)) + rows.join("");
}
