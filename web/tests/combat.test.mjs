// The Combat view. Each board is small enough to play out by the rules, as its comment does.
import assert from "node:assert/strict";
import { settled, useWorkbench } from "./harness.mjs";

const pageTest = useWorkbench();

const boardOf = (text, keys = {}) => ({ view: "combat", "combat.board": text, ...keys });
const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const side = (page, name) => page.getByRole("region", { name, exact: true });
const editor = (page) => page.getByRole("group", { name: "Creature", exact: true });
const story = (page) => page.locator(".combat-story").textContent();

async function texts(locator) {
  return (await locator.allTextContents()).map((text) => text.trim().replace(/\s+/g, " "));
}

const cards = (scope) => texts(scope.locator(".combat-card"));

async function answered(page) {
  await page.locator(".combat-answer:not([inert])").waitFor();
  await page.locator(".combat-table:not([inert])").waitFor();
  await settled(page);
}

async function verdict(page) {
  await answered(page);
  return page.getByRole("status", { name: "Verdict" }).textContent();
}

async function boardText(page) {
  await answered(page);
  const area = page.getByLabel("Board as text");
  if (!(await area.count())) await button(page, "Edit as text").click();
  return area.inputValue();
}

async function assertFits(page) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.equal(width, page.viewportSize().width);
}

// Unblocked, 5 + 5 + 2 + 1 is 13. The blockers have toughness 1 + 1 + 3 + 2, which stops 7 of the
// tramplers' damage and leaves the defender alive on 9, so no win comes in the first turn.
pageTest("combat opens on the example", { view: "combat" }, async (page, bench) => {
  assert.match(await verdict(page), /Forced win.*The attacker wins in 2 turns/);
  assert.deepEqual(await cards(side(page, "Attacker")), [
    "5/4 trample",
    "5/4 trample",
    "2/2 Sky Heron blue flying",
    "1/1 deathtouch",
    "3/3 sick",
  ]);
  const answer = await bench.runShownCommand();
  assert.equal(answer.wins_in, 2);
  const lives = await texts(page.locator(".combat-steps button > .defender"));
  assert.deepEqual(lives.map(Number), [9, ...answer.line.map(({ life }) => life.defender)]);
});

// The flier cannot be blocked, and deals 3 a turn to 6 life. The defender's 2/2 cannot deal 20.
const RACE = "attacker\nHawk 3/1 flying, lifelink\ndefender life 6\nBear 2/2 tapped";

pageTest("combat steps by keys and survives a reload", boardOf(RACE), async (page) => {
  assert.match(await verdict(page), /wins in 2 turns.*Race/);
  await page.keyboard.press("ArrowRight");
  assert.equal(
    await story(page),
    "The attacker attacks with 1 creature. Hawk is not blocked. " +
      "The attacker goes from 20 to 23 life. The defender goes from 6 to 3 life.",
  );
  assert.deepEqual(await texts(page.locator(".combat-life")), ["23 life +3", "3 life −3"]);
  assert.deepEqual(await cards(side(page, "Defender")), ["2/2 Bear tapped"]);
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await cards(page), ["3/1 Hawk flying, lifelink tapped", "2/2 Bear"]);
  await button(page, "Next →").click();
  await page.keyboard.press("ArrowRight");
  const last = await story(page);
  assert.match(last, /from 3 to 0 life\. The attacker wins\.$/);
  await page.waitForURL(/combat\.step=3/);
  await page.reload();
  await answered(page);
  assert.equal(await story(page), last);
  await button(page, "← Back").click();
  await page.keyboard.press("ArrowLeft");
  assert.match(await story(page), /from 6 to 3 life/);
});

// The wall stops 4 of the trampler's 6, which leaves 1 life. Any other block is lethal.
const BLOCKS = "attacker\n6/6 trample\n9/9\ndefender life 3\nWall 0/4";

