import assert from "node:assert/strict";
import { settled, useWorkbench } from "./harness.mjs";

const pageTest = useWorkbench();
const tally = async (page) => (await page.locator(".check-tally b").allTextContents()).map(Number);

pageTest("a newcomer finds the MAXPLSE bug, fixes it and sees it go", {}, async (page, bench) => {
  await page.getByRole("link", { name: "Find the MAXPLSE bug" }).click();
  const finding = page.getByRole("article", { name: "unreachable" });
  assert.match(await finding.textContent(), /promises 0\.\.5 but can never give 5/);
  assert.equal(await finding.locator("mark").textContent(), "rand() % maxplanets");
  assert.equal(
    await page
      .locator(".cm-lintRange")
      .first()
      .evaluate((mark) => mark.closest(".cm-line").textContent.trim()),
    "return rand() % maxplanets;",
  );
  const { proved } = await bench.runShownCommand();
  assert.deepEqual(await tally(page), [1, proved, 0]);

  await finding.getByRole("button", { name: /^Edit line/ }).click();
  await page.keyboard.press("Shift+End");
  await page.keyboard.insertText("rand() % (maxplanets + 1);");
  await page.getByText("No bugs found").waitFor();
  assert.equal(await page.locator(".finding, .cm-lintRange").count(), 0);
  assert.deepEqual((await bench.runShownCommand()).findings, []);

  await page.getByRole("button", { name: "Revert" }).click();
  await finding.waitFor();
});

pageTest(
  "a finding has its detail and replay, and opens a hidden editor",
  { view: "check", model: "gandhi", pane: "closed" },
  async (page) => {
    const finding = page.getByRole("article", { name: "wraparound" });
    assert.match(await finding.locator(".detail").textContent(), /kept +11111111 += 255/);
    assert.equal(
      await finding.locator(".replay code").textContent(),
      "unroll run gandhi 'adopt_democracy()'",
    );
    await finding.getByRole("button", { name: /^Edit line/ }).press("Enter");
    await page.locator(".cm-focused .cm-activeLine", { hasText: "aggression -= 2;" }).waitFor();
  },
);

const DIVIDES = "param int n = 3 in 0..9;\nint share() { return 12 / n; }\n";

pageTest(
  "all settings are checked, unless those set are held",
  { view: "check", source: DIVIDES, "set.n": "4" },
  async (page, bench) => {
    await page.getByRole("article", { name: "divide" }).waitFor();
    await page.getByLabel("Check only with n as set").check();
    await page.getByText("No bugs found").waitFor();
    assert.deepEqual((await bench.runShownCommand()).findings, []);
    await page.getByLabel("Expression").fill("1 / uniform(0, 1)");
    await page.getByRole("article", { name: "divide" }).getByText("in the expression").waitFor();
  },
);

// The assertion can fail only on the hundredth turn, long after the loop is summarised.
const LATE = "int f() { int n = 0; while (uniform(0, 1)) n++; assert(n != 100); return 0; }";

pageTest(
  "an open question, or nothing to check, is not called clean",
  { view: "check", source: LATE },
  async (page) => {
    await page.getByRole("article", { name: "undecided: assert" }).waitFor();
    assert.match(
      await page.locator(".check-tally strong").textContent(),
      /some questions stay open/,
    );
    assert.equal((await tally(page))[0], 0);
    await page.getByLabel("Model text").fill("int f(int x) { return x; }");
    await page.getByText("Nothing was checked", { exact: true }).waitFor();
    await page.getByLabel("Model text").fill("int f( {");
    await page.getByRole("main").getByRole("alert").waitFor();
    await settled(page);
    assert.equal(await page.locator(".check-tally").count(), 0);
  },
);
