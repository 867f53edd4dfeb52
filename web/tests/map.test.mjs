// The Map view. Expected values come from the games' rules, written again here.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { faded, holdBack, settled, useWorkbench } from "./harness.mjs";

const pageTest = useWorkbench();

const CIV = {
  view: "map",
  model: "civ1",
  "map.expr": "special(x, y)",
  "map.layers": "hut(x, y)",
  "map.x": "0..79",
  "map.y": "0..49",
};
const SLIME = {
  view: "map",
  model: "minecraft",
  "set.world_seed": "42",
  "map.expr": "slime(x, y)",
  "map.x": "-32..31",
  "map.y": "-20..19",
};
const PHONE = { viewport: { width: 360, height: 740 }, deviceScaleFactor: 2.625, hasTouch: true };

const range = (low, high) => Array.from({ length: high - low + 1 }, (_, at) => low + at);

function civ({ x_mul = 13, y_mul = 11, tmw = 0 } = {}) {
  const holds = (offset, modulus) => (x, y) =>
    y >= 2 &&
    y <= 47 &&
    4 * (x & 3) + (y & 3) === (x_mul * (x >> 2) + y_mul * (y >> 2) + tmw + offset) % modulus;
  return { special: holds(0, 16), hut: holds(8, 32) };
}

function slime(x, z) {
  const { imul } = Math;
  const parts = [42, imul(x * x, 4987142), imul(x, 5947611), z * z * 4392871, imul(z, 389711)];
  const mixed = parts.reduce((sum, part) => sum + BigInt(part), 0n) ^ 987234911n ^ 0x5deece66dn;
  return (BigInt.asUintN(48, mixed * 0x5deece66dn + 11n) >> 17n) % 10n === 0n;
}

const canvasOf = (page) => page.getByRole("application", { name: "Map" });
const panel = (page, name) => page.getByRole("region", { name, exact: true });
const field = (page, name) => page.getByRole("textbox", { name, exact: true });
const button = (page, name) => page.getByRole("button", { name, exact: true });

async function areaOf(page) {
  const ends = async (name) => (await field(page, name).inputValue()).split("..").map(Number);
  return { xs: range(...(await ends("x"))), ys: range(...(await ends("y"))) };
}

const tabulate = ({ xs, ys }, rule) => ys.map((y) => xs.map((x) => rule(x, y)));

/** The plot is what is opaque on the canvas. Gives its box in the window, and its squares' colours. */
async function look(page) {
  await settled(page);
  const area = await areaOf(page);
  const seen = await canvasOf(page).evaluate((canvas, { xs, ys }) => {
    const { width, height } = canvas;
    const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
    const pixel = (x, y) => data.subarray(4 * (y * width + x), 4 * (y * width + x + 1));
    const runAround = (start, isOpaque) => {
      let [low, high] = [start, start];
      while (isOpaque(low - 1)) low--;
      while (isOpaque(high)) high++;
      return [low, high - low];
    };
    const [midX, midY] = [width >> 1, (height >> 1) + 1];
    const [left, across] = runAround(midX, (x) => x < width && pixel(x, midY)[3] === 255);
    const [top, down] = runAround(midY, (y) => pixel(midX, y)[3] === 255);
    const middle = (first, length, all, at) =>
      Math.floor(first + (length * (at + 0.5)) / all.length);
    const colours = ys.map((_, j) =>
      xs.map((_, i) => pixel(middle(left, across, xs, i), middle(top, down, ys, j)).slice(0, 3)),
    );
    const box = canvas.getBoundingClientRect();
    const ratio = width / box.width;
    return {
      colours: colours.map((row) => row.map((rgb) => `rgb(${rgb.join(", ")})`)),
      x: box.x + left / ratio,
      y: box.y + top / ratio,
      side: across / ratio / xs.length,
      ratio,
    };
  }, area);
  const at = (x, y) => [
    seen.x + (x - area.xs[0] + 0.5) * seen.side,
    seen.y + (y - area.ys[0] + 0.5) * seen.side,
  ];
  return { ...seen, area, at };
}

/** Checks each square against the legend's colour for the name that `rule` gives. */
async function assertDrawn(page, rule) {
  const { colours, area } = await look(page);
  const legend = await page.locator(".map-swatch, .map-layers path").evaluateAll((keys) =>
    keys.map((key) => {
      const style = window.getComputedStyle(key);
      return key.matches("path")
        ? [style.fill, "layer"]
        : [style.backgroundColor, key.parentElement.textContent.split(" ")[0]];
    }),
  );
  const names = new Map(legend);
  assert.deepEqual(
    colours.map((row) => row.map((colour) => names.get(colour))),
    tabulate(area, (x, y) => String(rule(x, y))),
  );
}

