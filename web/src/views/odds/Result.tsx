// An answer of `odds`: its figures, its chart and its table.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { useKey } from "../../address";
import { BarChart } from "../../ui/BarChart";
import { Segments } from "../../ui/controls";
import { LongTable } from "../../ui/LongTable";
import type { Odds } from "./answer";
import { areNumbers, Chances, type Mode, valuesOf } from "./chances";
import { comparedColumns, MODE_NAMES, singleColumns } from "./columns";
import { namesOf, usePresentValues } from "./Compare";
import { Basis, Summary } from "./Summary";
import { detail, share } from "./wording";

const SIGNS: Record<Mode, string> = { exactly: "", "at-least": "≥ ", "at-most": "≤ " };

interface Layout {
  values: string[];
  base: Chances;
  other?: Chances;
  modes: Mode[];
}

function layOut(odds: Odds): Layout {
  const versus = odds.versus?.[0];
  const values = valuesOf(versus ? [odds, versus] : [odds]);
  const isOrdered = values.length > 0 && areNumbers(values) && !values.includes("nan");
  return {
    values,
    base: new Chances(odds, values),
    other: versus && new Chances(versus, values),
    modes: isOrdered ? ["exactly", "at-least", "at-most"] : ["exactly"],
  };
}

export function Result({ odds, expr }: { odds: Odds; expr: string }): JSX.Element {
  const { values, base, other, modes } = useMemo(() => layOut(odds), [odds]);
  const [wanted, setMode] = useKey("odds.mode");
  const mode = modes.find((one) => one === wanted) ?? "exactly";
  const present = usePresentValues();
  const set = odds.versus?.[0]?.set;
  const names = set ? namesOf(set, present) : [MODE_NAMES[mode]];
  const all = useMemo(() => (other ? [base, other] : [base]), [base, other]);
  const heights = useMemo(() => all.map((chances) => chances.heights(mode)), [all, mode]);
  const series = all.map((chances, rank) => ({
    name: names[rank] ?? "",
    values: heights[rank] ?? [],
    details: (index: number) => detail(chances, mode, index),
  }));
  const sign = other ? SIGNS[mode] : "";
  const columns = [
    { heading: "Value", class: "mono", text: (row: number) => sign + values[row] },
    ...(other ? comparedColumns([base, other], names, mode) : singleColumns(base, mode, modes)),
  ];
  return (
    <>
      <div class="row odds-head">
        <Basis all={all.map(({ distribution }) => distribution)} />
        {modes.length > 1 && (
          <Segments
            label="Chance of"
            value={mode}
            choices={modes.map((one) => [one, MODE_NAMES[one]] as const)}
            onChange={setMode}
          />
        )}
      </div>
      {values.length > 0 ? (
        <BarChart label={`Odds of ${expr}`} categories={values} series={series} format={share} />
      ) : (
        <p class="muted">No run gave a value.</p>
      )}
      <div class="odds-summaries">
        {all.map(({ distribution }, rank) => (
          <Summary key={rank} odds={distribution} name={other && names[rank]} rank={rank} />
        ))}
      </div>
      {values.length > 0 && <LongTable label="Outcomes" columns={columns} count={values.length} />}
    </>
  );
}
