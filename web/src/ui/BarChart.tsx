// Bars for one or more series over the same categories, with a tooltip for pointer and keyboard.
import "./BarChart.css";
import type { JSX, RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

export interface Series {
  name: string;
  /** One for each category; none is negative. */
  values: number[];
  /** More for the tooltip, by category. */
  details?: string[] | ((index: number) => string);
}

interface Props {
  label: string;
  categories: string[];
  series: Series[];
  format: (value: number) => string;
}

/** In pixels, but for `ticks`, of which the last is the top of the scale. */
interface Frame {
  left: number;
  width: number;
  /** The room of one category. */
  band: number;
  /** Where the bars stand. */
  floor: number;
  ticks: number[];
}

const HEIGHT = 250;
const NARROW = { width: 400, height: 190 };
const TOP = 18;
const LABELS = 22;
const LETTER = 6.8;
const LONGEST_LABEL = 22;
const WIDEST_BAR = 72;

function useWidth(element: RefObject<HTMLElement>): number {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const box = element.current;
    if (!box) return undefined;
    const observer = new ResizeObserver(() => setWidth(box.clientWidth));
    observer.observe(box);
    setWidth(box.clientWidth);
    return () => observer.disconnect();
  }, [element]);
  return width;
}

/** The least of 1, 2, 5, 10, 20... (or of their tenths) that is not below `least`. */
function roundStep(least: number): number {
  const unit = 10 ** Math.floor(Math.log10(least));
  return unit * ([1, 2, 5].find((factor) => unit * factor >= least * (1 - 1e-9)) ?? 10);
}

function frameOf({ categories, series, format }: Props, room: number): Frame {
  const peak = series.reduce((top, { values }) => values.reduce((a, b) => Math.max(a, b), top), 0);
  const highest = peak > 1e-300 ? peak : 1;
  const step = roundStep(highest / 5);
  const count = Math.ceil(highest / step - 1e-9);
  const ticks = Array.from({ length: count + 1 }, (_, at) => Number((at * step).toPrecision(3)));
  const left = 8 + LETTER * Math.max(...ticks.map((tick) => format(tick).length));
  const width = Math.max(1, room - left);
  const floor = (room < NARROW.width ? NARROW.height : HEIGHT) - LABELS;
  return { left, width, band: width / Math.max(1, categories.length), floor, ticks };
}

function heightOf({ floor, ticks }: Frame, value: number): number {
  return value > 0 ? Math.max(1, (value / (ticks.at(-1) ?? 1)) * (floor - TOP)) : 0;
}

function middleOf(frame: Frame, index: number): number {
  return frame.left + (index + 0.5) * frame.band;
}

function barWidth(frame: Frame, count: number): number {
  return Math.min(WIDEST_BAR, (frame.band * 0.8) / count);
}

/** Where bars would be too thin to tell apart: their outline, with each pixel's highest value. */
function outline(frame: Frame, values: number[]): string {
  const stride = Math.ceil(1 / frame.band);
  let path = `M${frame.left},${frame.floor}`;
  for (let first = 0; first < values.length; first += stride) {
    const some = values.slice(first, first + stride);
    const right = frame.left + (first + some.length) * frame.band;
    path += `V${frame.floor - heightOf(frame, Math.max(...some))}H${right}`;
  }
  return `${path}V${frame.floor}`;
}

function Bars(props: { frame: Frame; chart: Props; rank: number }): JSX.Element {
  const { frame, rank } = props;
  const { series, format } = props.chart;
  const values = series[rank]?.values ?? [];
  const width = barWidth(frame, series.length);
  if (width < 2.5) return <path class={`outline series-${rank}`} d={outline(frame, values)} />;
  const hasRoom = series.every((one) =>
    one.values.every((value) => format(value).length * LETTER * 0.92 <= width + 2),
  );
  return (
    <g class={`series-${rank}`}>
      {values.map((value, index) => {
        const x = middleOf(frame, index) + (rank - series.length / 2) * width;
        const y = frame.floor - heightOf(frame, value);
        return (
          <g key={index}>
            <rect
              x={x + 0.5}
              y={y}
              width={width - 1}
              height={frame.floor - y}
              rx={width > 8 ? 2 : 0}
            />
            {hasRoom && (
              <text class="figure" x={x + width / 2} y={y - 5}>
                {format(value)}
              </text>
            )}
          </g>
        );
      })}
    </g>
  );
}

