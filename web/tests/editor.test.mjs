// The model's pane: its text and its params.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, settled, useWorkbench } from "./harness.mjs";

const pageTest = useWorkbench();
const EMPIRE = { view: "odds", model: "galactic_empire", "odds.expr": "objects()" };
const editor = (page) => page.getByLabel("Model text");
const slider = (page, name) => page.getByRole("slider", { name, exact: true });
const problems = (page) => page.getByRole("list", { name: "Problems" });

async function commandShows(page, text) {
  await page.getByRole("region", { name: "Command line" }).getByText(text).waitFor();
}

const MARKED = "state u32 state;\nint f(int in) draws 1..6 { return in; } // <img src=x>\n";

pageTest(
  "marks are highlighted only where they stand, and text stays text",
  { view: "check", source: MARKED },
  async (page) => {
    await page.locator(".code-comment", { hasText: "<img src=x>" }).waitFor();
    assert.deepEqual(await page.locator(".code-mark").allTextContents(), ["state", "draws"]);
    assert.deepEqual(await page.locator(".code-literal").allTextContents(), ["1", "6"]);
    assert.equal(await editor(page).locator("img[src=x]").count(), 0);
  },
);

pageTest(
  "an error stands on its place, and can be read from the keyboard",
  EMPIRE,
  async (page) => {
    await problems(page)
      .getByText(/can never give 5/)
      .waitFor();
    await editor(page).fill("int objects() {\n  /* 🎲🎲 */ return nonesuch;\n}\n");
    assert.equal(await page.locator(".cm-lintRange-error").textContent(), "nonesuch");
    assert.equal(await problems(page).getByRole("listitem").count(), 1);
    assert.equal(await slider(page, "plodds").count(), 1, "the last good outline stays");
    await page.keyboard.press("F8");
    await page.locator(".cm-tooltip-lint", { hasText: "nonesuch" }).waitFor();
    await page.keyboard.press("Tab");
    assert.equal(await page.locator(":focus").textContent(), "Line 2");
    await page.keyboard.press("Enter");
    await page.keyboard.press("Shift+End");
    await page.keyboard.insertText("7;");
    await problems(page).getByRole("listitem").waitFor({ state: "detached" });
  },
);

pageTest("names are completed, and an edit outlasts a reload", EMPIRE, async (page) => {
  await slider(page, "plodds").waitFor();
  await editor(page).press("Control+End");
  await page.keyboard.type("int mine() { return wormo");
  await page.getByRole("listbox").getByRole("option", { name: "wormodds" }).click();
  await page.keyboard.insertText("; }");
  await commandShows(page, "odds galactic_empire.roll");
  await page.reload();
  await page.getByText("edited", { exact: true }).waitFor();
  const [saved] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Save", exact: true }).click(),
  ]);
  assert.equal(saved.suggestedFilename(), "galactic_empire.roll");
  assert.match(
    readFileSync(await saved.path(), "utf8"),
    /^\/\/ How Galactic[^]*\nint mine\(\) { return wormodds; }$/,
  );
});

pageTest(
  "a file is decoded by the engine, and Back undoes New and Open",
  EMPIRE,
  async (page, bench) => {
    const choose = (name, buffer) =>
      page
        .getByRole("region", { name: "Editor" })
        .locator("[type=file]")
        .setInputFiles({ name, buffer, mimeType: "text/plain" });
    await choose(
      "my game.c",
      Buffer.from("\ufeff// café\r\nparam int n = 2 in 1..4;\r\n", "utf16le"),
    );
    await slider(page, "n").waitFor();
    await page.getByRole("heading", { name: "my_game.roll" }).waitFor();
    assert.equal(await page.locator(".cm-line").first().textContent(), "// café");

    await page.getByRole("button", { name: "New", exact: true }).click();
    await slider(page, "armour").waitFor();
    assert.equal((await bench.runShownCommand()).mean, "5"); // Two dice, less 2.
    await page.goBack();
    await slider(page, "n").waitFor();
    await page.goBack();
    await slider(page, "plodds").waitFor();
  },
);

