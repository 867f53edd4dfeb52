import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, settled, useWorkbench } from "./harness.mjs";

const pageTest = useWorkbench();
const gallery = JSON.parse(readFileSync(join(ROOT, "library/gallery.json"), "utf8"));
const files = readdirSync(join(ROOT, "library")).filter((name) => name.endsWith(".roll"));
const models = files.map((name) => name.replace(".roll", "")).sort();
const names = (page) => page.locator(".model-card h3").allTextContents();

test("the gallery has a question for every model, and names no other", () => {
  const asked = gallery.questions.flatMap(({ keys }) => keys.model ?? []);
  assert.deepEqual([...new Set(asked)].sort(), models);
  assert.deepEqual(
    gallery.games.filter((name) => !models.includes(name)),
    [],
  );
});

pageTest(
  "the library lists every model, and can be searched",
  { view: "library" },
  async (page) => {
    await settled(page);
    assert.deepEqual((await names(page)).sort(), models);
    const search = page.getByRole("searchbox");
    await search.fill("shiny Pokémon colosseum");
    await page.getByText(`1 of ${models.length} models`).waitFor();
    assert.deepEqual(await names(page), ["pokemon_gamecube"]);
    await search.fill("maxplse");
    const card = page.getByRole("article", { name: "galactic_empire" });
    assert.match(
      await card.textContent(),
      /Checked against: odds and a Python copy.*Unverified: a running game/,
    );
    await card.getByRole("link", { name: "Objects in a sector" }).click();
    await page.getByRole("slider", { name: "maxplanets" }).waitFor();
    await page.goBack();
    assert.equal(await search.inputValue(), "maxplse");
  },
);

pageTest("every ready question gets an answer", { view: "library" }, async (page) => {
  await settled(page);
  const links = await page
    .locator(".questions a")
    .evaluateAll((all) => all.map(({ hash }) => hash));
  const withModel = gallery.questions.filter(({ keys }) => keys.model);
  assert.equal(links.length, withModel.length);
  const others = gallery.questions.filter(({ keys }) => !keys.model);
  for (const hash of [...links, ...others.map(({ keys }) => `#${new URLSearchParams(keys)}`)]) {
    const view = new URLSearchParams(hash.slice(1)).get("view");
    const asked = page.waitForRequest((request) => request.postDataJSON()?.command === view);
    await page.evaluate((next) => (location.hash = next), hash);
    await asked;
    await settled(page);
    const main = page.getByRole("main");
    const place = hash.slice(0, 100);
    assert.ok(await main.locator('[data-state="done"]').count(), place);
    assert.deepEqual(
      await main.locator(".job .notice:is(.error, .info)").allTextContents(),
      [],
      place,
    );
    assert.equal(await page.locator(".dropped, .problems .error").count(), 0, place);
  }
});
