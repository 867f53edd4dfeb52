// Small parts that the deck's panels share.
//
// Keys: "deck.exact" is "1" to print each fraction under its percentage.
import type { JSX } from "preact";
import { useKey } from "../../address";
import { BarChart } from "../../ui/BarChart";
import { percent } from "../../ui/format";
import type { Chance } from "./answers";

export function Percent({ chance }: { chance: Chance }): JSX.Element {
  const [exact] = useKey("deck.exact");
  return (
    <span class="deck-chance" title={chance.probability}>
      {percent(chance.probability)}
      {exact && <small>{chance.probability}</small>}
    </span>
  );
}

/** A cell with a bar behind its figure. */
export function ChanceCell({ chance }: { chance: Chance }): JSX.Element {
  return (
    <td class="number deck-meter" style={{ "--share": `${100 * chance.share}%` }}>
      <Percent chance={chance} />
    </td>
  );
}

export function ChanceChart(props: { label: string; bars: [string, Chance][] }): JSX.Element {
  const values = props.bars.map(([, chance]) => chance.share);
  const details = props.bars.map(([, chance]) => chance.probability);
  return (
    <BarChart
      label={props.label}
      categories={props.bars.map(([name]) => name)}
      series={[{ name: "Chance", values, details }]}
      format={shortPercent}
    />
  );
}

function shortPercent(share: number): string {
  if (share > 0.999 && share < 1) return ">99.9%";
  if (share > 0 && share < 0.001) return "<0.1%";
  return `${Number((100 * share).toFixed(1))}%`;
}

export function NotModelled({ text }: { text: string | undefined }): JSX.Element | null {
  return text ? <p class="muted deck-note">{text}</p> : null;
}

export function numbers(low: number, high: number): [string, string][] {
  return Array.from({ length: high - low + 1 }, (_, at) => [`${low + at}`, `${low + at}`]);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export interface Order {
  column: string;
  isReversed: boolean;
  choose: (column: string) => void;
}

/** The key holds a column's name, after "-" if it is reversed. */
export function useOrder(key: string, fallback: string): Order {
  const [order, setOrder] = useKey(key, fallback);
  return {
    column: order.replace(/^-/, ""),
    isReversed: order.startsWith("-"),
    choose: (column) => setOrder(order === column ? `-${column}` : column),
  };
}

interface HeadingProps {
  order: Order;
  column: string;
  label: string;
  class?: string;
  title?: string;
}

export function SortHeading({ order, column, label, ...rest }: HeadingProps): JSX.Element {
  const direction = order.isReversed ? "descending" : "ascending";
  return (
    <th {...rest} scope="col" aria-sort={order.column === column ? direction : undefined}>
      <button type="button" class="deck-sort" onClick={() => order.choose(column)}>
        {label}
      </button>
    </th>
  );
}
