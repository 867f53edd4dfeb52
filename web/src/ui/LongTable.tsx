// A table of any length. A long one keeps only the rows in sight in the page.
import "./LongTable.css";
import type { JSX } from "preact";
import { useState } from "preact/hooks";

export interface Column {
  heading: string;
  text: (row: number) => string;
  class?: string;
}

interface Props {
  label: string;
  columns: Column[];
  count: number;
}

const MOST_WHOLE = 100;
const IN_SIGHT = 14;
const ROW_HEIGHT = 30; // As in the style sheet.
const MOST_TRAVEL = 8e6; // Browsers cap an element's height.

export function LongTable({ label, columns, count }: Props): JSX.Element {
  const [scrolled, setScrolled] = useState(0);
  const shown = count <= MOST_WHOLE ? count : IN_SIGHT;
  const hidden = count - shown;
  const travel = Math.min(hidden * ROW_HEIGHT, MOST_TRAVEL);
  const first = hidden && Math.min(hidden, Math.round((scrolled / travel) * hidden));
  return (
    <div
      class="long-table"
      role="region"
      aria-label={label}
      tabIndex={0}
      onScroll={(event) => setScrolled(Math.max(0, event.currentTarget.scrollTop))}
    >
      <div style={hidden ? { height: travel + (IN_SIGHT + 1) * ROW_HEIGHT } : {}}>
        <table aria-rowcount={count + 1} class={hidden ? "window" : ""}>
          <thead>
            <tr aria-rowindex={1}>
              {columns.map((column, at) => (
                <th key={at} scope="col" class={column.class}>
                  {column.heading}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {Array.from({ length: shown }, (_, slot) => (
              <tr key={slot} aria-rowindex={first + slot + 2}>
                {columns.map((column, at) => (
                  <td key={at} class={column.class}>
                    {column.text(first + slot)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}
