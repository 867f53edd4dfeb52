// The mouse and fingers on the map: hover, click, drag, pinch and the wheel.
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { contains, panned, type Point, zoomed } from "./area";
import { type Frame, toSquares } from "./frame";
import type { Camera } from "./useCamera";

// In CSS pixels. A press that strays no farther is a click.
const CLICK_SLACK = 5;
const WHEEL_PIXELS_TO_DOUBLE = 350;
const PINCH_PIXELS_TO_DOUBLE = 70;
const PIXELS_A_LINE = 32;

interface Listeners {
  onHover: (square: Point | undefined) => void;
  onPick: (square: Point) => void;
}

function placeOf(event: MouseEvent): Point {
  const box = (event.currentTarget as Element).getBoundingClientRect();
  return { x: event.clientX - box.left, y: event.clientY - box.top };
}

function squareAt(frame: Frame, place: Point): Point | undefined {
  const { x, y } = toSquares(frame, place);
  return contains(frame.plot, place) ? { x: Math.floor(x), y: Math.floor(y) } : undefined;
}

const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

function gripOf(pointers: Map<number, Point>): { middle: Point; spread: number } {
  const [a = { x: 0, y: 0 }, b = a] = pointers.values();
  return { middle: { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 }, spread: distance(a, b) || 1 };
}

export function usePointers(
  frame: Frame,
  { move }: Camera,
  { onHover, onPick }: Listeners,
): JSX.DOMAttributes<HTMLCanvasElement> {
  const press = useRef({ pointers: new Map<number, Point>(), isDrag: false }).current;

  const drag = (id: number, place: Point): void => {
    const before = gripOf(press.pointers);
    press.pointers.set(id, place);
    const after = gripOf(press.pointers);
    const [from, to] = [toSquares(frame, before.middle), toSquares(frame, after.middle)];
    const factor = before.spread / after.spread;
    move((area) => zoomed(panned(area, from.x - to.x, from.y - to.y), factor, from), true);
  };
  const release = (event: PointerEvent): void => {
    if (press.pointers.delete(event.pointerId) && !press.pointers.size) move((area) => area);
  };

  return {
    onPointerDown: (event) => {
      if (event.button !== 0) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      press.pointers.set(event.pointerId, placeOf(event));
      press.isDrag = press.pointers.size > 1;
    },
    onPointerMove: (event) => {
      const place = placeOf(event);
      const last = press.pointers.get(event.pointerId);
      if (!last) return onHover(squareAt(frame, place));
      press.isDrag ||= distance(last, place) > CLICK_SLACK;
      if (!press.isDrag) return;
      onHover(undefined);
      drag(event.pointerId, place);
    },
    onPointerUp: release,
    onPointerCancel: release,
    onPointerLeave: () => onHover(undefined),
    onClick: (event) => {
      const square = squareAt(frame, placeOf(event));
      if (square && !press.isDrag) onPick(square);
    },
    onWheel: (event) => {
      const place = placeOf(event);
      if (!contains(frame.plot, place)) return;
      event.preventDefault();
      // A touchpad's pinch comes as a wheel with Ctrl held, in small steps.
      const isPinch = event.ctrlKey && Math.abs(event.deltaY) < PIXELS_A_LINE;
      const pixels = event.deltaY * (event.deltaMode ? PIXELS_A_LINE : 1);
      const factor = 2 ** (pixels / (isPinch ? PINCH_PIXELS_TO_DOUBLE : WHEEL_PIXELS_TO_DOUBLE));
      move((area) => zoomed(area, factor, toSquares(frame, place)));
    },
  };
}