function withHuts(params) {
  const { special, hut } = civ(params);
  return (x, y) => (hut(x, y) ? "layer" : special(x, y));
}

async function pick(page, x, y) {
  await canvasOf(page).scrollIntoViewIfNeeded();
  await page.mouse.click(...(await look(page)).at(x, y));
}

async function mark(page, x, y, answer) {
  await pick(page, x, y);
  await button(page, answer).click();
  await settled(page);
}

async function outcome(page) {
  await settled(page);
  const seen = panel(page, "Seen in the game");
  const listed = seen.getByRole("group", { name: "Settings that fit" }).getByRole("button");
  return { text: await seen.innerText(), settings: await listed.allInnerTexts() };
}

const valuesShown = (page) => page.locator(".map-values dd").allInnerTexts();

pageTest("the map follows its sliders", CIV, async (page, { runShownCommand }) => {
  await assertDrawn(page, withHuts());
  await page.getByRole("slider", { name: "x_mul" }).press("ArrowRight");
  await field(page, "Value of tmw").fill("7");
  const params = { x_mul: 14, tmw: 7 };
  await assertDrawn(page, withHuts(params));
  const area = await areaOf(page);
  const answer = await runShownCommand();
  assert.deepEqual(answer.rows, tabulate(area, civ(params).special));
  assert.deepEqual(answer.layers[0].rows, tabulate(area, civ(params).hut));
  const sentences = await page.getByRole("list", { name: "Pattern" }).innerText();
  assert.equal(sentences.trim(), answer.pattern.description.trim());

  await page.getByRole("checkbox", { name: "Show hut(x, y)" }).uncheck();
  await assertDrawn(page, civ(params).special);
  await page.reload();
  await assertDrawn(page, civ(params).special);
});

pageTest(
  "an endless map pans and zooms",
  SLIME,
  async (page, { runShownCommand }) => {
    const start = await look(page);
    await page.mouse.move(...start.at(10, 5));
    await page.mouse.down();
    await page.mouse.move(...start.at(-10, 12), { steps: 5 });
    await page.mouse.up();
    assert.deepEqual(await areaOf(page), { xs: range(-12, 51), ys: range(-27, 12) });
    assert.equal(await page.getByRole("dialog").count(), 0);
    await assertDrawn(page, slime);

    await page.mouse.wheel(0, 350);
    await page.waitForFunction(() => location.hash.includes("map.x=-34..93"));
    await assertDrawn(page, slime);
    await button(page, "Zoom in").click();
    const area = await areaOf(page);
    assert.equal(area.xs.length, 85);
    await page.reload();
    await assertDrawn(page, slime);
    assert.deepEqual((await runShownCommand()).rows, tabulate(area, slime));

    await canvasOf(page).focus();
    for (let press = 0; press < 12; press++) await page.keyboard.press("-");
    const { xs, ys } = await areaOf(page);
    assert.ok(xs.length * ys.length > 200_000 && xs.length * ys.length <= 250_000);
    await button(page, "Reset view").click();
    assert.deepEqual(await areaOf(page), area);
    await page.getByRole("combobox", { name: "Add a layer" }).selectOption("village(x, y)");
    await settled(page);
    assert.equal(await field(page, "Layer 1").inputValue(), "village(x, y)");
  },
  { colorScheme: "dark" },
);

pageTest("one hut gives every hut", CIV, async (page, { runShownCommand }) => {
  await mark(page, 17, 38, "hut(x, y) is true");
  const fitting = range(0, 65535).filter((tmw) => civ({ tmw }).hut(17, 38));
  const first = await outcome(page);
  assert.match(first.text, /map differs[^]*2,048 settings fit\.\s+complete search/);
  assert.deepEqual(
    first.settings,
    fitting.slice(0, 24).map((tmw) => `tmw = ${tmw}`),
  );
  assert.equal((await runShownCommand(panel(page, "Seen in the game"))).count, fitting.length);

  await button(page, "tmw = 39").click();
  assert.equal(await field(page, "Value of tmw").inputValue(), "39");
  await field(page, "Unknown tmw, within").fill("32..63");
  await page.reload();
  assert.match((await outcome(page)).text, /map agrees[^]*1 setting fits/);

  await mark(page, 18, 38, "hut(x, y) is true");
  assert.match(
    (await outcome(page)).text,
    /No setting fits[^]*mark of hut\(x, y\) at \(18, 38\) is the first/,
  );
  await button(page, "Remove the mark of hut(x, y) at (18, 38)").click();
  assert.deepEqual((await outcome(page)).settings, ["tmw = 39"]);
  await button(page, "Clear").click();
  await assertDrawn(page, withHuts({ tmw: 39 }));
});

