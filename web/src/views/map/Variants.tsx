// Tries every value of one or two params, and ranks the patterns that they make.
//
// The key "map.rank" is the measure. Nothing is ranked until "map.vary" is set.
import type { JSX } from "preact";
import { update, useAddress, useKey } from "../../address";
import type { Option } from "../../engine/protocol";
import { useAnswer } from "../../engine/useAnswer";
import { type Param, useOutline } from "../../model/outline";
import { useModel } from "../../model/useModel";
import { CommandLine } from "../../ui/CommandLine";
import { Field, Panel, Select } from "../../ui/controls";
import { decimal, valueText } from "../../ui/format";
import { JobStatus } from "../../ui/JobStatus";
import * as params from "./params";
import { linesOf, mapOptions, type Question } from "./question";

const LISTED = 8;
// Ranking takes far longer than a map, so it waits for sliders and drags to rest.
const PAUSE_MS = 400;
const MEASURES = [
  ["closest", "Closest pair far apart"],
  ["spacing", "Wide spacing on average"],
  ["hole", "No large holes"],
  ["evenness", "Even spread"],
  ["clumping", "Clumps"],
  ["stripes", "No stripes"],
  ["repeat", "Long before it repeats"],
  ["empty", "Few empty lines"],
  ["density", "Dense"],
] as const;

interface Ranking {
  ranking: { measure: string; meaning: string; count: number; tied_first: number };
  variants: {
    rank: number;
    params: params.Setting;
    score: number | null;
    pattern: { density: number };
  }[];
}

/** The first two integers that are not the seed, which is no part of a design. */
function suggested(all: Param[]): string[] {
  const seed = params.likelyUnknown(all);
  const design = all.filter((param) => param !== seed && param.kind === "integer");
  return (design.length ? design : all)
    .slice(0, 2)
    .map((param) => params.lineOf(param.name, params.firstRange(param)));
}

function Varied(props: { at: number; lines: string[]; all: Param[] }): JSX.Element {
  const { at, lines, all } = props;
  const line = lines[at] ?? "";
  const name = params.nameIn(line);
  const set = (next: string): void => {
    const pair = at ? [lines[0], next] : [next, lines[1]];
    update({ "map.vary": pair.filter(Boolean).join("\n") });
  };
  const choose = (chosen: string): void => {
    const param = all.find((candidate) => candidate.name === chosen);
    set(param ? params.lineOf(chosen, params.firstRange(param)) : "");
  };
  const choices = all
    .filter((param) => param.name !== params.nameIn(lines[1 - at] ?? ""))
    .map((param) => [param.name, param.name] as const);
  return (
    <div class="map-varied">
      <Select
        label={at ? "And" : "Vary"}
        value={name}
        choices={at ? [["", "nothing else"], ...choices] : choices}
        onChange={choose}
      />
      {name && (
        <Field
          label={`${name} over`}
          size={7}
          value={params.rangeIn(line)}
          onChange={(range) => set(params.lineOf(name, range))}
        />
      )}
    </div>
  );
}

function Table({ ranking, variants, all }: Ranking & { all: Param[] }): JSX.Element {
  const { settings } = useModel();
  return (
    <>
      <table class="map-variants">
        <thead>
          <tr>
            <th>#</th>
            <th>{Object.keys(variants[0]?.params ?? {}).join(", ")}</th>
            <th class="number">{ranking.measure}</th>
            <th class="number">marked</th>
          </tr>
        </thead>
        <tbody>
          {variants.map(({ rank, params: setting, score, pattern }) => (
            <tr key={params.settingText(setting)} onClick={() => params.apply(setting)}>
              <td>{rank}</td>
              <td>
                <button
                  type="button"
                  aria-label={params.settingText(setting)}
                  aria-pressed={params.isApplied(setting, settings, all)}
                >
                  {Object.values(setting).map(valueText).join(", ")}
                </button>
              </td>
              <td class="number">{score === null ? "none" : decimal(score, 3)}</td>
              <td class="number">{(pattern.density * 100).toFixed(2)}%</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="muted">
        The best {variants.length} of {ranking.count}, by {ranking.meaning}.
        {ranking.tied_first > 1 && ` ${ranking.tied_first} tie for first place.`} Click a row to see
        its map.
      </p>
    </>
  );
}

export function RankButton(): JSX.Element | null {
  const lines = suggested(params.countableParams(useOutline()));
  const isOpen = Boolean(useAddress()["map.vary"]);
  if (isOpen || !lines.length) return null;
  const open = (): void => {
    update({ "map.vary": lines.join("\n") });
    requestAnimationFrame(() => document.querySelector<HTMLElement>(".map-varied select")?.focus());
  };
  return (
    <button
      type="button"
      title={`Try many values of ${lines.map(params.nameIn).join(" and ")}, and list the best patterns`}
      onClick={open}
    >
      Rank the variants
    </button>
  );
}

export function Variants({ question }: { question: Question }): JSX.Element {
  const model = useModel();
  const all = params.countableParams(useOutline());
  const lines = linesOf(useAddress()["map.vary"]);
  const [measure, setMeasure] = useKey("map.rank", MEASURES[0][0]);
  const map = mapOptions(question, []);
  const options: Option[] = [
    ...(map ?? []),
    ...lines.map((line): Option => ["vary", line]),
    ["rank", measure],
    ["limit", String(LISTED)],
  ];
  const request = map && model.request("map", options, lines.map(params.nameIn));
  const job = useAnswer<Ranking>(request, PAUSE_MS);
  const { ranking, variants } = job.answer ?? {};
  const close = (
    <button type="button" class="quiet" onClick={() => update({ "map.vary": undefined })}>
      Close
    </button>
  );
  return (
    <Panel title="Variants" actions={close}>
      <div class="fields">
        <Varied at={0} lines={lines} all={all} />
        <Varied at={1} lines={lines} all={all} />
        <Select label="Best is" value={measure} choices={MEASURES} onChange={setMeasure} />
      </div>
      <JobStatus job={job} />
      {ranking && variants && (
        <div class="stack map-outcome">
          <Table ranking={ranking} variants={variants} all={all} />
        </div>
      )}
      <CommandLine request={request} />
    </Panel>
  );
}
