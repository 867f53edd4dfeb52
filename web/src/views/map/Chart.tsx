// The map itself, with its cursor, the values under that, and the form that marks a square.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { cellAt, gridsOf, type MapAnswer } from "./answer";
import { type Area, centreOf, clamp, contains, panned, type Point, zoomed } from "./area";
import { type Frame, frameOf, middleOf, toPixels } from "./frame";
import { MarkForm } from "./MarkForm";
import { agreement, type Mark } from "./marks";
import { paint, pictureOf, type Pin } from "./paint";
import { useScheme } from "./palette";
import type { Camera } from "./useCamera";
import { usePointers } from "./usePointers";
import { useRoom } from "./useRoom";

export const ZOOM_STEP = 1.5;
const ZOOMS: Record<string, number> = { "+": 1 / ZOOM_STEP, "=": 1 / ZOOM_STEP, "-": ZOOM_STEP };
const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

interface Props {
  camera: Camera;
  map: MapAnswer | undefined;
  hidden: string[];
  marks: Mark[];
}

function pinsOf(map: MapAnswer | undefined, marks: Mark[]): Pin[] {
  const judged = marks.map((mark) => ({ ...mark, agrees: map && agreement(mark, map) }));
  // Where a square has several marks, one that differs is drawn last.
  return [true, false].flatMap((agrees) =>
    judged.filter((mark) => mark.agrees === agrees).map(({ x, y }) => ({ x, y, agrees })),
  );
}

function cursorIn(view: Area, cursor: Point | undefined): Point {
  const { x, y } = cursor && contains(view, cursor) ? cursor : centreOf(view);
  return { x: Math.floor(x), y: Math.floor(y) };
}

/** A card beside a square, kept within the map's width. */
function Beside(props: { frame: Frame; square: Point; children: JSX.Element }): JSX.Element {
  const { frame, square } = props;
  const card = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!card.current) return;
    const { offsetWidth, offsetHeight, style } = card.current;
    const { x, y } = middleOf(frame, square);
    const gap = frame.side / 2 + 10;
    const isAbove = y + gap + offsetHeight > frame.height && y - gap - offsetHeight >= 0;
    style.left = `${clamp(x - offsetWidth / 2, 0, frame.width - offsetWidth)}px`;
    style.top = `${isAbove ? y - gap - offsetHeight : y + gap}px`;
  });
  return (
    <div class="map-card" ref={card}>
      {props.children}
    </div>
  );
}

function Values({ map, square: { x, y } }: { map: MapAnswer; square: Point }): JSX.Element {
  return (
    <dl class="map-values">
      <dt>x, y</dt>
      <dd>{`${x}, ${y}`}</dd>
      {gridsOf(map).map((grid) => (
        <>
          <dt>{grid.expr}</dt>
          <dd>{String(cellAt(map, grid, x, y) ?? "…")}</dd>
        </>
      ))}
    </dl>
  );
}

function Cursor({ frame, square }: { frame: Frame; square: Point }): JSX.Element {
  const { x, y } = toPixels(frame, square);
  return (
    <div class="map-cursor" style={{ left: x, top: y, width: frame.side, height: frame.side }} />
  );
}

function Canvas(props: Props & { frame: Frame; attributes: object }): JSX.Element {
  const { map, hidden, marks, frame } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const scheme = useScheme();
  const picture = useMemo(() => map && pictureOf(map, scheme), [map, scheme]);
  const painted = useRef<unknown[]>([]);
  useLayoutEffect(() => {
    // Most renders, such as those for a moving cursor or a job's start, change nothing here.
    const pins = pinsOf(map, marks);
    const inputs = [picture, scheme, JSON.stringify([frame, hidden, pins, devicePixelRatio])];
    if (!canvas.current || inputs.every((input, at) => input === painted.current[at])) return;
    painted.current = inputs;
    paint(canvas.current, { frame, scheme, picture, hidden, pins });
  });
  return (
    <canvas
      ref={canvas}
      tabIndex={0}
      role="application"
      aria-label="Map"
      aria-describedby="map-help"
      {...props.attributes}
    />
  );
}

export function Chart(props: Props): JSX.Element {
  const { camera, map, marks } = props;
  const { view, move } = camera;
  const box = useRef<HTMLDivElement>(null);
  const room = useRoom(box);
  const frame = frameOf(view, room.width, room.tallest);
  const [cursor, setCursor] = useState<Point>();
  const [picked, setPicked] = useState<Point>();
  const pointers = usePointers(frame, camera, { onHover: setCursor, onPick: setPicked });

  const step = (way: Point, isLeap: boolean): void => {
    const from = cursorIn(view, cursor);
    const x = way.x * (isLeap ? Math.ceil(view.width / 4) : 1);
    const y = way.y * (isLeap ? Math.ceil(view.height / 4) : 1);
    const to = { x: from.x + x, y: from.y + y };
    if (isLeap || !contains(view, to)) move((area) => panned(area, x, y));
    setCursor(to);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [way, factor, at] = [ARROWS[event.key], ZOOMS[event.key], cursorIn(view, cursor)];
    if (way) step(way, event.shiftKey);
    else if (factor) move((area) => zoomed(area, factor, { x: at.x + 0.5, y: at.y + 0.5 }));
    else if (event.key === "Enter" || event.key === " ") setPicked(at);
    else if (event.key === "Escape") setCursor(undefined);
    else return;
    event.preventDefault();
  };
  const onFocus = (event: FocusEvent): void => {
    setPicked(undefined);
    const isByKeyboard = (event.currentTarget as Element).matches(":focus-visible");
    if (isByKeyboard) setCursor(cursorIn(view, picked ?? cursor));
  };
  const onBlur = (): void => setCursor(undefined);
  const close = (): void => box.current?.querySelector("canvas")?.focus({ preventScroll: true });

  const square = [picked, cursor].find((point) => point && contains(view, point));
  return (
    <div class="map-chart" ref={box}>
      <Canvas {...props} frame={frame} attributes={{ ...pointers, onKeyDown, onFocus, onBlur }} />
      {square && <Cursor frame={frame} square={square} />}
      <div aria-live="polite">
        {map && square && square !== picked && (
          <Beside frame={frame} square={square}>
            <Values map={map} square={square} />
          </Beside>
        )}
      </div>
      {map && square && square === picked && (
        <Beside frame={frame} square={square}>
          <MarkForm map={map} square={square} marks={marks} onClose={close} />
        </Beside>
      )}
    </div>
  );
}
