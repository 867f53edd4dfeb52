import assert from "node:assert/strict";
import { settled, useWorkbench } from "./harness.mjs";

const pageTest = useWorkbench();
const TABS = ["Library", "Odds", "Map", "Crack", "Find", "Check", "Deck", "Combat"];
const tabs = (page) => page.getByRole("navigation", { name: "Views" });
const tab = (page, name) => tabs(page).getByRole("link", { name });
const command = (page, text) =>
  page.getByRole("region", { name: "Command line" }).getByText(text).first().waitFor();

pageTest("the first screen is a working example under the featured questions", {}, async (page) => {
  await command(page, "unroll map civ1");
  await page.getByRole("slider", { name: "x_mul" }).waitFor();
  await settled(page);
  assert.equal(await page.getByRole("alert").count(), 0);
  assert.deepEqual(await tabs(page).getByRole("link").allTextContents(), TABS);
  assert.equal(
    await page.getByRole("navigation", { name: "Featured" }).getByRole("link").count(),
    6,
  );
  assert.equal(await page.title(), "civ1 · Map · unroll");
  const licences = await page.getByRole("link", { name: "Licences" }).evaluate(({ href }) => href);
  assert.match(await (await page.request.get(licences)).text(), /@codemirror\/view/);
});

pageTest(
  "a tab brings up the ready question, but never over the user's own",
  { view: "odds", model: "galactic_empire", "odds.expr": "wormholes()", "set.plodds": "2" },
  async (page) => {
    await tab(page, "Find").click();
    await command(page, /find galactic_empire 'objects\(\) == 4'.*--set plodds=2/);
    await tab(page, "Library").click();
    await tab(page, "Odds").click();
    await command(page, "odds galactic_empire 'wormholes()'");
    assert.equal(await tab(page, "Odds").getAttribute("aria-current"), "page");
    await page.goBack();
    await page.goBack();
    await command(page, "unroll find");
  },
);

pageTest(
  "a copied link opens the same view",
  { view: "odds", model: "galactic_empire", "odds.expr": "planets()" },
  async (page) => {
    await page.getByRole("slider", { name: "plodds" }).fill("7");
    await page.getByRole("button", { name: "Hide the model" }).click();
    await page.getByRole("button", { name: "Copy link" }).click();
    const link = await page.evaluate(() => window.navigator.clipboard.readText());
    await page.goto("about:blank");
    await page.goto(link);
    await command(page, "'planets()' --set plodds=7");
    await page.getByRole("button", { name: "Show the model" }).click();
    assert.equal(await page.getByRole("slider", { name: "plodds" }).inputValue(), "7");
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

pageTest(
  "the theme follows the system until one is chosen",
  { view: "check", model: "gandhi" },
  async (page) => {
    const isDark = () =>
      page.evaluate(
        () => parseInt(window.getComputedStyle(document.body).backgroundColor.slice(4)) < 128,
      );
    assert.ok(await isDark());
    await page.getByLabel("Theme").selectOption("light");
    await page.reload();
    assert.equal(await page.getByLabel("Theme").inputValue(), "light");
    assert.ok(!(await isDark()));
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    assert.equal(await page.locator("main:focus").count(), 1, "the skip link comes first");
    assert.match(page.url(), /model=gandhi/);
  },
  { colorScheme: "dark" },
);

pageTest("a malformed address never blanks the page", { view: "library" }, async (page) => {
  const outcomes = {
    "view=nonesuch": "There is no view named “nonesuch”",
    "%E0%A4%A&&=": "unroll map civ1",
    "view=odds&model=nonesuch": /nonesuch.*library|library.*nonesuch/,
    "view=odds&model=": "unroll odds civ1",
    "view=odds&model=&odds.expr=6*7": "unroll odds civ1 '6*7'",
    "model=gandhi": "Found 1 bug",
    "view=odds&model=civ1&set.x_mul=many&set.__proto__=1": "Dropped x_mul = many",
    "view=check&source=%00%FF&name=../..": "unroll check _.roll",
  };
  for (const [hash, text] of Object.entries(outcomes)) {
    await page.evaluate((next) => (location.hash = next), hash);
    await page.getByText(text).first().waitFor();
  }
});

pageTest(
  "on a phone the result comes first, and nothing scrolls sideways",
  {},
  async (page) => {
    const overflow = (element) => element.scrollWidth - element.clientWidth;
    await settled(page);
    const main = await page.getByRole("main").boundingBox();
    const editor = await page.getByRole("region", { name: "Editor" }).boundingBox();
    const slider = await page.getByRole("slider", { name: "x_mul" }).boundingBox();
    assert.ok(editor.y >= main.y + main.height);
    assert.ok(slider.y > main.y && slider.y < 740, "the sliders are within reach of the map");
    await page.getByRole("region", { name: "Editor" }).scrollIntoViewIfNeeded();
    await page.locator(".cm-line", { hasText: "bool special(int x, int y)" }).waitFor();
    assert.equal(await page.locator("html").evaluate(overflow), 0);
    assert.equal(await tabs(page).evaluate(overflow), 0);
    for (const name of TABS) {
      await tab(page, name).click();
      await settled(page);
      assert.equal(await page.locator("html").evaluate(overflow), 0, name);
    }
  },
  { viewport: { width: 360, height: 740 } },
);

pageTest("a featured question opens its own tab", { "deck.tab": "hand" }, async (page) => {
  await page.getByRole("link", { name: "Tune a deck" }).click();
  await page.getByRole("table", { name: "Counts compared" }).waitFor();
});

pageTest("a command line never breaks inside a flag", {}, async (page) => {
  await command(page, "--layer");
  const broken = await page.locator(".command-line code").evaluate((code) => {
    const flags = [];
    const texts = document.createTreeWalker(code, window.NodeFilter.SHOW_TEXT);
    while (texts.nextNode())
      for (const { 0: flag, index } of texts.currentNode.data.matchAll(/--\w+/g)) {
        const range = document.createRange();
        range.setStart(texts.currentNode, index);
        range.setEnd(texts.currentNode, index + flag.length);
        flags.push(range);
      }
    return Array.from({ length: 60 }, (_, more) => {
      code.style.flex = `0 0 ${12 + more}ch`;
      return flags.filter((range) => range.getClientRects().length > 1).map(String);
    }).flat();
  });
  assert.deepEqual(broken, []);
});

for (const [name, address, picture] of [
  ["the first map", {}, ".map-chart canvas"],
  ["the first chart", { view: "odds" }, ".bar-chart svg"],
])
  pageTest(
    `a small phone shows ${name} whole, above the sliders`,
    address,
    async (page) => {
      await page.getByRole("slider").first().waitFor();
      await settled(page);
      const { y, height } = await page.locator(picture).boundingBox();
      const sliders = await page.getByRole("region", { name: "Params" }).boundingBox();
      assert.ok(y > 0 && y + height <= sliders.y, `${y} + ${height}, over ${sliders.y}`);
      assert.ok(sliders.y + sliders.height <= 667);
    },
    { viewport: { width: 375, height: 667 } },
  );
