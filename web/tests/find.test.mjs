// The Find view. Expected matches come from brute force over the same small generator.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { settled, useWorkbench } from "./harness.mjs";

const pageTest = useWorkbench();
const SOURCE = `state u32 s;
void seed(u32 value) { s = value; }
int next() draws 0..65535 { s = s * 1664525 + 1013904223; return s >> 16; }`;
const SEARCH = {
  view: "find",
  source: SOURCE,
  "find.cond": "next() % 100 == 7",
  "find.seeds": "0..2999",
  "find.show": "-next()",
};
const ENDLESS = {
  view: "find",
  model: "java",
  "find.cond": "nextDouble() * nextDouble() < 1e-7",
  "find.seeds": "0..2^36",
  "find.limit": "1e6",
};

const step = (state) => (Math.imul(state, 1664525) + 1013904223) >>> 0;
const EXPECTED = Array.from({ length: 3000 }, (_, seed) => seed)
  .filter((seed) => (step(seed) >>> 16) % 100 === 7)
  .map((seed) => [String(seed), String(-(step(step(seed)) >>> 16))]);

const panel = (page) => page.getByRole("region", { name: "Matches" });
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

async function rows(page) {
  await settled(page);
  return page
    .locator(".long-table tbody tr")
    .evaluateAll((all) =>
      all.map((row) => [...row.cells].slice(1).map((cell) => cell.textContent)),
    );
}

async function exported(page) {
  const [saved] = await Promise.all([page.waitForEvent("download"), press(page, "Export CSV")]);
  return readFileSync(await saved.path(), "utf8")
    .trimEnd()
    .split("\r\n");
}

pageTest(
  "find: every match, in the table, the file and the command",
  SEARCH,
  async (page, bench) => {
    assert.deepEqual(await rows(page), EXPECTED);
    assert.match(await panel(page).innerText(), /Complete/);
    const { solutions } = await bench.runShownCommand();
    assert.deepEqual(
      solutions.map(({ seed, show }) => [String(seed), String(show[0])]),
      EXPECTED,
    );
    assert.deepEqual(await exported(page), ["seed,'-next()", ...EXPECTED.map(String)]);
  },
);

pageTest(
  "find: the limit, ranking and reload",
  { ...SEARCH, "find.limit": "2" },
  async (page) => {
    assert.deepEqual(await rows(page), EXPECTED.slice(0, 2));
    assert.match(await panel(page).innerText(), /Stopped at the limit[^]*may be more/);
    await press(page, "List up to 20");
    await page.reload();
    assert.deepEqual(await rows(page), EXPECTED.slice(0, 20));
    await page.getByLabel("Also show").fill("");
    await page.getByLabel("Highest first").fill("-next()");
    assert.deepEqual(await rows(page), [...EXPECTED].sort((a, b) => b[1] - a[1]).slice(0, 20));
    assert.match(
      await panel(page).innerText(),
      new RegExp(`${EXPECTED.length} matches. The best 20`),
    );
  },
  { colorScheme: "dark" },
);

pageTest("find: no match, and a wrong question", SEARCH, async (page) => {
  await rows(page);
  await page.getByLabel("Find where").fill("next() == <b>");
  assert.deepEqual(await rows(page), []);
  assert.match(await panel(page).getByRole("alert").innerText(), /<b>/);
  await page.getByLabel("Find where").fill("next() < 0");
  await settled(page);
  assert.match(await panel(page).innerText(), /Complete\s+0 matches/);
});

const MANY = { "find.cond": "next() >= 0", "find.seeds": "0..99999", "find.limit": "1e6" };

pageTest("find: a hundred thousand rows", { ...SEARCH, ...MANY }, async (page) => {
  assert.ok((await rows(page)).length < 50);
  await page.getByRole("region", { name: "Rows" }).press("End");
  await page.getByRole("cell", { name: "100000", exact: true }).waitFor();
  assert.deepEqual((await rows(page)).at(-1), ["99999", String(-(step(step(99999)) >>> 16))]);
  assert.equal((await exported(page)).length, 100_001);
});

pageTest("find: rows come as it runs, and it is cancelled or replaced", ENDLESS, async (page) => {
  await page.locator(".long-table tbody tr").first().waitFor();
  assert.match(await panel(page).innerText(), /Searching/);
  await press(page, "Cancel");
  assert.ok((await rows(page)).length > 0);
  assert.match(await panel(page).innerText(), /Incomplete/);
  await press(page, "Run again");
  await page.getByLabel("Seeds", { exact: true }).fill("5..6");
  await page.getByLabel("Find where").fill("true");
  assert.deepEqual(await rows(page), [["5"], ["6"]]);
});

const TOO_LONG = { "find.seeds": "0..2^48-1", "find.best": "nextInt()" };

pageTest(
  "find: a refused search can be forced, once",
  { ...ENDLESS, ...TOO_LONG },
  async (page) => {
    const command = page.getByRole("region", { name: "Command line" }).last();
    await press(page, "Search anyway");
    await press(page, "Cancel");
    assert.match(await command.innerText(), /--force/);
    await page.getByLabel("Most rows").fill("5");
    await page.getByRole("button", { name: "Search anyway" }).waitFor();
    assert.doesNotMatch(await command.innerText(), /--force/);
  },
);

pageTest(
  "find: a suggested question on a phone",
  { view: "find", model: "galactic_empire" },
  async (page, bench) => {
    await page.locator(".long-table").waitFor();
    await page.getByRole("group", { name: "Unknown params" }).getByLabel("plodds").check();
    const table = await rows(page);
    const { solutions } = await bench.runShownCommand();
    assert.deepEqual(
      table,
      solutions.map(({ params, seed }) => [`${params.plodds}`, `${seed}`]),
    );
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  },
  { viewport: { width: 360, height: 1300 } },
);