pageTest(
  "all that tells of the old map fades until the new one comes",
  { ...CIV, "map.marks": "17 38 false hut(x, y)" },
  async (page) => {
    await settled(page);
    const parts = [".map-legend", ".map-layers .muted", ".map-marks .badge"];
    const release = await holdBack(page, "map");
    await field(page, "Value of tmw").fill("7");
    for (const part of parts) await faded(page.locator(part));
    release();
    for (const part of parts) await faded(page.locator(part), false);
  },
);

pageTest("the keyboard reads, pans and marks", CIV, async (page) => {
  const { special, hut } = civ();
  const expected = (x, y) => [`${x}, ${y}`, String(special(x, y)), String(hut(x, y))];
  await page.mouse.move(...(await look(page)).at(2, 3));
  assert.deepEqual(await valuesShown(page), expected(2, 3));
  await page.mouse.move(0, 0);
  await field(page, "y").press("Tab");
  for (const key of ["ArrowRight", "ArrowDown"]) await page.keyboard.press(key);
  assert.deepEqual(await valuesShown(page), expected(41, 26));
  await page.keyboard.press("Shift+ArrowRight");
  assert.equal(await field(page, "x").inputValue(), "20..99");
  await settled(page);
  assert.deepEqual(await valuesShown(page), expected(61, 26));
  for (const key of ["Enter", "Tab", "Enter"]) await page.keyboard.press(key);
  const count = range(0, 65535).filter((tmw) => !civ({ tmw }).special(61, 26)).length;
  assert.match((await outcome(page)).text, new RegExp(`${count.toLocaleString("en")} settings`));
  for (const key of ["Enter", "Escape", "ArrowUp", "+"]) await page.keyboard.press(key);
  assert.equal((await valuesShown(page))[0], "61, 25");
  assert.equal((await areaOf(page)).xs.length, 53);
});

pageTest(
  "one slime chunk is too little",
  { ...SLIME, "map.marks": "3 4 true slime(x, y)\n-1 1 false slime(x, y)" },
  async (page) => {
    assert.match((await outcome(page)).text, /Too little is known[^]*more bits are needed/);
  },
);

const DRAWING = `state u16 s = 5;
param int key = 0 in 0..255;
struct Spot { int x; int y; };
const struct Spot origin = {3, 1};
int visits;
int x(int n) { return 2 * n; }
int next() { s = s * 75 + 74; return s; }
int height(int x, int y) { return (next() + key * x + y * y * y) & 15; }
int tally(int x, int y) { return ++visits + x + key; }
`;
const HEIGHT = "height(x(x) - origin.x, max(y, -9)) -y /* x */";
const SMALL = { view: "map", model: "", "map.x": "-8..7", "map.y": "-5..4" };

pageTest(
  "each mark starts afresh, with x and y bound",
  { ...SMALL, source: DRAWING, "map.expr": HEIGHT },
  async (page, { runShownCommand }) => {
    const height = (key, x, y) => ((5 * 75 + 74 + key * (2 * x - 3) + y ** 3) & 15) - y;
    const squares = [
      [-4, -2],
      [5, 3],
      [0, -1],
    ];
    for (const [x, y] of squares) {
      await pick(page, x, y);
      await page.keyboard.type(`${height(77, x, y)}\n`);
    }
    const keys = range(0, 255).filter((key) =>
      squares.every(([x, y]) => height(key, x, y) === height(77, x, y)),
    );
    assert.deepEqual(
      (await outcome(page)).settings,
      keys.map((key) => `key = ${key}`),
    );
    assert.equal((await runShownCommand(panel(page, "Seen in the game"))).count, keys.length);
  },
);

const FAR = "random(100) + x * 3 / 2 + block * y";
const farValue = (x, y) => {
  const first = ((17 * 214013 + 2531011) >> 16) & 0x7fff;
  return ((first * 100) >> 15) + Math.trunc((x * 3) / 2) + 6 * y;
};

