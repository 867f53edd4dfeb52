// The Odds view. Expected chances are counted here, or come from the binomial law.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { holdBack, settled, useWorkbench } from "./harness.mjs";

const pageTest = useWorkbench();
const EMPIRE = { view: "odds", model: "galactic_empire", "odds.expr": "objects()" };
const DICE = { view: "odds", model: "dice", "odds.expr": "uniform(1, 6) + uniform(1, 6)" };

const gcd = (a, b) => (b ? gcd(b, a % b) : a);
const reduced = (top, bottom) => `${top / gcd(top, bottom)}/${bottom / gcd(top, bottom)}`;
const panel = (page) => page.getByRole("region", { name: "Odds", exact: true });
const chart = (page) => page.getByRole("group", { name: /^Odds of/ });
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

async function rows(page) {
  await settled(page);
  return page
    .locator(".long-table tbody tr")
    .evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
}

/** Of objects(), by counting what rand() can give. */
function empireOdds(plodds, maxplanets) {
  const count = (modulus, rest) => Math.floor((32767 - rest) / modulus) + 1;
  const rolled = count(plodds, 0);
  return Array.from({ length: maxplanets }, (_, value) => {
    const unrolled = value ? 0 : (32768 - rolled) * 32768;
    return reduced(unrolled + rolled * count(maxplanets, value), 2 ** 30);
  });
}

pageTest("odds: two dice, by pointer and keyboard", DICE, async (page, { runShownCommand }) => {
  const ways = [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1].map((count) => reduced(count, 36));
  assert.deepEqual(
    (await rows(page)).map((row) => row[3]),
    ways,
  );
  assert.deepEqual(
    (await runShownCommand()).outcomes.map((one) => one.probability),
    ways,
  );
  assert.match(
    await panel(page).innerText(),
    /Exact over ideal draws[^]*Mean\s+7\s[^]*Errors\s+0%/,
  );
  await press(page, "At least");
  assert.deepEqual((await rows(page))[8].slice(0, 4), ["10", "16.67%", "6", "1/6"]);
  await press(page, "At most");
  await page.reload();
  assert.equal((await rows(page))[3][3], "5/18");
  await chart(page).focus();
  await page.keyboard.press("ArrowRight");
  assert.match(await page.getByRole("tooltip").innerText(), /^3\s[^]*1\/12/);
  await chart(page).hover();
  assert.match(await page.getByRole("tooltip").innerText(), /^7\s[^]*7\/12/);
});

pageTest(
  "odds: a pinned setting stays as a slider moves",
  EMPIRE,
  async (page, bench) => {
    await rows(page);
    await press(page, "Pin the sliders");
    await page.getByRole("slider", { name: "maxplanets" }).press("End");
    const table = await rows(page);
    assert.deepEqual(
      table.map((row) => row[4]),
      empireOdds(3, 9),
    );
    assert.deepEqual(
      table.map((row) => row[5]),
      [...empireOdds(3, 5), "0", "0", "0", "0"],
    );
    const { versus } = await bench.runShownCommand();
    assert.deepEqual(
      versus[0].outcomes.map((one) => one.probability),
      empireOdds(3, 5),
    );
    await press(page, "Stop comparing");
    await page.getByLabel("Change a param").selectOption("plodds");
    assert.deepEqual(
      (await rows(page)).map((row) => row[5]),
      empireOdds(20, 9),
    );
    await chart(page).hover();
  },
  { colorScheme: "dark" },
);

pageTest(
  "odds: a suggested question on a phone",
  { view: "odds", model: "galactic_empire" },
  async (page) => {
    await chart(page).tap();
    assert.deepEqual(
      (await rows(page)).map((row) => row[3]),
      empireOdds(3, 5),
    );
    assert.match(await page.getByRole("tooltip").innerText(), /35794671\/536870912/);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    await press(page, "Edit objects()");
    await page.getByLabel("Odds of", { exact: true }).fill("uniform(1, 2)");
    assert.equal((await rows(page))[0][3], "1/2");
  },
  { viewport: { width: 360, height: 1300 }, hasTouch: true },
);

const COINS =
  "int heads() { int n = 0; for (int i = 0; i < 1001; i++) n += uniform(0, 1); return n; }";

pageTest(
  "odds: huge fractions add up exactly",
  { view: "odds", source: COINS, "odds.mode": "at-most" },
  async (page) => {
    await chart(page).focus();
    assert.match(await page.getByRole("tooltip").innerText(), /1 \/ 214301…752 \(302\sdigits\)/);
    await page.keyboard.press("End");
    assert.match(await page.getByRole("tooltip").innerText(), /^1001\s+At most\s+100%/);
    await page.keyboard.press("ArrowLeft");
    assert.match(await page.getByRole("tooltip").innerText(), /^1000\s+At most\s+>99.99%/);
    await page.locator(".long-table").evaluate((table) => (table.scrollTop = 495 * 30));
    const half = page.getByRole("row").filter({ has: page.getByText("500", { exact: true }) });
    assert.equal(await half.getByRole("cell").nth(3).innerText(), "1/2");
    await press(page, "Exactly");
  },
);