pageTest("combat advises the defender", boardOf(BLOCKS), async (page, bench) => {
  await page.getByRole("spinbutton", { name: "Turns ahead" }).fill("1");
  await button(page, "Defender").click();
  assert.match(await verdict(page), /Forced loss.*wins this turn/);
  await page.getByRole("button", { name: "6/6 trample" }).click();
  await button(editor(page), "attacking").click();
  assert.match(
    await verdict(page),
    /Nothing forced.*can survive.*Block 6\/6 trample with Wall.*not a proof.*swing back/,
  );
  await button(page, "Next →").click();
  const lane = page.getByRole("group", { name: "Attack by 6/6 trample" });
  assert.deepEqual(await cards(lane), ["6/6 trample", "0/4 Wall dies"]);
  assert.match(
    await story(page),
    /blocked by Wall\. The defender loses Wall, and goes from 3 to 1/,
  );
  const { attack_given, line } = await bench.runShownCommand();
  assert.deepEqual([attack_given, line[0].life.defender], [true, 1]);
});

pageTest("combat builds a board without its syntax", { view: "combat" }, async (page, bench) => {
  await button(page, "Clear").click();
  await answered(page);
  await page.getByRole("spinbutton", { name: "Turns ahead" }).fill("1");
  await page.getByRole("spinbutton", { name: "Defender's life" }).fill("5");
  await button(side(page, "Defender"), "Add a creature").click();
  await button(editor(page), "Done").click();
  await button(side(page, "Attacker"), "Add a creature").click();
  await page.getByRole("spinbutton", { name: "Power" }).fill("3");
  await button(editor(page), "Duplicate").click();
  // One 3/2 is blocked, and the other deals 3 of the 5.
  assert.match(await verdict(page), /cannot force a win/);
  await button(editor(page), "flying").click();
  assert.match(await verdict(page), /cannot force a win/);
  await side(page, "Attacker").locator(".combat-card").nth(1).click();
  await button(editor(page), "menace").click();
  assert.match(await verdict(page), /wins this turn/);
  assert.equal((await bench.runShownCommand()).wins_in, 1);
  await button(editor(page), "summoning sick").click();
  assert.match(await verdict(page), /cannot force a win/);
  await page.waitForURL(/sick/);
  await page.reload();
  await button(editor(page), "Remove").click();
  assert.equal(await page.locator(":focus").textContent(), "Add a creature");
  assert.equal(await boardText(page), "attacker life 20\n3/2 flying\n\ndefender life 5\n2/2\n");
});

// Elder Oakhorn is a green 6/4 with trample: 2 goes past a 3/4, or all 6 past one that cannot block.
const BY_NAME = boardOf("attacker\ndefender life 3\nThicket Warden", { "combat.turns": "1" });

pageTest("combat adds cards by name", BY_NAME, async (page, bench) => {
  const finder = page.getByLabel("Add a card for the attacker");
  await finder.fill("no such (card");
  await page.getByText("has that name").waitFor();
  await finder.fill("oak");
  await page.getByRole("button", { name: "Elder Oakhorn 6/4" }).waitFor();
  await finder.press("Enter");
  assert.match(await verdict(page), /cannot force a win/);
  assert.ok(await button(editor(page), "trample").isDisabled());
  await button(page.getByRole("group", { name: "Protection from" }), "green").click();
  await button(page.getByRole("group", { name: "Colours" }), "red").click();
  assert.match(await verdict(page), /wins this turn/);
  assert.equal((await bench.runShownCommand()).line[0].life.defender, -3);
  assert.match(await boardText(page), /^Elder Oakhorn red, protection from green$/m);
});

const ODD = `attacker life 7
2x 1/1 toxic 2, white, pro-red, pro-black
3/4 "Thicket Warden"
Thicket Warden 5/5 infect, tapped
defender
"2 # <i>" 0/1 first-strike`;

pageTest(
  "combat keeps every creature when it writes a board",
  boardOf(ODD),
  async (page, bench) => {
    await answered(page);
    const before = await bench.runShownCommand();
    assert.match(await page.getByRole("note", { name: "Not modelled" }).textContent(), /toxic 2/);
    await button(page, "Swap sides").click();
    await answered(page);
    assert.deepEqual((await bench.runShownCommand()).defender, before.attacker);
    await button(page, "Swap sides").click();
    assert.equal(
      await boardText(page),
      `attacker life 7
2x 1/1 white, protection from black, protection from red, toxic 2
"Thicket Warden" 3/4
Thicket Warden 5/5 infect, tapped

defender life 20
"2 # <i>" 0/1 first strike
`,
    );
    await page.goBack();
    await page.goBack();
    assert.equal(await boardText(page), ODD);
  },
);

