// Draws the map on a canvas.
import type { Grid, MapAnswer } from "./answer";
import { type Area, contains, type Point } from "./area";
import { DIGIT_WIDTH, type Frame, labelWidth, middleOf, toPixels } from "./frame";
import { coloursOf, css, type Scheme } from "./palette";

// The least sides of a square, in CSS pixels, that leave room for these.
const SIDE_FOR_LINES = 6;
const SIDE_FOR_SHAPES = 4;
// A layer with at most this many squares keeps its shapes however far the map zooms out.
const SPARSE = 1500;

type Context = CanvasRenderingContext2D;

export interface Pin extends Point {
  /** Whether the map shows what was seen. */
  agrees: boolean;
}

export interface Scene {
  frame: Frame;
  scheme: Scheme;
  picture?: Picture;
  hidden: string[];
  pins: Pin[];
}

/** What is worked out once for an answer, however it is then panned. */
export interface Picture {
  map: MapAnswer;
  /** One pixel a square, for when they are small. */
  bitmap: () => OffscreenCanvas;
  layers: { expr: string; squares: Point[] }[];
}

function bitmapOf(map: MapAnswer, scheme: Scheme): OffscreenCanvas {
  const { width, height } = map.area;
  const image = new ImageData(width, height);
  const colourOf = coloursOf(map, scheme);
  const { data } = image;
  let at = 0;
  for (const row of map.rows)
    for (const value of row) {
      const rgb = colourOf(value);
      data[at++] = rgb[0];
      data[at++] = rgb[1];
      data[at++] = rgb[2];
      data[at++] = 255;
    }
  const bitmap = new OffscreenCanvas(width, height);
  bitmap.getContext("2d")?.putImageData(image, 0, 0);
  return bitmap;
}

function squaresOf({ rows, traits }: Grid, area: Area): Point[] {
  const squares: Point[] = [];
  rows.forEach((row, y) =>
    row.forEach((value, x) => {
      if (value !== traits.zero) squares.push({ x: area.x + x, y: area.y + y });
    }),
  );
  return squares;
}

export function pictureOf(map: MapAnswer, scheme: Scheme): Picture {
  const { area, layers = [] } = map;
  let bitmap: OffscreenCanvas | undefined;
  return {
    map,
    bitmap: () => (bitmap ??= bitmapOf(map, scheme)),
    layers: layers.map((layer) => ({ expr: layer.expr, squares: squaresOf(layer, area) })),
  };
}

/** The nearest edge between two device pixels. */
function crisp(length: number): number {
  return Math.round(length * devicePixelRatio) / devicePixelRatio;
}

function pixelsOf(frame: Frame, area: Area): [x: number, y: number, width: number, height: number] {
  const from = toPixels(frame, area);
  const to = toPixels(frame, { x: area.x + area.width, y: area.y + area.height });
  return [crisp(from.x), crisp(from.y), crisp(to.x) - crisp(from.x), crisp(to.y) - crisp(from.y)];
}

/** The multiples of `step` from `first`, for `length`. */
function multiples(first: number, length: number, step: number): number[] {
  const found = [];
  for (let at = Math.ceil(first / step) * step; at < first + length; at += step) found.push(at);
  return found;
}

function paintLines(context: Context, { frame, scheme }: Scene): void {
  const { camera, plot } = frame;
  const hair = 1 / devicePixelRatio;
  context.fillStyle = scheme.halo;
  context.globalAlpha = 0.6;
  for (const x of multiples(camera.x, camera.width, 1))
    context.fillRect(crisp(toPixels(frame, { x, y: 0 }).x), plot.y, hair, plot.height);
  for (const y of multiples(camera.y, camera.height, 1))
    context.fillRect(plot.x, crisp(toPixels(frame, { x: 0, y }).y), plot.width, hair);
  context.globalAlpha = 1;
}

/** A disc, a diamond, a triangle and a box within -1..1, so that layers differ in more than colour. */
export const LAYER_SHAPES = [
  "M-.9 0a.9 .9 0 1 0 1.8 0a.9 .9 0 1 0 -1.8 0",
  "M0 -1L1 0L0 1L-1 0Z",
  "M0 -.9L.9 .8L-.9 .8Z",
  "M-.55 -.55H.55V.55H-.55Z",
];

function paintLayer(context: Context, scene: Scene, squares: Point[], index: number): void {
  const { frame, scheme } = scene;
  context.fillStyle = css(scheme.layers[index]);
  if (frame.side < SIDE_FOR_SHAPES && squares.length > SPARSE) {
    for (const square of squares)
      context.fillRect(...pixelsOf(frame, { ...square, width: 1, height: 1 }));
    return;
  }
  const shape = new Path2D(LAYER_SHAPES[index]);
  const radius = Math.max(frame.side, SIDE_FOR_SHAPES + 1) * 0.46 * devicePixelRatio;
  context.save();
  for (const square of squares) {
    const { x, y } = middleOf(frame, square);
    context.setTransform(radius, 0, 0, radius, x * devicePixelRatio, y * devicePixelRatio);
    context.fill(shape);
  }
  context.restore();
}