const FLAKY = "state u8 s;\nint next() draws 0..255 { return s = s * 5 + 1; }";

pageTest(
  "odds: errors, and the real generator",
  { view: "odds", source: FLAKY, "odds.expr": "6 / (next() % 4)" },
  async (page, bench) => {
    await settled(page);
    assert.match(await panel(page).innerText(), /Errors\s+25.00%\s+1\/4[^]*zero/);
    await page.getByLabel("Odds of", { exact: true }).fill("next() % 2 == next() % 2");
    assert.deepEqual(
      (await rows(page)).map((row) => row[3]),
      ["1/2", "1/2"],
    );
    await page.getByLabel("Over", { exact: true }).selectOption("real");
    assert.deepEqual(
      (await rows(page)).map((row) => row[3]),
      ["1", "0"],
    );
    assert.equal((await bench.runShownCommand()).basis, "real");
  },
);

pageTest(
  "odds: a failure hides the old answer, and offers an estimate",
  { ...DICE, model: "java" },
  async (page) => {
    const field = page.getByLabel("Odds of", { exact: true });
    await chart(page).waitFor();
    await field.fill("nextDouble() * nextDouble() < 0.5");
    await panel(page).getByRole("alert").waitFor();
    assert.equal(await chart(page).count(), 0);
    await press(page, "Estimate from 100,000 samples");
    const truth = 50 * (1 + Math.LN2);
    assert.ok(Math.abs(parseFloat((await rows(page))[1][1]) - truth) < 0.5);
    assert.match(await panel(page).innerText(), /Estimated from 100,000 samples/);
  },
);

pageTest(
  "odds: long work is cancelled or replaced",
  { ...DICE, "odds.samples": "3e8" },
  async (page) => {
    await press(page, "Cancel");
    await press(page, "Run again");
    await page.getByRole("button", { name: "Cancel" }).waitFor();
    await page.getByLabel("Method").selectOption("");
    assert.equal((await rows(page))[5][3], "1/6");
  },
);

pageTest(
  "odds: an error goes when the next question starts",
  { ...DICE, "odds.expr": "nonesuch()" },
  async (page) => {
    await panel(page).getByRole("alert").waitFor();
    const release = await holdBack(page, "odds");
    await page.getByLabel("Odds of", { exact: true }).fill("uniform(1, 2)");
    await page.getByRole("button", { name: "Cancel" }).waitFor();
    assert.equal(await panel(page).getByRole("alert").count(), 0);
    release();
    assert.equal((await rows(page))[0][3], "1/2");
  },
);

pageTest(
  "odds: with no outcome there is no chart",
  { view: "odds", source: "int f() { assert(uniform(1, 2) == 3); return 1; }", "odds.expr": "f()" },
  async (page) => {
    await settled(page);
    assert.match(await panel(page).innerText(), /Errors\s+100%/);
    assert.equal(await chart(page).count(), 0);
    assert.deepEqual(await rows(page), []);
  },
);

pageTest(
  "odds: a rounded figure is not padded with zeros",
  { ...DICE, "odds.expr": "uniform(0, 1) * 288676" },
  async (page) => {
    const figure = async (name) => {
      await settled(page);
      return page.locator(".odds-summary dl > div", { hasText: name }).locator("b").innerText();
    };
    assert.equal(await figure("Deviation"), String(288676 / 2));
    await page.getByLabel("Odds of", { exact: true }).fill("(u64)uniform(0, 3) << 62");
    assert.equal(await figure("Mean"), (1.5 * 2 ** 62).toExponential(5));
  },
);

pageTest("odds: a question with no reply may be waiting for other tabs", DICE, async (page) => {
  await settled(page);
  const release = await holdBack(page, "odds");
  await page.getByLabel("Method").selectOption("1e4");
  await panel(page).getByText("may be waiting for jobs in other tabs").waitFor();
  release();
  await panel(page).getByText("from 10,000 samples").waitFor();
});

pageTest("odds: export", DICE, async (page) => {
  await chart(page).waitFor();
  for (const [kind, wanted] of [
    ["CSV", /^7,0\.16+7,1,6\r?$/m],
    ["SVG", /<svg/],
    ["PNG", /^.PNG/],
  ]) {
    const [saved] = await Promise.all([page.waitForEvent("download"), press(page, kind)]);
    assert.match(readFileSync(await saved.path(), "utf8"), wanted);
  }
});
