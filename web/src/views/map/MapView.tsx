// An expression over x and y, to pan, zoom and mark.
import "./map.css";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { update } from "../../address";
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
import { useMarks } from "./marks";
import { mapOptions, patternsOf, type Question, showArea, useQuestion } from "./question";
import { Seen } from "./Seen";
import { type Camera, useCamera } from "./useCamera";
import { FORMATS, useExport } from "./useExport";
import { Variants } from "./Variants";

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
      <Field label="x" size={9} value={x} onChange={(text) => update({ "map.x": text })} />
      <Field label="y" size={9} value={y} onChange={(text) => update({ "map.y": text })} />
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
  const home = useRef(area).current;
  const zoom = (factor: number): void => camera.move((from) => zoomed(from, factor));
  return (
    <div class="segments" role="group" aria-label="Zoom">
      <button type="button" aria-label="Zoom out" onClick={() => zoom(ZOOM_STEP)}>
        −
      </button>
      <button type="button" aria-label="Zoom in" onClick={() => zoom(1 / ZOOM_STEP)}>
        +
      </button>
      <button type="button" disabled={isSameArea(area, home)} onClick={() => showArea(home)}>
        Reset view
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

export function MapView(): JSX.Element {
  const model = useModel();
  const question = useQuestion();
  const patterns = patternsOf(useOutline());
  const marks = useMarks();
  const options = mapOptions(question, question.layers);
  const request = options && model.request("map", options);
  const job = useAnswer<MapAnswer>(request);
  const map = job.error ? undefined : (job.answer as MapAnswer | undefined);
  // While the question is at fault, the last picture stays, dimmed.
  const drawn = useLatest(map);
  const area = useLatest(question.area) ?? NOWHERE;
  const camera = useCamera(area);
  const exporter = useExport(question);
  const actions = (
    <>
      <ZoomButtons camera={camera} area={area} />
      <div class="segments" role="group" aria-label="Export">
        {FORMATS.map((format) => (
          <button key={format} type="button" disabled={!map} onClick={() => exporter.save(format)}>
            {format.toUpperCase()}
          </button>
        ))}
      </div>
    </>
  );
  return (
    <>
      <Panel title="Map" class={map ? "map" : "map stale"} actions={actions}>
        <Fields question={question} patterns={patterns} job={job} />
        <Trouble question={question} />
        <Chart camera={camera} map={drawn} hidden={question.hidden} marks={marks} />
        <JobStatus job={job} />
        <JobStatus job={exporter.job} />
        <div class="map-key">
          {map && <Legend map={map} />}
          <Layers question={question} map={map} patterns={patterns} />
        </div>
        <p id="map-help" class="muted">
          Drag to pan, scroll or pinch to zoom, click a square to mark it.
          <span> Keys: arrows move, Shift+arrows pan, + and − zoom, Enter marks.</span>
        </p>
        {map && <Description text={map.pattern.description} />}
      </Panel>
      <div class="map-tools">
        <Seen marks={marks} map={map} seed={question.seed} />
        <Variants question={question} />
      </div>
      <CommandLine request={request} />
    </>
  );
}