/** A scaled bitmap may put an edge a pixel off its line, so large squares are drawn one by one. */
function paintSquares(context: Context, { frame, scheme }: Scene, map: MapAnswer): void {
  const { area, rows, counts } = map;
  const colourOf = coloursOf(map, scheme);
  const usual = counts.reduce((best, next) => (next.count > best.count ? next : best)).value;
  let brush = usual;
  context.fillStyle = css(colourOf(usual));
  context.fillRect(...pixelsOf(frame, area));
  const columns = multiples(frame.camera.x - 1, frame.camera.width + 1, 1);
  for (const y of multiples(frame.camera.y - 1, frame.camera.height + 1, 1))
    for (const x of columns) {
      const value = rows[y - area.y]?.[x - area.x] ?? usual;
      if (value === usual) continue;
      if (value !== brush) context.fillStyle = css(colourOf((brush = value)));
      context.fillRect(...pixelsOf(frame, { x, y, width: 1, height: 1 }));
    }
}

function paintPicture(context: Context, scene: Scene, picture: Picture): void {
  const { frame, hidden } = scene;
  if (frame.side >= SIDE_FOR_LINES) {
    paintSquares(context, scene, picture.map);
    paintLines(context, scene);
  } else {
    context.imageSmoothingEnabled = frame.side * devicePixelRatio < 1;
    context.drawImage(picture.bitmap(), ...pixelsOf(frame, picture.map.area));
  }
  picture.layers.forEach(({ expr, squares }, index) => {
    if (!hidden.includes(expr)) paintLayer(context, scene, squares, index);
  });
}

/** A ring, which is struck through where the map differs from what was seen. */
function paintPin(context: Context, { frame, scheme }: Scene, pin: Pin): void {
  const { x, y } = middleOf(frame, pin);
  const radius = Math.max(7, frame.side * 0.72);
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  if (!pin.agrees) {
    const reach = radius * Math.SQRT1_2;
    context.moveTo(x - reach, y + reach);
    context.lineTo(x + reach, y - reach);
  }
  context.strokeStyle = scheme.halo;
  context.lineWidth = 4.5;
  context.stroke();
  context.strokeStyle = pin.agrees ? scheme.agrees : scheme.differs;
  context.lineWidth = 2.2;
  context.stroke();
}

/** The least of 1, 2, 5, 10, 20 and so on that is at least `squares`. */
function roundStep(squares: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, squares)));
  return power * ([1, 2, 5].find((digit) => digit * power >= squares) ?? 10);
}

function paintAxes(context: Context, { frame, scheme }: Scene): void {
  const { camera, plot, side } = frame;
  const room = labelWidth(camera.x, camera.width);
  const step = roundStep((room + 8) / side);
  context.font = "11px system-ui, sans-serif";
  context.fillStyle = scheme.faint;
  context.textBaseline = "middle";
  context.textAlign = "center";
  for (const x of multiples(camera.x - 0.5, camera.width, step)) {
    const at = middleOf(frame, { x, y: 0 }).x;
    const last = frame.width - (String(x).length * DIGIT_WIDTH) / 2;
    context.fillText(String(x), Math.min(at, last), plot.y - 11);
    context.fillRect(crisp(at - 0.5), plot.y - 4, crisp(1), 3);
  }
  context.textAlign = "right";
  for (const y of multiples(camera.y - 0.5, camera.height, roundStep(40 / side))) {
    const at = middleOf(frame, { x: 0, y }).y;
    context.fillText(String(y), plot.x - 6, Math.min(at, frame.height - 6));
    context.fillRect(plot.x - 4, crisp(at - 0.5), 3, crisp(1));
  }
}

function fit(canvas: HTMLCanvasElement, frame: Frame): void {
  const width = Math.round(frame.width * devicePixelRatio);
  const height = Math.round(frame.height * devicePixelRatio);
  if (canvas.width === width && canvas.height === height) return;
  Object.assign(canvas, { width, height });
}

export function paint(canvas: HTMLCanvasElement, scene: Scene): void {
  const { frame, scheme, picture } = scene;
  const context = canvas.getContext("2d");
  if (!context) return;
  fit(canvas, frame);
  canvas.style.width = `${canvas.width / devicePixelRatio}px`;
  context.resetTransform();
  context.clearRect(0, 0, canvas.width, canvas.height);
  context.scale(devicePixelRatio, devicePixelRatio);
  paintAxes(context, scene);
  const plot = pixelsOf(frame, frame.camera);
  context.save();
  context.beginPath();
  context.rect(...plot);
  context.clip();
  context.fillStyle = `${scheme.faint}40`; // Squares that have not come yet.
  context.fillRect(...plot);
  if (picture) paintPicture(context, scene, picture);
  context.restore();
  for (const pin of scene.pins) if (contains(frame.camera, pin)) paintPin(context, scene, pin);
}