function CategoryLabels({ frame, names }: { frame: Frame; names: string[] }): JSX.Element {
  const longest = names.reduce((most, name) => Math.max(most, name.length), 1);
  const fits = Math.floor((frame.band - 4) / LETTER);
  const areWords = names.some((name) => /^[a-z]/i.test(name));
  const letters = Math.min(longest, areWords && fits >= 4 ? fits : LONGEST_LABEL);
  const stride = roundStep(Math.max(1, (letters * LETTER + 4) / frame.band));
  const every = stride > 2 ? roundStep((letters * LETTER + 24) / frame.band) : stride;
  const first = names.slice(0, every).findIndex((name) => Number(name) % every === 0);
  const labels = [];
  for (let index = Math.max(0, first); index < names.length; index += every) {
    const name = names[index] ?? "";
    labels.push(
      <text key={index} x={middleOf(frame, index)} y={frame.floor + LABELS - 5}>
        {name.length > letters ? `${name.slice(0, letters - 1)}…` : name}
      </text>,
    );
  }
  return <g>{labels}</g>;
}

function Plot({ frame, chart }: { frame: Frame; chart: Props }): JSX.Element {
  return (
    <>
      {frame.ticks.map((tick) => {
        const y = frame.floor - heightOf(frame, tick);
        return (
          <g key={tick} class="tick">
            <line x1={frame.left} x2={frame.left + frame.width} y1={y} y2={y} />
            <text x={frame.left - 6} y={y + 4}>
              {chart.format(tick)}
            </text>
          </g>
        );
      })}
      {chart.series.map((_, rank) => (
        <Bars key={rank} frame={frame} chart={chart} rank={rank} />
      ))}
      <CategoryLabels frame={frame} names={chart.categories} />
    </>
  );
}

function Tooltip(props: { chart: Props; index: number; share: number }): JSX.Element {
  const { chart, index, share } = props;
  const gap = `min(${100 * Math.min(share, 1 - share)}% + 24px, 100% - 15rem)`;
  return (
    <div class="chart-tip" role="tooltip" style={share < 0.5 ? { left: gap } : { right: gap }}>
      <strong>{chart.categories[index]}</strong>
      {chart.series.map(({ name, values, details }, rank) => (
        <div key={rank}>
          <p class={`key series-${rank}`}>
            <span>{name}</span> <b>{chart.format(values[index] ?? 0)}</b>
          </p>
          <p class="mono muted">
            {typeof details === "function" ? details(index) : details?.[index]}
          </p>
        </div>
      ))}
    </div>
  );
}

function indexAfterKey(key: string, index: number | undefined, count: number): number | undefined {
  const page = Math.ceil(count / 20);
  const moves: Record<string, number | undefined> = {
    ArrowLeft: -1,
    ArrowRight: 1,
    PageUp: -page,
    PageDown: page,
    Home: -count,
    End: count,
  };
  const move = moves[key];
  return move && Math.max(0, Math.min(count - 1, (index ?? -1) + move));
}

export function BarChart(chart: Props): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const room = useWidth(box);
  const [chosen, choose] = useState<number>();
  const frame = useMemo(() => frameOf(chart, room), [chart, room]);
  const plot = useMemo(() => <Plot frame={frame} chart={chart} />, [chart, frame]);
  const count = chart.categories.length;
  const index = chosen !== undefined && chosen < count ? chosen : undefined;
  const point = (event: JSX.TargetedPointerEvent<HTMLElement>): void => {
    const x = event.clientX - event.currentTarget.getBoundingClientRect().left - frame.left;
    choose(Math.max(0, Math.min(count - 1, Math.floor(x / frame.band))));
  };
  const press = (event: KeyboardEvent): void => {
    const next = indexAfterKey(event.key, index, count);
    if (next !== undefined) event.preventDefault();
    if (next !== undefined || event.key === "Escape") choose(next);
  };
  const cursor = Math.max(2, frame.band);
  return (
    <div class="bar-chart">
      {chart.series.length > 1 && (
        <div class="row legend">
          {chart.series.map(({ name }, rank) => (
            <span key={rank} class={`key series-${rank}`}>
              {name}
            </span>
          ))}
        </div>
      )}
      <div
        ref={box}
        class="plot"
        role="group"
        aria-roledescription="chart"
        aria-label={chart.label}
        tabIndex={0}
        onPointerDown={point}
        onPointerMove={point}
        onPointerLeave={(event) => event.pointerType !== "touch" && choose(undefined)}
        onKeyDown={press}
        onFocus={() => choose(index ?? 0)}
        onBlur={() => choose(undefined)}
      >
        <svg height={frame.floor + LABELS} aria-hidden="true">
          {index !== undefined && (
            <rect
              class="cursor"
              x={middleOf(frame, index) - cursor / 2}
              width={cursor}
              height={frame.floor}
            />
          )}
          {room > 0 && plot}
        </svg>
        <div aria-live="polite">
          {index !== undefined && (
            <Tooltip chart={chart} index={index} share={middleOf(frame, index) / room} />
          )}
        </div>
      </div>
    </div>
  );
}