pageTest(
  "marks keep the map's seed, and its wide coordinates",
  {
    ...CIV,
    "map.expr": FAR,
    "map.x": "32760..32779",
    "map.unknown": "block",
    "map.marks": [32761, 32762].map((x) => `${x} 3 ${farValue(x, 3)} ${FAR}`).join("\n"),
  },
  async (page) => {
    await field(page, "Seed").fill("017");
    assert.deepEqual((await outcome(page)).settings, ["block = 6"]);
    await field(page, "Seed").fill("2^4");
    assert.match((await outcome(page)).text, /plain digits/);
  },
);

pageTest(
  "marks that change globals are not combined",
  {
    ...SMALL,
    source: DRAWING,
    "map.expr": "tally(x, y)",
    "map.marks": "1 1 9 tally(x, y)\n2 1 10 tally(x, y)\n0 0 1 gone(x, y)",
  },
  async (page) => {
    assert.match((await outcome(page)).text, /unused: not on the map[^]*cannot be combined/);
    await button(page, "Remove the mark of tally(x, y) at (1, 1)").click();
    assert.deepEqual((await outcome(page)).settings, ["key = 7"]);
  },
);

const salted = (seeding) => ({
  ...SMALL,
  source: `param int k = 3 in 0..31; state u32 s; u32 salt = 0;
void seed(u32 v) wraps { ${seeding}; s = salt; }
bool f(int x, int y) wraps { s += x + k; return s % 8 < 4; }`,
  "map.expr": "f(x, y)",
  "map.seed": "5",
  "map.marks": "1 0 true f(x, y)\n2 0 true f(x, y)",
});
const SALTED_FITS = range(0, 31)
  .filter((k) => [1, 2].every((x) => (5 + x + k) % 8 < 4))
  .map((k) => `k = ${k}`);

pageTest(
  "marks are not combined if seed() builds on a global",
  salted("salt += v"),
  async (page) => {
    const { text, settings } = await outcome(page);
    assert.match(text, /cannot be combined: seed\(\)/);
    assert.deepEqual(settings, []);
  },
);

pageTest("marks are combined if seed() assigns a global", salted("salt = v"), async (page) => {
  assert.deepEqual((await outcome(page)).settings, SALTED_FITS);
});

pageTest(
  "a state that ends in a bool is put back",
  {
    ...salted(""),
    source: `param int k = 3 in 0..31; state u32 s = 5; state bool used = false;
bool f(int x, int y) { s += x + k + used; used = true; return s % 8 < 4; }`,
    "map.seed": "",
  },
  async (page) => {
    const { text, settings } = await outcome(page);
    assert.deepEqual(settings, SALTED_FITS);
    assert.doesNotMatch(text, /false, 0/, "an event may not end in a constant");
  },
);

// Whatever k is, squares 8 apart have the same value.
pageTest(
  "the mark that nothing fits is named by its square",
  { ...salted("salt = v"), "map.marks": "1 0 true f(x, y)\n9 0 false f(x, y)\n2 0 true f(x, y)" },
  async (page) => {
    await settled(page);
    const notice = await panel(page, "Seen in the game").locator(".notice").innerText();
    assert.match(notice, /the mark of f\(x, y\) at \(9, 0\) is the first/);
    assert.doesNotMatch(notice, /entry/);
  },
);

const LAND = `enum Land { SEA, SAND, GRASS };
param int shift = 0 in 0..9;
enum Land land(int x, int y) { return (abs(x * y) + shift) % 3; }
float depth(int x, int y) { return (x + shift) / 7.0f; }
`;

pageTest(
  "enums and decimals, suggested from the model",
  { ...SMALL, source: LAND, "map.layers": "depth(x, y)", "map.hidden": "depth(x, y)" },
  async (page) => {
    await page.getByRole("list", { name: "Legend" }).waitFor();
    assert.equal(await field(page, "Expression of x and y").inputValue(), "land(x, y)");
    await assertDrawn(page, (x, y) => ["SEA", "SAND", "GRASS"][Math.abs(x * y) % 3]);
    await pick(page, 2, 2);
    await page.getByRole("combobox", { name: "land(x, y)", exact: true }).selectOption("SEA");
    await button(page, "Mark").first().click();
    assert.deepEqual((await outcome(page)).settings, ["shift = 2", "shift = 5", "shift = 8"]);
    await pick(page, -7, 0);
    await field(page, "depth(x, y)").fill("-0.28");
    await page.keyboard.press("Enter");
    assert.deepEqual((await outcome(page)).settings, ["shift = 5"]);
  },
);

