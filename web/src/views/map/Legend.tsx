// What the colours mean, and the layers with their switches.
import type { JSX } from "preact";
import { Select } from "../../ui/controls";
import type { Grid, MapAnswer } from "./answer";
import { LAYER_SHAPES } from "./paint";
import { coloursOf, css, extremesOf, useScheme } from "./palette";
import { MOST_LAYERS, type Question, setLines } from "./question";

const MOST_SWATCHES = 12;
const TYPED = " ";

function tally(count: number, { area }: MapAnswer): string {
  const share = (100 * count) / (area.width * area.height);
  return `${count.toLocaleString("en")} (${Number(share.toPrecision(3))}%)`;
}

function nonzero({ counts, traits }: Grid): number {
  return counts.reduce((sum, { value, count }) => sum + (value === traits.zero ? 0 : count), 0);
}

export function Legend({ map }: { map: MapAnswer }): JSX.Element {
  const scheme = useScheme();
  const colourOf = coloursOf(map, scheme);
  if (map.traits.kind !== "enum" && map.counts.length > MOST_SWATCHES) {
    const [low, high] = extremesOf(map);
    const background = `linear-gradient(to right, ${scheme.ramp.map(css).join()})`;
    return (
      <ul class="map-legend" aria-label="Legend">
        <li>
          {low} <span class="map-ramp" style={{ background }} /> {high}
        </li>
        <li class="muted">{map.counts.length.toLocaleString("en")} values</li>
      </ul>
    );
  }
  const isNamed = ({ value }: Grid["counts"][number]): boolean => typeof value === "string";
  const isLong = map.counts.length > 4 * MOST_SWATCHES;
  const listed = isLong ? map.counts.filter(isNamed) : map.counts;
  return (
    <ul class="map-legend" aria-label="Legend">
      {listed.map(({ value, count }) => (
        <li key={value}>
          <span class="map-swatch" style={{ background: css(colourOf(value)) }} />
          {String(value)} <span class="muted">{tally(count, map)}</span>
        </li>
      ))}
      {listed.length < map.counts.length && <li class="muted">Values with no name are grey.</li>}
    </ul>
  );
}

interface Props {
  question: Question;
  map: MapAnswer | undefined;
}

function Layer({ question: { layers, hidden }, map, at }: Props & { at: number }): JSX.Element {
  const scheme = useScheme();
  const text = layers[at] ?? "";
  const expr = text.trim();
  // Blank layers are not asked for, and so take no colour.
  const place = layers.slice(0, at).filter((layer) => layer.trim()).length;
  const grid = map?.layers?.find((layer) => layer.expr === expr);
  const otherHidden = hidden.filter((other) => other !== expr);
  const replace = (...next: string[]): void => {
    setLines("map.layers", [...layers.slice(0, at), ...next, ...layers.slice(at + 1)]);
    setLines("map.hidden", otherHidden);
  };
  return (
    <li>
      <label class="toggle">
        <input
          type="checkbox"
          aria-label={`Show ${expr}`}
          checked={!hidden.includes(expr)}
          onChange={({ currentTarget }) =>
            setLines("map.hidden", currentTarget.checked ? otherHidden : [...hidden, expr])
          }
        />
        <svg viewBox="-1 -1 2 2" width="14" height="14" aria-hidden="true">
          <path d={LAYER_SHAPES[place]} fill={css(scheme.layers[place])} />
        </svg>
      </label>
      <input
        type="text"
        class="mono"
        aria-label={`Layer ${at + 1}`}
        placeholder="x == y"
        size={Math.max(12, text.length)}
        spellcheck={false}
        autocapitalize="off"
        value={text === TYPED ? "" : text}
        onInput={({ currentTarget }) => replace(currentTarget.value)}
      />
      {map && grid && <span class="muted">{tally(nonzero(grid), map)}</span>}
      <button
        type="button"
        class="quiet"
        aria-label={`Remove layer ${at + 1}`}
        onClick={() => replace()}
      >
        ×
      </button>
    </li>
  );
}

export function Layers(props: Props & { patterns: string[] }): JSX.Element {
  const { layers, expr } = props.question;
  const offered = props.patterns.filter((call) => call !== expr && !layers.includes(call));
  return (
    <ul class="map-layers" aria-label="Layers">
      {layers.map((_, at) => (
        <Layer key={at} {...props} at={at} />
      ))}
      {layers.length < MOST_LAYERS && (
        <li class="map-unlabelled">
          <Select
            label="Add a layer"
            value=""
            choices={[
              ["", "Add a layer…"],
              ...offered.map((call) => [call, call] as const),
              [TYPED, "Type your own"],
            ]}
            onChange={(layer) => setLines("map.layers", [...layers, layer])}
          />
        </li>
      )}
    </ul>
  );
}
