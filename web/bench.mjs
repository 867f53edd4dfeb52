// Usage: node web/bench.mjs [MOVES]
// Times how soon a result follows its slider, in headless Chromium against the real server.
// Exits with 1 if a median misses the target.
import { cpus } from "node:os";
import { settled, startWorkbench } from "./tests/harness.mjs";

const TARGET_MS = 50;
const MOVES = Number(process.argv[2] ?? 41);
const ROWS = [
  ["Civilization's map, 80×50, with huts", "view=map&model=civ1", "x_mul"],
  ["Galactic Empire's odds", "view=odds&model=galactic_empire", "plodds"],
];

// From the slider's event until the browser has drawn the frame that holds the new answer.
function timeOneMove(slider, value) {
  return new Promise((resolve) => {
    let hasRun = false;
    const watcher = new window.MutationObserver(() => {
      if (document.querySelector('[data-state="running"]')) hasRun = true;
      else if (hasRun) {
        watcher.disconnect();
        window.requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
      }
    });
    watcher.observe(document.body, { subtree: true, attributeFilter: ["data-state"] });
    const start = performance.now();
    slider.value = value;
    slider.dispatchEvent(new window.Event("input", { bubbles: true }));
  });
}

async function timeMoves({ browser, url }, address, param) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(`${url}#${address}`);
  const slider = page.getByRole("slider", { name: param });
  await slider.waitFor();
  await page.waitForTimeout(2000); // The model is checked once, in the background.
  await settled(page);
  const times = [];
  for (let move = 0; move < MOVES; move++) {
    times.push(await slider.evaluate(timeOneMove, 4 + (move % 9)));
    await page.waitForTimeout(100);
  }
  await page.close();
  return times.sort((a, b) => a - b);
}

const bench = await startWorkbench();
try {
  console.log(`${cpus()[0].model}, ${cpus().length} cores. ${MOVES} moves.\n`);
  console.log("| Work | Median | Nine in ten | Target | Met |\n|---|--:|--:|---|---|");
  for (const [work, address, param] of ROWS) {
    const times = await timeMoves(bench, address, param);
    const [median, most] = [0.5, 0.9].map((share) => times[Math.floor(share * times.length)]);
    const cells = [work, `${median.toFixed(0)} ms`, `${most.toFixed(0)} ms`, `< ${TARGET_MS} ms`];
    console.log(`| ${cells.join(" | ")} | ${median < TARGET_MS ? "yes" : "**no**"} |`);
    if (median >= TARGET_MS) process.exitCode = 1;
  }
} finally {
  await bench.stop();
}