function closestPair(rule) {
  const marks = range(0, 79).flatMap((x) =>
    range(0, 49).flatMap((y) => (rule(x, y) ? [[x, y]] : [])),
  );
  const nearest = ([x, y], at) =>
    Math.min(...marks.slice(at + 1).map(([u, v]) => Math.hypot(x - u, y - v)));
  return Math.min(...marks.map(nearest));
}

pageTest("a ranked variant applies on a click", CIV, async (page, { runShownCommand }) => {
  await button(page, "Rank the variants").click();
  await field(page, "x_mul over").fill("12..15");
  await field(page, "y_mul over").fill("10..12");
  const [best] = range(12, 15)
    .flatMap((x_mul) => range(10, 12).map((y_mul) => ({ x_mul, y_mul })))
    .sort((a, b) => closestPair(civ(b).special) - closestPair(civ(a).special));
  await page.getByText("The best 8 of 12,").waitFor();
  const row = panel(page, "Variants").getByRole("row").nth(1);
  const score = closestPair(civ(best).special).toPrecision(3);
  assert.ok((await row.innerText()).includes(score));
  await row.click();
  await assertDrawn(page, withHuts(best));
  assert.deepEqual((await runShownCommand(panel(page, "Variants"))).variants[0].params, best);
});

pageTest("the map is exported", CIV, async (page) => {
  await settled(page);
  const save = async (format) => {
    const [file] = await Promise.all([page.waitForEvent("download"), button(page, format).click()]);
    assert.equal(file.suggestedFilename(), `map.${format.toLowerCase()}`);
    return readFileSync(await file.path(), "latin1");
  };
  const rows = (await save("CSV")).trim().split(/\r?\n/).slice(1);
  assert.deepEqual(
    rows.map((row) => row.split(",").slice(1)),
    tabulate(await areaOf(page), (x, y) => String(civ().special(x, y))),
  );
  assert.match(await save("PNG"), /^.PNG/s);
  assert.match(await save("SVG"), /<svg[^]*hut\(x, y\)/);
  await page.getByRole("checkbox", { name: "Show hut(x, y)" }).uncheck();
  assert.doesNotMatch(await save("SVG"), /hut\(x, y\)/);
});

pageTest("bad input is explained, and stays text", CIV, async (page) => {
  const map = panel(page, "Map");
  await field(page, "Expression of x and y").fill("<img src=x>");
  await map.getByRole("alert").getByText("img src=x>").waitFor();
  await field(page, "Expression of x and y").fill("x * y /* <img src=x> */");
  await page.mouse.move(...(await look(page)).at(6, 7));
  assert.equal((await valuesShown(page))[1], "42");
  assert.equal(await map.locator("img").count(), 0);
  await field(page, "x").fill("9..1");
  await map.getByRole("alert").getByText("a range of whole numbers").waitFor();
  await field(page, "x").fill("-1000000..999999");
  await map.getByText("Only the middle is shown: x -500..499, y 0..49.").waitFor();
});

pageTest(
  "fingers pan, pinch and mark on a phone",
  { ...CIV, "map.x": "0..39", "map.y": "0..29" },
  async (page) => {
    await settled(page);
    await canvasOf(page).scrollIntoViewIfNeeded();
    const { at, ratio } = await look(page);
    assert.ok(Math.abs(ratio - PHONE.deviceScaleFactor) < 0.001);
    const session = await page.context().newCDPSession(page);
    const touch = (type, ...squares) => {
      const points = squares.map((square) => at(...square)).map(([x, y], id) => ({ x, y, id }));
      return session.send("Input.dispatchTouchEvent", { type, touchPoints: points });
    };
    await touch("touchStart", [14.5, 14.5], [24.5, 14.5]);
    await touch("touchMove", [9.5, 14.5], [29.5, 14.5]);
    await touch("touchEnd");
    await assertDrawn(page, withHuts());
    const { xs, ys } = await areaOf(page);
    assert.deepEqual([xs, ys.length], [range(10, 29), 15]);

    await page.touchscreen.tap(...(await look(page)).at(28, 12));
    const form = await page.getByRole("dialog").boundingBox();
    assert.ok(form.x >= 0 && form.x + form.width <= 360);
    await button(page, "hut(x, y) is true").tap();
    assert.match((await outcome(page)).text, /\(28, 12\)[^]*settings fit/);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  },
  PHONE,
);
