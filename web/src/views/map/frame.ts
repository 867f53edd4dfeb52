// Where squares lie on the canvas, in CSS pixels.
import { type Area, clamp, type Point } from "./area";

const AXIS_HEIGHT = 20;
export const DIGIT_WIDTH = 7;
const SHORTEST = 160;

export interface Frame {
  /** The squares in view. */
  camera: Area;
  /** The pixels that they take. */
  plot: Area;
  /** The side of a square. */
  side: number;
  /** Of the whole canvas. */
  width: number;
  height: number;
}

/** The room that a label takes on an axis from `first`. It is steady for short ones. */
export function labelWidth(first: number, length: number): number {
  const letters = [first, first + length].map((end) => String(Math.round(end)).length);
  return Math.max(4, ...letters) * DIGIT_WIDTH + 6;
}

export function frameOf(camera: Area, width: number, tallest: number): Frame {
  const margin = labelWidth(camera.y, camera.height);
  const room = Math.max(1, width - margin - 1);
  const height = Math.round(clamp((room * camera.height) / camera.width, SHORTEST, tallest));
  const side = Math.min(room / camera.width, height / camera.height);
  const sides = { width: side * camera.width, height: side * camera.height };
  const plot = { x: margin + (room - sides.width) / 2, y: AXIS_HEIGHT, ...sides };
  return { camera, plot, side, width, height: height + AXIS_HEIGHT + 1 };
}

export function toPixels({ camera, plot, side }: Frame, { x, y }: Point): Point {
  return { x: plot.x + (x - camera.x) * side, y: plot.y + (y - camera.y) * side };
}

export function toSquares({ camera, plot, side }: Frame, { x, y }: Point): Point {
  return { x: camera.x + (x - plot.x) / side, y: camera.y + (y - plot.y) / side };
}

export function middleOf(frame: Frame, square: Point): Point {
  return toPixels(frame, { x: square.x + 0.5, y: square.y + 0.5 });
}
