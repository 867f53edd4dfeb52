// Rectangles of squares, and how they pan and zoom. During a gesture their sides are fractions.

export interface Point {
  x: number;
  y: number;
}

export interface Area extends Point {
  width: number;
  height: number;
}

// More squares than these would be slow to fetch, and too small to see.
export const MOST_SQUARES = 250_000;
export const LONGEST_SIDE = 1000;
const CLOSEST_ZOOM = 4;
const FARTHEST = 2 ** 31 - 1;

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}

/** "A..B" or "A", with whole numbers that run upwards. */
export function parseRange(text: string): [low: number, high: number] | undefined {
  const ends = text.split("..").map((end) => (end.trim() ? Number(end.replaceAll("_", "")) : NaN));
  const [low = NaN, high = low] = ends;
  const fits = (end: number): boolean => Number.isInteger(end) && Math.abs(end) <= FARTHEST;
  return ends.length <= 2 && ends.every(fits) && low <= high ? [low, high] : undefined;
}

export function parseArea(xs: string, ys: string): Area | undefined {
  const [across, down] = [parseRange(xs), parseRange(ys)];
  if (!across || !down) return undefined;
  const [[x, lastX], [y, lastY]] = [across, down];
  return { x, y, width: lastX - x + 1, height: lastY - y + 1 };
}

export function rangesOf({ x, y, width, height }: Area): [x: string, y: string] {
  return [`${x}..${x + width - 1}`, `${y}..${y + height - 1}`];
}

export function centreOf(area: Area): Point {
  return { x: area.x + area.width / 2, y: area.y + area.height / 2 };
}

export function contains(area: Area, { x, y }: Point): boolean {
  return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

export function panned(area: Area, x: number, y: number): Area {
  return { ...area, x: area.x + x, y: area.y + y };
}

/** Scales the sides by `factor`, as far as the limits allow, and leaves `fixed` in its place. */
export function zoomed(area: Area, factor: number, fixed = centreOf(area)): Area {
  const { width, height } = area;
  const longer = Math.max(width, height);
  const most = Math.min(LONGEST_SIDE / longer, Math.sqrt(MOST_SQUARES / (width * height)));
  const scale = Math.min(most, Math.max(factor, Math.min(1, CLOSEST_ZOOM / longer)));
  return {
    x: fixed.x - (fixed.x - area.x) * scale,
    y: fixed.y - (fixed.y - area.y) * scale,
    width: width * scale,
    height: height * scale,
  };
}

/** The middle of an area that may be too large to ask for. */
function cropped(area: Area): Area {
  const width = Math.min(area.width, LONGEST_SIDE);
  const height = Math.min(area.height, LONGEST_SIDE);
  const { x, y } = centreOf(area);
  return zoomed({ x: x - width / 2, y: y - height / 2, width, height }, 1);
}

/** The nearest area of whole squares that can be asked for. */
export function snapped(area: Area): Area {
  const { x, y, ...sides } = cropped(area);
  const width = Math.max(1, Math.round(sides.width));
  const height = clamp(Math.round(sides.height), 1, Math.floor(MOST_SQUARES / width));
  return {
    x: clamp(Math.round(x), -FARTHEST, FARTHEST - width + 1),
    y: clamp(Math.round(y), -FARTHEST, FARTHEST - height + 1),
    width,
    height,
  };
}

export function isSameArea(a: Area, b: Area): boolean {
  return a.x === b.x && a.y === b.y && a.width === b.width && a.height === b.height;
}
