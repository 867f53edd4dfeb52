// An expression over x and y, to pan, zoom and mark.
import "./map.css";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { update, useAddress } from "../../address";
import { type Job, useAnswer } from "../../engine/useAnswer";
import { useOutline } from "../../model/outline";
import { useModel } from "../../model/useModel";
import { CommandLine } from "../../ui/CommandLine";
import { Field, Panel, Select } from "../../ui/controls";
import { JobStatus, Notice } from "../../ui/JobStatus";
import type { MapAnswer } from "./answer";
import { type Area, isSameArea, LONGEST_SIDE, MOST_SQUARES, rangesOf, zoomed } from "./area";
import { Chart, ZOOM_STEP } from "./Chart";
import { Layers, Legend } from "./Legend";
import { type Mark, useMarks } from "./marks";
import { mapOptions, patternsOf, type Question, showArea, useQuestion } from "./question";
import { Seen } from "./Seen";
import { type Camera, useCamera } from "./useCamera";
import { FORMATS, useExport } from "./useExport";
import { RankButton, Variants } from "./Variants";

const NOWHERE: Area = { x: 0, y: 0, width: 80, height: 50 };

/** `value`, or while that is missing the last one that was not. */
function useLatest<T>(value: T | undefined): T | undefined {
  const latest = useRef(value);
  return (latest.current = value ?? latest.current);
}

function Fields(props: { question: Question; patterns: string[]; job: Job }): JSX.Element {
  const { question, patterns, job } = props;
  const { expr, x, y, seed } = question;
  const lacksSeed = job.warnings.some(({ hint }) => hint?.includes("--seed"));
  const offersSeed = useLatest(lacksSeed || seed !== "" || undefined);
  const setExpr = (text: string): void => update({ "map.expr": text });
  return (
    <div class="fields">
      <Field label="Expression of x and y" value={expr} onChange={setExpr} />
      {patterns.length > 0 && (
        <Select
          label="Patterns in the model"
          value={patterns.includes(expr) ? expr : ""}
          choices={[
            ...(patterns.includes(expr) ? [] : [["", "Choose…"] as const]),
            ...patterns.map((call) => [call, call.replace("(x, y)", "")] as const),
          ]}
          onChange={setExpr}
        />
      )}
      <div class="map-ranges">
        <Field label="x" size={9} value={x} onChange={(text) => update({ "map.x": text })} />
        <Field label="y" size={9} value={y} onChange={(text) => update({ "map.y": text })} />
      </div>
      {offersSeed && (
        <Field
          label="Seed"
          size={8}
          value={seed}
          onChange={(text) => update({ "map.seed": text })}
        />
      )}
    </div>
  );
}

function Trouble({ question: { expr, wanted, area } }: { question: Question }): JSX.Element | null {
  if (!wanted || !area) {
    const message = "x and y each take a range of whole numbers, such as -40..39.";
    return <Notice tone="error" diagnostic={{ message, hint: "Both ends lie within ±2^31." }} />;
  }
  if (!expr.trim())
    return <Notice tone="info" diagnostic={{ message: "Type an expression of x and y." }} />;
  if (isSameArea(wanted, area)) return null;
  const [x, y] = rangesOf(area);
  const message = `Only the middle is shown: x ${x}, y ${y}.`;
  const hint = `The page draws up to ${MOST_SQUARES.toLocaleString("en")} squares, and ${LONGEST_SIDE.toLocaleString("en")} on a side. The command line takes more.`;
  return <Notice tone="warning" diagnostic={{ message, hint }} />;
}

function ZoomButtons({ camera, area }: { camera: Camera; area: Area }): JSX.Element {
  const { home } = camera;
  const zoom = (factor: number): void => camera.move((from) => zoomed(from, factor));
  return (
    <div class="segments" role="group" aria-label="Zoom">
      <button type="button" aria-label="Zoom out" onClick={() => zoom(ZOOM_STEP)}>
        −
      </button>
      <button type="button" aria-label="Zoom in" onClick={() => zoom(1 / ZOOM_STEP)}>
        +
      </button>
      <button
        type="button"
        aria-label="Reset view"
        disabled={isSameArea(area, home)}
        onClick={() => showArea(home)}
      >
        Reset
      </button>
    </div>
  );
}

function Description({ text }: { text: string }): JSX.Element {
  const sentence = (line: string): JSX.Element => {
    const [, topic, rest = line] = /^([^:]{1,20}): (.*)$/.exec(line) ?? [];
    return (
      <li key={topic ?? line}>
        {topic && <strong>{topic}: </strong>}
        {rest}
      </li>
    );
  };
  return (
    <ul class="map-description" aria-label="Pattern">
      {text.trim().split("\n").map(sentence)}
    </ul>
  );
}

function Footer({ question, canSave }: { question: Question; canSave: boolean }): JSX.Element {
  const { job, save } = useExport(question);
  return (
    <>
      <div class="map-footer">
        <p id="map-help" class="muted">
          Click a square to mark what you saw there in the game. Drag to pan; scroll or pinch to
          zoom.<span> Arrows move, Shift+arrows pan, + and − zoom, Enter marks.</span>
        </p>
        <div class="segments" role="group" aria-label="Export">
          {FORMATS.map((format) => (
            <button key={format} type="button" disabled={!canSave} onClick={() => save(format)}>
              {format.toUpperCase()}
            </button>
          ))}
        </div>
      </div>
      <JobStatus job={job} />
    </>
  );
}

interface MapProps {
  question: Question;
  job: Job;
  /** Undefined while the question has no answer. */
  map: MapAnswer | undefined;
  marks: Mark[];
}

function MapPanel({ question, job, map, marks }: MapProps): JSX.Element {
  const patterns = patternsOf(useOutline());
  // While the question is at fault, the last picture stays, dimmed.
  const drawn = useLatest(map);
  const area = useLatest(question.area) ?? NOWHERE;
  const camera = useCamera(area);
  const actions = (
    <>
      <RankButton />
      <ZoomButtons camera={camera} area={area} />
    </>
  );
  return (
    <Panel title="Map" class={map ? "map" : "map stale"} actions={actions}>
      <Fields question={question} patterns={patterns} job={job} />
      <Trouble question={question} />
      <Chart camera={camera} map={drawn} hidden={question.hidden} marks={marks} />
      <JobStatus job={job} />
      <div class="map-key">
        {map && <Legend map={map} />}
        <Layers question={question} map={map} patterns={patterns} />
      </div>
      <Footer question={question} canSave={map !== undefined} />
      {map && <Description text={map.pattern.description} />}
    </Panel>
  );
}

export function MapView(): JSX.Element {
  const model = useModel();
  const question = useQuestion();
  const marks = useMarks();
  const isRanking = Boolean(useAddress()["map.vary"]);
  const options = mapOptions(question, question.layers);
  const request = options && model.request("map", options);
  const job = useAnswer<MapAnswer>(request);
  const map = job.error ? undefined : (job.answer as MapAnswer | undefined);
  return (
    <>
      <div class="map-room">
        <div class="map-layout">
          <MapPanel question={question} job={job} map={map} marks={marks} />
          <div class="map-tools stack">
            {marks.length > 0 && <Seen marks={marks} map={map} seed={question.seed} />}
            {isRanking && <Variants question={question} />}
          </div>
        </div>
      </div>
      <CommandLine request={request} />
    </>
  );
}