pageTest("combat shows names as text", boardOf("attacker\n4/4\ndefender life 4"), async (page) => {
  const name = "<img src=x onerror=alert(1)><b>Ogre</b>";
  await page.getByRole("button", { name: "4/4" }).click();
  await editor(page).getByLabel("Name").pressSequentially(name);
  await answered(page);
  await button(page, "Next →").click();
  assert.ok((await story(page)).includes(`${name} is not blocked`));
  assert.deepEqual(await cards(page), [`4/4 ${name}`]);
  assert.equal(await page.locator(".combat :is(img, b)").count(), 0);
});

pageTest("combat opens a file and points at its mistake", { view: "combat" }, async (page) => {
  const open = (buffer) =>
    page.locator(".combat input[type=file]").setInputFiles({ name: "a.txt", mimeType: "", buffer });
  await open(Buffer.alloc(70_000, "#"));
  await page.getByText("too large for a board").waitFor();
  await open(Buffer.from("\ufeffattacker\n2/2 flyng\ndefender life 2\n5/5", "utf16le"));
  const area = page.getByLabel("Board as text");
  await area.waitFor();
  await settled(page);
  assert.match(await page.getByRole("alert").textContent(), /board.txt:2.*did you mean 'flying'/);
  assert.equal(await page.getByRole("status", { name: "Verdict" }).count(), 0);
  await area.fill((await area.inputValue()).replace("flyng", "flying"));
  assert.match(await verdict(page), /wins this turn/);
  assert.ok(await area.isVisible());
});

// The 5/5 untaps, and at least 4 of its damage tramples over the 1/1, which cannot deal 20 first.
const DOOMED = boardOf("attacker life 2\n1/1 vigilance\ndefender\n5/5 trample, tapped");

pageTest("combat tells of a forced loss", DOOMED, async (page) => {
  assert.match(await verdict(page), /Forced loss.*The defender wins by the swing back in turn 1/);
  await page.getByRole("button", { name: "Turn 1: defender swings back" }).click();
  assert.match(await story(page), /The defender wins\.$/);
  assert.doesNotMatch((await cards(page)).join(), /tapped/);
});

const crowd = Array.from({ length: 24 }, (_, i) => `${1 + (i % 6)}/${1 + (i >> 2)}`).join("\n");
const HUGE = boardOf(`attacker life 60\n${crowd}\ndefender life 60\n${crowd}`, {
  "combat.turns": "20",
  "combat.time": "600",
});

pageTest("combat stays editable in a long search, and owns up to the limit", HUGE, async (page) => {
  await page.getByRole("spinbutton", { name: "Attacker's life" }).fill("61");
  await button(page, "Cancel").click();
  await page.getByText("Cancelled before").waitFor();
  assert.equal((await cards(page)).length, 48);
  await page.getByRole("spinbutton", { name: "Time limit" }).fill("1");
  assert.match(await verdict(page), /Best so far.*Time ran out/);
});

pageTest("combat edits from the keyboard", boardOf("attacker\n2/2\ndefender"), async (page) => {
  await page.getByRole("button", { name: "2/2" }).focus();
  await page.keyboard.press("Enter");
  await editor(page).waitFor();
  for (const key of ["Tab", "Tab", "ArrowUp", "ArrowRight", "Tab", "0", "Escape"])
    await page.keyboard.press(key);
  await editor(page).waitFor({ state: "detached" });
  // A toughness of 0 is refused, and an arrow key in a field does not step.
  assert.deepEqual(await texts(page.locator(".combat-card:focus")), ["3/2"]);
});

const FIRST_STEP = { view: "combat", "combat.step": "1", "combat.card": "attacker.2" };

pageTest(
  "combat in the dark",
  FIRST_STEP,
  async (page) => {
    await answered(page);
    assert.equal(await page.locator(".combat-lane").count(), 4);
    await assertFits(page);
  },
  { colorScheme: "dark" },
);

pageTest(
  "combat on a phone",
  FIRST_STEP,
  async (page) => {
    await answered(page);
    await button(page, "← Back").click();
    await editor(page).waitFor();
    await assertFits(page);
    await button(page, "Next →").click();
    await page.locator(".combat-lanes").scrollIntoViewIfNeeded();
    await assertFits(page);
  },
  { viewport: { width: 360, height: 740 } },
);
