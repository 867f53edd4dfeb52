// The marks, and the settings of the unknown params that fit them.
import type { JSX } from "preact";
import { update, useAddress } from "../../address";
import { type Option, optional } from "../../engine/protocol";
import { type Job, useAnswer } from "../../engine/useAnswer";
import { type Param, useOutline } from "../../model/outline";
import { useModel } from "../../model/useModel";
import { CommandLine } from "../../ui/CommandLine";
import { Field, Panel, Select } from "../../ui/controls";
import { JobStatus, Notice } from "../../ui/JobStatus";
import type { MapAnswer } from "./answer";
import { inTermsOfMarks } from "./failures";
import { agreement, gridOf, type Mark, setMarks } from "./marks";
import * as params from "./params";
import { linesOf } from "./question";
import { useSightings } from "./useSightings";

const LISTED = 24;
const TYPING_PAUSE_MS = 150;

interface Fits {
  count: number | string;
  complete: boolean;
  miss_chance?: number;
  solutions: { params: params.Setting }[];
}

function MarkItem(props: { mark: Mark; map?: MapAnswer; onRemove: () => void }): JSX.Element {
  const { mark, map } = props;
  const agrees = map && agreement(mark, map);
  const place = `(${mark.x}, ${mark.y})`;
  return (
    <li>
      <span>
        <strong>{place}</strong>
        <br />
        <code>{mark.expr}</code> is <code>{mark.value}</code>
      </span>
      {map && !gridOf(mark, map) && <span class="badge warning">unused: not on the map</span>}
      {agrees === true && <span class="badge good">map agrees</span>}
      {agrees === false && <span class="badge bad">map differs</span>}
      <button
        type="button"
        class="quiet"
        aria-label={`Remove the mark of ${mark.expr} at ${place}`}
        onClick={props.onRemove}
      >
        ×
      </button>
    </li>
  );
}

function Unknowns({ lines, all }: { lines: string[]; all: Param[] }): JSX.Element {
  const set = (next: string[]): void => update({ "map.unknown": next.join("\n") });
  const names = lines.map(params.nameIn);
  const others = all.map(({ name }) => name).filter((name) => !names.includes(name));
  const row = (name: string, at: number): JSX.Element => (
    <div key={name} class="map-unknown">
      <Field
        label={`Unknown ${name}, within`}
        size={12}
        placeholder="any value"
        value={params.rangeIn(lines[at] ?? "")}
        onChange={(range) =>
          set(lines.map((old, i) => (i === at ? params.lineOf(name, range) : old)))
        }
      />
      <button
        type="button"
        class="quiet"
        aria-label={`${name} is known`}
        onClick={() => set(lines.filter((_, i) => i !== at))}
      >
        ×
      </button>
    </div>
  );
  return (
    <div class="fields">
      {names.map(row)}
      {others.length > 0 && (
        <Select
          label={lines.length ? "Also unknown" : "Unknown"}
          value=""
          choices={[["", "Choose…"], ...others.map((name) => [name, name] as const)]}
          onChange={(name) => set([...lines, name])}
        />
      )}
    </div>
  );
}

function headline({ answer, error }: Job<Fits>): string | undefined {
  if (error?.kind === "no") return "No setting fits these marks.";
  if (error?.message.startsWith("too few")) return "Too little is known yet: mark more squares.";
  if (error || !answer) return undefined;
  const count = BigInt(answer.count ?? 0);
  return count === 1n ? "1 setting fits." : `${count.toLocaleString("en")} settings fit.`;
}

/** The step between the values of a lone unknown, if it is steady and above 1. */
function strideOf(settings: params.Setting[]): bigint | undefined {
  const texts = settings.map((setting) => Object.values(setting).join());
  if (texts.length < 4 || !texts.every((text) => /^-?\d+$/.test(text))) return undefined;
  const values = texts.map(BigInt);
  const [stride, ...others] = new Set(values.slice(1).map((next, at) => next - (values[at] ?? 0n)));
  return others.length || stride === 1n ? undefined : stride;
}

function Settings({ fits, all }: { fits: Partial<Fits>; all: Param[] }): JSX.Element {
  const model = useModel();
  const settings = (fits.solutions ?? []).map((solution) => solution.params);
  const stride = strideOf(settings);
  return (
    <>
      <div class="map-settings" role="group" aria-label="Settings that fit">
        {settings.map((setting) => (
          <button
            key={params.settingText(setting)}
            type="button"
            aria-pressed={params.isApplied(setting, model.settings, all)}
            onClick={() => params.apply(setting)}
          >
            {params.settingText(setting)}
          </button>
        ))}
      </div>
      <p class="muted">
        {Number(fits.count) > settings.length && `These are the first ${settings.length}. `}
        {stride !== undefined && `They lie ${stride} apart. `}
        Click one to see its map.
      </p>
    </>
  );
}

function Outcome({ job, all }: { job: Job<Fits>; all: Param[] }): JSX.Element {
  const { answer, error } = job;
  const words = headline(job);
  const chance = answer?.miss_chance;
  return (
    <div class="stack map-outcome">
      {words && (
        <p class="row" role="status">
          <strong>{words}</strong>
          {answer?.complete && <span class="badge good">complete search</span>}
          {!answer?.complete && !error && (
            <span class="badge warning">
              incomplete: others may fit{chance ? `, with a chance of ${chance}` : ""}
            </span>
          )}
        </p>
      )}
      {answer?.solutions?.length ? <Settings fits={answer} all={all} /> : null}
    </div>
  );
}

interface Props {
  marks: Mark[];
  /** Undefined while the map has no answer. */
  map: MapAnswer | undefined;
  seed: string;
}

function Narrowing({ marks, map, seed }: Props): JSX.Element {
  const model = useModel();
  const all = params.countableParams(useOutline());
  const lines = linesOf(useAddress()["map.unknown"] ?? params.likelyUnknown(all)?.name);
  const { saw, owners, obstacle, start } = useSightings(marks, map, seed);
  const options: Option[] = [
    ["saw", saw ?? ""],
    ...lines.map((line): Option => ["unknown", line]),
    ...optional("seed", seed),
    ["limit", String(LISTED)],
  ];
  const request =
    saw && lines.length ? model.request("crack", options, lines.map(params.nameIn)) : null;
  const job = useAnswer<Fits>(request, TYPING_PAUSE_MS);
  if (!all.length) return <p class="muted">The model has no param for marks to narrow.</p>;
  return (
    <div class="stack" data-state={start.state}>
      <Unknowns lines={lines} all={all} />
      {obstacle && <Notice diagnostic={obstacle} tone="warning" />}
      {!lines.length && <p class="muted">Choose a param that you do not know.</p>}
      <Outcome job={job} all={all} />
      <JobStatus job={{ ...job, error: job.error && inTermsOfMarks(job.error, owners) }} />
      <CommandLine request={request} />
    </div>
  );
}

export function Seen(props: Props): JSX.Element {
  const { marks, map } = props;
  const clear = (
    <button type="button" class="quiet" onClick={() => setMarks([])}>
      Clear
    </button>
  );
  return (
    <Panel title="Seen in the game" actions={clear}>
      <ul class="map-marks" aria-label="Marks">
        {marks.map((mark, at) => (
          <MarkItem
            key={at}
            mark={mark}
            map={map}
            onRemove={() => setMarks(marks.filter((other) => other !== mark))}
          />
        ))}
      </ul>
      <Narrowing {...props} />
    </Panel>
  );
}
