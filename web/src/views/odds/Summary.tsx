// What a distribution is over, how far it can be trusted, and its mean.
import type { JSX } from "preact";
import { decimal, fractionValue, percent } from "../../ui/format";
import { Notice } from "../../ui/JobStatus";
import type { Distribution } from "./answer";
import { shortFraction } from "./wording";

function Figure(props: { name: string; text: string; note?: string }): JSX.Element {
  return (
    <div>
      <dt>{props.name}</dt>
      <dd>
        <b>{props.text}</b> {props.note !== props.text && <small>{props.note}</small>}
      </dd>
    </div>
  );
}

function Caveats({ odds }: { odds: Distribution }): JSX.Element {
  const { error_example: example, endless_loop: loop } = odds;
  const failed = `${percent(odds.error_mass)} of runs stop with an error, and have no bar`;
  const cut = `a loop may go on for ever, so each chance may be too low by ${percent(odds.left_out)}`;
  return (
    <>
      {odds.error_mass !== "0" && (
        <Notice
          tone="warning"
          diagnostic={{ ...example, message: example?.message ?? "", hint: failed }}
        />
      )}
      {odds.left_out !== "0" && <Notice tone="warning" diagnostic={{ ...loop, message: cut }} />}
    </>
  );
}

export function Basis({ all }: { all: Distribution[] }): JSX.Element {
  const isExact = all.every(({ exact }) => exact);
  const counts = new Set(all.flatMap(({ samples }) => samples?.toLocaleString("en") ?? []));
  return (
    <p class="odds-basis">
      <span class={`badge ${isExact ? "good" : "warning"}`}>
        {isExact ? "Exact" : counts.size ? "Estimated" : "Not exact"}
      </span>{" "}
      {counts.size > 0 && `from ${[...counts].join(" and ")} samples, `}
      over {all[0]?.over}
    </p>
  );
}

export function Summary(props: { odds: Distribution; name?: string; rank: number }): JSX.Element {
  const { odds, name, rank } = props;
  const exactly = (fraction: string): string | undefined =>
    odds.samples || fraction === "0" ? undefined : shortFraction(fraction);
  const chance = (title: string, fraction: string): JSX.Element => (
    <Figure name={title} text={percent(fraction)} note={exactly(fraction)} />
  );
  const range = odds.mean_interval?.map((end) => decimal(end, 4)).join(" to ");
  const truth = odds.outcomes.find(({ value }) => value === true)?.probability ?? "0";
  return (
    <div class={`odds-summary stack ${name ? `series-${rank}` : ""}`}>
      {name && <h3>{name}</h3>}
      <dl>
        {typeof odds.outcomes[0]?.value === "boolean" && chance("Chance of true", truth)}
        {odds.mean !== null && (
          <Figure
            name="Mean"
            text={decimal(fractionValue(odds.mean))}
            note={range ? `95%: ${range}` : exactly(odds.mean)}
          />
        )}
        {odds.deviation !== undefined && (
          <Figure name="Deviation" text={decimal(odds.deviation, 4)} />
        )}
        {odds.given !== undefined && chance("Condition holds", odds.given)}
        {chance("Errors", odds.error_mass)}
        {chance("Left out", odds.left_out)}
      </dl>
      <Caveats odds={odds} />
    </div>
  );
}
