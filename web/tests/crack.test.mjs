// Expected values are real Java's, recorded in examples/, or come from the generators below, which
// are written from their specifications.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, settled, useWorkbench } from "./harness.mjs";

const pageTest = useWorkbench();

const LAMPS = readFileSync(join(ROOT, "examples/lamps.txt"), "utf8");
const LAMPS_NEXT = readFileSync(join(ROOT, "examples/lamps_next.txt"), "utf8");
const JAVA_MULTIPLIER = 0x5deece66dn;
const LAMPS_STATE = `seed=${81985529216486n ^ JAVA_MULTIPLIER}`;

const crack = (model, keys) => ({
  view: "crack",
  model,
  ...Object.fromEntries(Object.entries(keys).map(([name, text]) => [`crack.${name}`, text])),
});
const droppers = (keys) =>
  crack("minecraft", { of: "dropper(8) == 7", saw: LAMPS, input: "lamps", next: "256", ...keys });
const digitsOf = (text) => text.replace(/#.*/g, "").match(/[01]/g);

/** The top `bits` of each of java.util.Random's first states. */
function javaBits(seed, bits, count) {
  let state = BigInt(seed) ^ JAVA_MULTIPLIER;
  return Array.from({ length: count }, () => {
    state = BigInt.asUintN(48, state * JAVA_MULTIPLIER + 11n);
    return Number(state >> BigInt(48 - bits));
  });
}

function msvcDice(seed, count) {
  let state = seed;
  return Array.from({ length: count }, () => {
    state = (Math.imul(state, 214013) + 2531011) >>> 0;
    return (((state >>> 16) & 0x7fff) % 6) + 1;
  });
}

const panel = (page, name) => page.getByRole("region", { name, exact: true });
const button = (page, name) => page.getByRole("button", { name, exact: true });
const box = (page, name) => page.getByRole("textbox", { name, exact: true });
const lamp = (page, grid, number) =>
  page.getByRole("group", { name: grid, exact: true }).locator(`[data-index="${number - 1}"]`);

async function read(page, selector) {
  await settled(page);
  // On a busy machine even a quick search may be stopped for taking long.
  if (await page.getByText("The search ran long").count()) {
    await button(page, "Search anyway").click();
    await settled(page);
  }
  return (await page.locator(`.crack ${selector}`).allTextContents()).join("|");
}

async function reload(page) {
  await page.waitForTimeout(400); // The address is written a moment after the last change.
  await page.reload();
}

pageTest("crack: the droppers", droppers({ then: LAMPS_NEXT }), async (page, bench) => {
  assert.equal(await read(page, ".headline"), "Cracked");
  assert.match(await read(page, ".bits"), /^1\d\d\.\d bits collected, of 48 needed/);
  assert.match(await read(page, ".verdict"), /missed the true one is about 1 in [\d,]+/);
  assert.equal((await read(page, ".recovered code")).split("|")[0], LAMPS_STATE);
  const picture = await page.getByRole("img", { name: /^Predicted/ }).getAttribute("aria-label");
  assert.deepEqual(digitsOf(picture), digitsOf(LAMPS_NEXT));
  assert.equal(await read(page, ".crack-tally"), "256 of 256 as predicted");
  const [solution] = (await bench.runShownCommand()).solutions;
  assert.deepEqual(solution.next.map(Number).map(String), digitsOf(LAMPS_NEXT));
});

pageTest("crack: a lamp that differs", droppers({ then: LAMPS_NEXT }), async (page) => {
  await lamp(page, "What then happened", 3).click();
  assert.equal(await read(page, ".crack-tally"), "255 of 256 as predicted");
  await reload(page);
  assert.equal(await read(page, ".crack-tally"), "255 of 256 as predicted");
  const label = await lamp(page, "What then happened", 3).getAttribute("aria-label");
  assert.equal(label, "3: on, but false was predicted");
  await lamp(page, "What then happened", 3).click();
  assert.equal(await read(page, ".crack-tally"), "255 of 255 as predicted");
  await button(page, "Add to what you saw").click();
  assert.match(await read(page, ".bits"), /512 entries/);
  assert.equal(await read(page, ".headline"), "Cracked");
  await page.goBack();
  assert.match(await read(page, ".bits"), /256 entries/);
});

pageTest("crack: lamps typed in", droppers({ saw: "" }), async (page) => {
  const digits = digitsOf(LAMPS).join("");
  await lamp(page, "Observations", 1).focus();
  await page.keyboard.type(digits.slice(0, 16));
  assert.equal(await read(page, ".headline"), "Keep going");
  // Two lit lamps at 3 bits each, and 14 dark ones at log2(8/7).
  const bits = Number.parseFloat(await read(page, ".bits"));
  assert.ok(Math.abs(bits - (6 + 14 * Math.log2(8 / 7))) < 1, `${bits} bits`);
  assert.match(await read(page, ".verdict"), /About \d+ more entries/);
  assert.equal(await page.locator(".crack .notice.error").count(), 0);
  await button(page, "Text").click();
  await box(page, "Observations").fill([...digits.slice(0, 150)].join(" "));
  await button(page, "Lamps").click();
  await lamp(page, "Observations", 151).focus();
  await page.keyboard.type(digits.slice(150, 170));
  assert.match(await read(page, ".bits"), /170 entries/);
  assert.equal((await read(page, ".recovered code")).split("|")[0], LAMPS_STATE);
});

const NOTED = "Run 3\n3 x 0, on # the 1st\nskip 2\n1 // done";
pageTest("crack: lamps and text are one", droppers({ saw: NOTED, width: "8" }), async (page) => {
  await lamp(page, "Observations", 2).click();
  await lamp(page, "Observations", 5).click();
  for (const key of ["ArrowLeft", "?", "ArrowDown", "ArrowLeft", "ArrowLeft", "1", "Backspace"])
    await page.keyboard.press(key);
  await button(page, "Add on").click();
  await button(page, "Text").click();
  const text = await box(page, "Observations").inputValue();
  assert.equal(text, "Run 3\n0 1 0, ? # the 1st\nskip 2\n1 // done\n0 0\n0 0 1");
  assert.match(await read(page, ".bits"), /11 entries/);
});

const MISREAD = LAMPS.replace("\n1 0", "\n0 0");
pageTest("crack: a wrong lamp", droppers({ saw: MISREAD }), async (page) => {
  await button(page, "Allow 1 wrong entry").click();
  assert.match(await read(page, ".corrections"), /^Entry 33 says 0, but the game gave true/);
  const label = await lamp(page, "Observations", 33).getAttribute("aria-label");
  assert.equal(label, "33: off, but the game gave true");
  await button(page, "Correct my entries").click();
  await button(page, "Text").click();
  assert.equal(await box(page, "Observations").inputValue(), LAMPS);
});

pageTest("crack: faults in the text", crack("java", { of: "nextInt(64)" }), async (page) => {
  const rolls = javaBits(7, 6, 20);
  await box(page, "Observations").fill("1 <img/src=x>");
  assert.match(await read(page, ".notice.error"), /'<img\/src=x>' is not a/);
  assert.equal(await read(page, ".marked-text mark"), "<img/src=x>");
  assert.equal(await page.locator(".crack img").count(), 0);
  const wrong = (rolls[13] + 1) % 64;
  await box(page, "Observations").fill(
    [...rolls.slice(0, 13), wrong, ...rolls.slice(14)].join(" "),
  );
  assert.equal(await read(page, ".headline"), "Nothing fits");
  assert.match(await read(page, ".notice.error"), /entry 14/);
  assert.equal(await read(page, ".marked-text mark"), String(wrong));
});

const DICE = msvcDice(77, 24);
const dice = (count) =>
  crack("msvc", { of: "rand() % 6 + 1", saw: DICE.slice(0, count).join(" ") });
pageTest("crack: several candidates", dice(10), async (page, bench) => {
  const headline = await read(page, ".headline");
  const { count, solutions } = await bench.runShownCommand();
  assert.equal(headline, `${count} candidates left`);
  assert.ok(solutions.some(({ state }) => state.seed === 77));
  assert.match(await read(page, ".prediction"), /do not agree/);
  assert.equal(await page.locator(".crack .values").count(), 0);
});

pageTest("crack: dice", dice(16), async (page) => {
  await box(page, "How many").fill("8");
  assert.equal(await read(page, ".values li"), DICE.slice(16).join("|"));
  const [a, b, , d, e] = DICE.slice(16);
  await box(page, "What then happened").fill(`0x${a} !${b} ? ${d}..9 ${e + 1} 2 x 7 1..6 1`);
  assert.equal(await read(page, ".crack-tally .badge"), "3 of 7 as predicted|1 not judged");
  assert.equal(await read(page, ".marked-text mark.bad"), `!${b}|${e + 1}|2 x 7`);
});

const FLOATS = javaBits(42, 24, 12).map((top) => top / 2 ** 24);
const floats = {
  of: "nextFloat()",
  saw: FLOATS.slice(0, 8)
    .map((x) => x.toFixed(4))
    .join(" "),
};
pageTest("crack: decimals", crack("java", floats), async (page) => {
  const [a, b, c] = FLOATS.slice(8);
  const then = [a.toFixed(2), (b + 0.002).toFixed(3), `${(100 * c).toFixed(1)}%`];
  await box(page, "What then happened").fill(then.join(" "));
  assert.equal(await read(page, ".crack-tally"), "2 of 3 as predicted");
  assert.equal(await read(page, ".marked-text mark.bad"), then[1]);
});

const LOOT =
  "use java;\nenum Item { SWORD, AXE, BOW, GEM };\nenum Item loot() { return nextInt(4); }";
const ITEMS = javaBits(1234, 2, 19).map((item) => ["SWORD", "AXE", "BOW", "GEM"][item]);
const loot = { of: "loot()", saw: ITEMS.slice(0, 16).join("\n"), seeds: "0..9999" };
pageTest("crack: a seed from names", { ...crack("", loot), source: LOOT }, async (page, bench) => {
  await box(page, "What then happened").fill(ITEMS.slice(16).join(", ").toLowerCase());
  assert.equal(await read(page, ".crack-tally"), "3 of 3 as predicted");
  assert.equal((await read(page, ".recovered code")).split("|")[0], "1234");
  assert.equal(String((await bench.runShownCommand()).solutions[0].seed), "1234");
});

// The state leaves `total` out, so a replay from it would call the true values wrong.
const SUMS = "use java;\nint total = 0;\nint sum() { return total += nextInt(256); }";
const TOTALS = javaBits(9, 8, 6).map((_, at, all) => all.slice(0, at + 1).reduce((a, b) => a + b));
const sums = { of: "sum()", saw: TOTALS.slice(0, 4).join(" "), seeds: "0..99" };
pageTest("crack: a model with globals", { ...crack("", sums), source: SUMS }, async (page) => {
  await box(page, "What then happened").fill(`${TOTALS[4]} 0x${TOTALS[5].toString(16)}`);
  assert.equal(await read(page, ".crack-tally .badge"), "1 of 1 as predicted|1 not judged");
});

const ROLLS = javaBits(3, 8, 62);
const gapped = `${ROLLS.slice(0, 8).join(" ")}\nskip 0..99\n${ROLLS.slice(50, 60).join(" ")}`;
pageTest(
  "crack: a gap",
  crack("java", { of: "nextInt(256)", saw: gapped, next: "2" }),
  async (page) => {
    assert.equal((await read(page, ".recovered code")).split("|").at(-1), "42");
    assert.equal(await read(page, ".values li"), ROLLS.slice(60).join("|"));
  },
);

pageTest("crack: events from a file", crack("java", {}), async (page) => {
  const rolls = javaBits(5, 8, 11);
  const events = rolls.slice(0, 8).map((roll) => `nextInt(256) == ${roll}\r\n`);
  const buffer = Buffer.from(`\ufeff${events.join("")}`, "utf16le");
  const input = panel(page, "What you saw").locator("input[type=file]");
  await input.setInputFiles({ name: "events.txt", mimeType: "text/plain", buffer });
  await box(page, "Predict").fill("nextInt(256)");
  await box(page, "How many").fill("3");
  assert.equal(await read(page, ".values li"), rolls.slice(8).join("|"));
});

pageTest("crack: practice", crack("java", {}), async (page) => {
  await button(page, "nextInt(64)").click();
  await button(page, "Make observations").click();
  await page.locator(".crack .crack-tally .badge").waitFor();
  assert.equal(await read(page, ".crack-tally"), "32 of 32 as predicted");
  assert.equal(await read(page, ".values li"), javaBits(42, 6, 160).slice(128).join("|"));
});

// No solver can use this step, so all 2^56 states would have to be tried.
const TANGLED =
  "state u64 s : 56;\nu32 roll() { s = (s * s + 7) ^ (s >> 23) * 77777; return s >> 24; }";
const tangled = {
  ...crack("", { of: "roll()", saw: "? 1..9999999 1..99999 1..99999" }),
  source: TANGLED,
};
pageTest("crack: a long search waits", tangled, async (page) => {
  assert.equal(await read(page, ".headline"), "Not searched yet");
  await button(page, "Search anyway").click();
  await panel(page, "What that tells").getByRole("button", { name: "Cancel" }).click();
  assert.match(await read(page, ".evidence"), /Cancelled/);
  assert.match(await read(page, ".command-line code"), /--force$/);
  await box(page, "Observations").fill("? 1..9999999 1..99999 1..99999 ?");
  assert.equal(await read(page, ".headline"), "Not searched yet");
});

// Whether a search overruns depends on the machine, so the reply is made up.
pageTest("crack: a search that was stopped casts doubt on the entries", tangled, async (page) => {
  await settled(page);
  const body = '{"record":{"status":"waiting","entries":3}}\n{"answer":{}}\n';
  await page.route("**/api/ask", (route) => route.fulfill({ body }));
  await box(page, "Observations").fill("1 2 3");
  await page.getByText("The search ran long").waitFor();
  assert.equal(await page.locator(".crack .headline").innerText(), "An entry may be wrong");
});

pageTest(
  "crack: on a dark phone",
  droppers({ then: LAMPS_NEXT }),
  async (page) => {
    assert.equal(await read(page, ".crack-tally"), "256 of 256 as predicted");
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 360));
  },
  { viewport: { width: 360, height: 2400 }, colorScheme: "dark" },
);
