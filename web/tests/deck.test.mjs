// The Deck view. Expected chances come from the hypergeometric distribution.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { faded, holdBack, ROOT, settled, UNROLL, useWorkbench } from "./harness.mjs";

const pageTest = useWorkbench();
const DECK = { view: "deck" };
const SAMPLES = readFileSync(join(ROOT, "examples/invented_cards.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const ZONED = `About
Name Three zones

Commander
1 Ysolde, Voice of the Estuary

Deck
20 Forest
9 Mossback Cub

Sideboard
2 Polite Refusal
`;

const choose = (n, k) => (k > n ? 0n : k ? (choose(n - 1, k - 1) * BigInt(n)) / BigInt(k) : 1n);
const gcd = (a, b) => (b ? gcd(b, a % b) : a);
const fraction = (top, bottom) => `${top / gcd(top, bottom)}/${bottom / gcd(top, bottom)}`;

/** The number of ways for `seen` of `size` cards to hold counts of each group that `holds` likes. */
function ways(size, [group, ...rest], seen, holds) {
  if (group === undefined) return holds() ? choose(size, seen) : 0n;
  let sum = 0n;
  for (let count = 0; count <= Math.min(group, seen); count++)
    sum += choose(group, count) * ways(size - group, rest, seen - count, holds.bind(null, count));
  return sum;
}

const chance = (size, groups, seen, holds) =>
  fraction(ways(size, groups, seen, holds), choose(size, seen));

/** Ebbing Whisper, {1}{U}, can be paid for on turn 2, given that it is drawn. */
function whisperPayable(islands, forests, size = 40) {
  const paid = (spell, blue, green) => spell && blue && blue + green >= 2;
  return fraction(ways(size, [3, islands, forests], 8, paid), ways(size, [3], 8, Boolean));
}

const button = (page, name) => page.getByRole("button", { name, exact: true });
const table = (page, name) => page.getByRole("table", { name, exact: true });
const names = (page, name) =>
  table(page, name).locator(".deck-name > span:first-child").allTextContents();
const headline = (page) => page.locator(".deck-headline .mono").textContent();

async function press(page, ...labels) {
  for (const label of labels) await button(page, label).click();
  await settled(page);
}

function fractions(page, name, row) {
  const cells = table(page, name).locator("tbody tr", { hasText: row }).locator(".deck-chance");
  return cells.evaluateAll((all) => all.map((cell) => cell.title));
}

async function listText(page) {
  await press(page, "Text");
  const text = await page.getByLabel("Deck list").inputValue();
  await press(page, "Table");
  return text;
}

async function importFile(page, name, buffer) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Import…")]);
  await chooser.setFiles({ name, buffer, mimeType: "application/octet-stream" });
  await page.locator(".deck-outcome", { hasText: name }).waitFor();
  await settled(page);
}

/** Waits for the card data too, before which nothing is asked. */
async function opened(page) {
  await table(page, "Cards found").waitFor();
  await settled(page);
}

async function reload(page) {
  await page.reload();
  await opened(page);
}

const deckTest = (name, keys, body, options) =>
  pageTest(
    name,
    { ...DECK, ...keys },
    (page, bench) => opened(page).then(() => body(page, bench)),
    options,
  );

deckTest("the example's odds follow its counts", {}, async (page, { runShownCommand }) => {
  await page.getByText("unroll serve --cards FILE").waitFor();
  await page.getByText("Not modelled: lands that enter tapped").waitFor();
  const payable = async () => (await fractions(page, "Casting on curve", "Ebbing Whisper"))[1];
  assert.equal(await payable(), whisperPayable(5, 12));
  await press(page, "One more Island", "One more Island", "One fewer Forest");
  assert.equal(await payable(), whisperPayable(7, 11, 41));
  await page.getByLabel("Copies of Forest").fill("10");
  await reload(page);
  assert.equal(await payable(), whisperPayable(7, 10));
  const blue = table(page, "Colour sources").locator("tr", { hasText: "blue" }).locator("td");
  assert.deepEqual(await blue.allTextContents(), ["3", "7"]);
  assert.equal((await runShownCommand()).casting[0].payable.probability, whisperPayable(7, 10));
});

deckTest("searches filter and sort every match", { "deck.limit": "3" }, async (page) => {
  const search = page.getByRole("region", { name: "Add cards" });
  await search.getByRole("button", { name: "Cost" }).dblclick();
  await settled(page);
  const byName = [...SAMPLES].sort((a, b) => a.name.localeCompare(b.name));
  const dearest = byName.sort((a, b) => b.cmc - a.cmc).map((card) => card.name);
  assert.deepEqual(await names(page, "Cards found"), dearest.slice(0, 3));
  await press(page, "Show more", "blue", "red");
  await search.getByLabel("Type").selectOption("Creature");
  await search.getByLabel("Scryfall").fill("kw:flying or kw:haste");
  await reload(page);
  const fits = ({ colors, keywords }) => /U|R/.test(colors) && /Flying|Haste/.test(keywords);
  const expected = dearest.filter((name) => fits(SAMPLES.find((card) => card.name === name)));
  assert.equal(expected.length, 4);
  assert.deepEqual(await names(page, "Cards found"), expected);
  await search.getByLabel("Scryfall").fill("tpye:rat");
  await search.getByText("did you mean 'type'?").waitFor();
});

deckTest("cards are added, moved and removed", { "deck.list": ZONED }, async (page) => {
  await button(page, "Add Brinewing Heron").focus();
  for (let copy = 0; copy < 3; copy++) await page.keyboard.press("Enter");
  await press(page, "Sideboard", "Add Belfry Dovekeeper");
  await page.getByLabel("Move or remove Polite Refusal").click();
  await page.keyboard.press("Escape");
  assert.equal(await button(page, "To deck").count(), 0);
  await page.keyboard.press("Enter");
  await press(page, "To deck");
  await page.getByLabel("Move or remove Mossback Cub").click();
  await press(page, "Remove");
  const changed = ZONED.replace("2 Polite Refusal", "1 Belfry Dovekeeper");
  assert.equal(
    await listText(page),
    changed.replace("9 Mossback Cub", "3 Brinewing Heron\n2 Polite Refusal"),
  );
  await press(page, "Undo", "Copies");
  const library = (await names(page, "Cards of the deck")).slice(0, 4);
  assert.deepEqual(library, ["Polite Refusal", "Brinewing Heron", "Mossback Cub", "Forest"]);
  await press(page, "New", "Add Forest");
  assert.equal(await listText(page), "Sideboard\n1 Forest\n");
});

deckTest("a typed list says what is wrong with it", { "deck.edit": "text" }, async (page) => {
  await page.getByLabel("Deck list").fill("20 Forest\n1.5 Island");
  await page.getByRole("alert").filter({ hasText: "deck.txt:2" }).waitFor();
  assert.ok(await button(page, "Add Forest").isDisabled());
  await page.getByLabel("Deck list").fill("20 Forest\n4 Mosback Cub\n1 Mossback Cub");
  await page.getByText("Not in the card data: Mosback Cub").waitFor();
  await press(page, "Table", "Change to Mossback Cub");
  assert.equal(await listText(page), "Deck\n20 Forest\n5 Mossback Cub\n");
  await press(page, "Undo");
  assert.match(await listText(page), /4 Mosback Cub/);
  await press(page, "Undo");
  assert.equal(await listText(page), readFileSync(join(ROOT, "examples/splash.txt"), "utf8"));
});

deckTest(
  "a want is built from menus or typed",
  { "deck.tab": "want" },
  async (page, bench) => {
    assert.equal(
      await headline(page),
      chance(40, [5, 3], 13, (land, spell) => land && spell),
    );
    await page.getByLabel("Which cards").first().selectOption("lands that make green");
    await page.getByLabel("How many").first().selectOption("2");
    await page.getByLabel("By turn", { exact: true }).selectOption("3");
    await press(page, "Any of these", "On the draw");
    await reload(page);
    const expected = chance(40, [12, 3], 10, (green, spell) => green >= 2 || spell);
    assert.equal(await headline(page), expected);
    assert.equal((await bench.runShownCommand()).by_turn[2].probability, expected);
    await page.getByLabel("Or type it").fill('count("Island") > count("Forest")');
    await settled(page);
    assert.equal(
      await headline(page),
      chance(40, [5, 12], 10, (blue, green) => blue > green),
    );
    await press(page, "Start again with menus", "Add a line");
    assert.equal(
      await headline(page),
      chance(40, [17], 10, (lands) => lands >= 2),
    );
  },
  { colorScheme: "dark" },
);

deckTest("land drops follow the mulligan rule", { "deck.tab": "lands" }, async (page, bench) => {
  assert.equal(
    await headline(page),
    chance(40, [17], 9, (lands) => lands >= 3),
  );
  await page.getByRole("group", { name: /as many lands as turns/ }).focus();
  await page
    .getByRole("tooltip")
    .getByText(chance(40, [17], 7, Boolean))
    .waitFor();
  await page.getByLabel("Take mulligans").check();
  await settled(page);
  const kept = await page.locator(".deck-basis .deck-chance").first().getAttribute("title");
  assert.equal(
    kept,
    chance(40, [17], 7, (lands) => lands >= 2 && lands <= 5),
  );
  assert.equal((await bench.runShownCommand()).by_turn[2].probability, await headline(page));
});

deckTest("a count is tuned and taken", { "deck.tab": "tune" }, async (page, bench) => {
  const islands = [2, 3, 4, 5, 6, 7, 8];
  const payable = islands.map((count) => whisperPayable(count, 17 - count));
  assert.deepEqual(await fractions(page, "Counts compared", "Ebbing Whisper"), payable);
  await press(page, "What I want to draw", "Play 7 Island");
  assert.match(await listText(page), /\n10 Forest\n7 Island\n/);
  const both = islands.map((count) => chance(40, [count, 3], 13, (land, spell) => land && spell));
  assert.deepEqual(await fractions(page, "Counts compared", "Chance"), both);
  assert.deepEqual(
    (await bench.runShownCommand()).variants.map((one) => one.probability),
    both,
  );
  await press(page, "Casting on curve");
});

deckTest("an edit keeps the want", { "deck.tab": "want" }, async (page) => {
  const want = () => page.getByLabel("Or type it").inputValue();
  const asked = await want();
  await page.getByLabel("Move or remove Island").click();
  await press(page, "Remove");
  assert.deepEqual([await want(), await headline(page)], [asked, "0"]);
  await press(page, "New", "Add Forest");
  assert.doesNotMatch(await want(), /Island/, "another deck gets its own question");
  await press(page, "Undo", "Undo");
  assert.equal(await want(), asked);
});

deckTest("an edit keeps the card that is varied", { "deck.tab": "tune" }, async (page) => {
  const varied = () => page.getByLabel("Card to vary").inputValue();
  await page.getByLabel("Copies of Forest").fill("1");
  await settled(page);
  assert.equal(await varied(), "Island");
  await press(page, "Undo");
  await page.getByLabel("From", { exact: true }).fill("0");
  await settled(page);
  await press(page, "Play 0 Island");
  assert.equal(await varied(), "Island");
  await page.getByText("Island is not in the deck now").waitFor();
  assert.equal(await table(page, "Counts compared").count(), 0);
  await press(page, "Undo");
  const payable = await fractions(page, "Counts compared", "Ebbing Whisper");
  assert.equal(payable[5], whisperPayable(5, 12));
});

for (const [tab, figures] of [
  ["want", ".deck-headline"],
  ["overview", '[aria-label="Casting on curve"]'],
])
  deckTest(
    `the ${tab}'s old answer fades until the new one comes`,
    { "deck.tab": tab },
    async (page) => {
      const release = await holdBack(page, "deck");
      await button(page, "On the draw").click();
      await faded(page.locator(figures));
      release();
      await faded(page.locator(figures), false);
    },
  );

deckTest(
  "a sample hand keeps its cards as it draws",
  { "deck.tab": "hand" },
  async (page, bench) => {
    const pile = (name) => page.getByRole("list", { name }).locator("b").allTextContents();
    const first = await pile("Opening hand");
    await press(page, "New shuffle");
    const hand = await pile("Opening hand");
    assert.equal(hand.length, 7);
    assert.notDeepEqual(hand, first);
    await press(page, "Draw for turn 2", "Draw for turn 3");
    await reload(page);
    const [dealt] = (await bench.runShownCommand()).hands;
    assert.deepEqual([dealt.hand, dealt.draws.length], [hand, 2]);
    assert.deepEqual([await pile("Opening hand"), await pile("Draws")], [hand, dealt.draws]);
  },
);

deckTest("each format is exported and read back", { "deck.list": ZONED }, async (page) => {
  for (const format of ["arena", "dek", "forge", "xmage", "cockatrice", "csv"]) {
    await page.getByLabel("Format").selectOption(format);
    const [saved] = await Promise.all([page.waitForEvent("download"), press(page, "Export")]);
    await press(page, "New");
    await importFile(page, saved.suggestedFilename(), readFileSync(await saved.path()));
    assert.ok((await listText(page)).endsWith(ZONED.slice(ZONED.indexOf("Commander"))), format);
  }
  await page.getByLabel("Format").selectOption("mtgo");
  await press(page, "Export");
  await page.getByRole("alert").getByText("MTGO text can show a commander only").waitFor();
});

deckTest("an import loses nothing in silence, and names stay text", {}, async (page) => {
  const odd = '<img src=x onerror="alert(1)"> & Co | <b>Éa';
  const rows = [
    "Count,Name,Section",
    "20,Forest,main",
    `3,"${odd.replaceAll('"', '""')}",main`,
    "2,Island,maybeboard",
  ];
  await importFile(page, "odd.csv", Buffer.from(`\ufeff${rows.join("\r\n")}`, "utf16le"));
  await page.getByText("left out 2 cards listed outside the deck").waitFor();
  await page.getByText(`Not in the card data: ${odd}`).waitFor();
  await press(page, `One more ${odd}`);
  await reload(page);
  assert.deepEqual(await names(page, "Cards of the deck"), ["Forest", odd]);
  await press(page, "Sample hand");
  assert.equal(await page.locator(".deck-view img").count(), 0);
  await importFile(page, "broken.dek", Buffer.from("<Deck><Cards Quantity="));
  assert.equal(await page.getByLabel(`Copies of ${odd}`).inputValue(), "4");
});

deckTest(
  "every question fits a phone",
  { "deck.mulligan": "1" },
  async (page) => {
    for (const tab of ["Land drops", "Will I draw…?", "Tune a count", "Sample hand", "Overview"]) {
      await press(page, tab);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 360), tab);
      assert.equal(await page.getByRole("alert").count(), 0, tab);
    }
  },
  { viewport: { width: 360, height: 2900 } },
);

// It comes last, since the server remembers the data.
deckTest("the user's own cards replace the samples", {}, async (page, { scratch, env }) => {
  const path = join(scratch, "mine.jsonl");
  writeFileSync(path, JSON.stringify({ ...SAMPLES[1], name: "Attic <i>Cub</i>" }));
  execFileSync(UNROLL, ["cards", "Island", "--cards", path], { env });
  await reload(page);
  assert.equal(await page.getByText("unknown").count(), 0);
  await press(
    page,
    "One more Island",
    "Start a deck with my cards",
    "Add Attic <i>Cub</i>",
    "Add Forest",
  );
  await page.getByText("Cards from mine.jsonl").waitFor();
  assert.deepEqual(await names(page, "Cards of the deck"), ["Attic <i>Cub</i>", "Forest"]);
  assert.equal(await button(page, "Add Brinewing Heron").count(), 0);
});