pageTest(
  "a slider asks only the view's question, and leaves the editor alone",
  EMPIRE,
  async (page, bench) => {
    await page.locator(".cm-lintRange").first().waitFor();
    await settled(page);
    const asked = new Set();
    page.on(
      "request",
      (request) => request.postData() && asked.add(request.postDataJSON().command),
    );
    const line = await page.locator(".cm-lintRange").first().elementHandle();
    for (let i = 0; i < 4; i++) await slider(page, "maxplanets").press("ArrowRight");
    await commandShows(page, "--set maxplanets=9");
    await page.waitForTimeout(700); // Longer than a check waits.
    assert.deepEqual([...asked], ["odds"]);
    assert.ok(await line.evaluate((element) => element.isConnected));
    assert.equal((await bench.runShownCommand()).outcomes.length, 9);
    await page
      .getByRole("region", { name: "Params" })
      .getByRole("button", { name: "Reset" })
      .click();
    assert.equal(await slider(page, "maxplanets").inputValue(), "5");
  },
);

const KINDS = {
  view: "odds",
  "odds.expr": "wide + (u64)(rate + lucky + side + small)",
  source: `enum Side { LEFT, RIGHT };
    param u64 wide = 1 in 1..0xFFFFFFFFFFFFFFFF;
    param float rate = 0.25f in 0.1..0.7;
    param bool lucky = false;
    param enum Side side = LEFT;
    param i8 small = 0;`,
};

pageTest("each kind of param has its control, and stays exact", KINDS, async (page) => {
  await slider(page, "wide").press("End");
  await commandShows(page, "wide=18446744073709551615");
  await page.getByLabel("Value of wide").fill("9007199254740993");
  await commandShows(page, "wide=9007199254740993");
  await page.getByLabel("Value of wide").fill("2^64");
  await page
    .getByText(/outside 1\.\.18446744073709551615, so wide stays 9007199254740993/)
    .waitFor();
  await slider(page, "rate").fill("500");
  await slider(page, "small").press("Home");
  await page.getByRole("checkbox", { name: "lucky" }).check();
  await page.getByRole("combobox", { name: "side" }).selectOption("RIGHT");
  await commandShows(page, "--set rate=0.4 --set small=-128 --set lucky=true --set side=RIGHT");
  await slider(page, "rate").press("End");
  await commandShows(page, "rate=0.7");
  await settled(page);
  assert.equal(await page.getByRole("alert").count(), 0);
});

pageTest(
  "a setting that an edit rules out is dropped, visibly",
  { ...EMPIRE, "set.maxplanets": "9", "set.plodds": "2", "set.wormodds": "7" },
  async (page) => {
    await editor(page).fill(
      "param int maxplanets = 2 in 1..4, plodds = 1 in 1..2;\nint objects() { return plodds; }",
    );
    const note = await page.getByText(/^Dropped/).textContent();
    assert.match(note, /maxplanets = 9: it is outside 1\.\.4.*wormodds = 7: it is not a param/);
    await commandShows(page, /'objects\(\)' --set plodds=2$/);
  },
);

pageTest(
  "the params that the question reads come first",
  { view: "odds", model: "civ1", "odds.expr": "special(8, 8)" },
  async (page) => {
    const shown = () => page.locator(".param-row > code:visible").allTextContents();
    await slider(page, "x_mul").waitFor();
    assert.deepEqual(await shown(), ["tmw", "x_mul", "y_mul", "block"]);
    await page.getByRole("link", { name: "Chariot against phalanx" }).click();
    await slider(page, "difficulty").waitFor();
    assert.ok(!(await shown()).includes("x_mul"));
    await page.getByText(/^\d+ more$/).click();
    await slider(page, "x_mul").waitFor();
  },
);

for (const [width, height] of [
  [1440, 900],
  [1024, 768],
  [375, 667],
])
  pageTest(
    `the text opens at the function that is asked about, ${width} wide`,
    { view: "map", model: "civ1", "map.expr": "special(x, y)" },
    async (page) => {
      const lines = readFileSync(join(ROOT, "library/civ1.roll"), "utf8").split("\n");
      let first = lines.findIndex((line) => line.startsWith("bool special("));
      while (lines[first - 1].startsWith("//")) first--;
      await slider(page, "x_mul").waitFor();
      await settled(page);
      assert.equal(await page.evaluate(() => window.scrollY), 0);
      await page.locator(".cm-scroller").scrollIntoViewIfNeeded();
      await page.waitForFunction((wanted) => {
        const { top } = document.querySelector(".cm-scroller").getBoundingClientRect();
        const isAtTop = (line) => Math.abs(line.getBoundingClientRect().top - top) < 6;
        return [...document.querySelectorAll(".cm-line")].find(isAtTop)?.textContent === wanted;
      }, lines[first]);
    },
    { viewport: { width, height } },
  );
