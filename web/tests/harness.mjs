// Starts the real server and a headless Chromium, once for a test file.
//
// UNROLL names the program, and CHROMIUM the browser if it is not on PATH. With SCREENSHOTS set to
// a folder, each test leaves a picture of its page there.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = resolve(dirname(fileURLToPath(import.meta.url)), "../..");
export const UNROLL = resolve(process.env.UNROLL ?? join(ROOT, "build/unroll"));
const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"];

function findChromium() {
  const folders = process.env.PATH.split(delimiter);
  const paths = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const path = process.env.CHROMIUM ?? paths.find(existsSync);
  assert.ok(path, "Chromium is not on PATH; install it, or set CHROMIUM");
  return path;
}

/** Gives the server's `url`, a `browser`, a `scratch` folder and `stop`. */
export async function startWorkbench(flags = []) {
  const scratch = mkdtempSync(join(tmpdir(), "unroll-web-"));
  const env = { ...process.env, XDG_CACHE_HOME: join(scratch, "cache") };
  const words = ["serve", "--port", "0", "--no-open", ...flags];
  const browser = await chromium.launch({ executablePath: findChromium(), args: QUIET });
  const server = spawn(UNROLL, words, { cwd: ROOT, env, stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(server, "exit");
  const [line] = await Promise.race([once(createInterface(server.stdout), "line"), ended]);
  const stop = async () => {
    await browser.close();
    server.kill();
    await ended;
    rmSync(scratch, { recursive: true, force: true });
  };
  const url = /http:\S+/.exec(line)?.[0];
  if (!url) await stop();
  assert.ok(url, "the server printed no address");
  return { url, browser, scratch, env, stop };
}

/** Waits until no job on the page is running. */
export async function settled(page) {
  const running = page.locator('[data-state="running"]');
  await page.locator("[data-state]").first().waitFor({ state: "attached" });
  do {
    await running.first().waitFor({ state: "detached" });
    await page.waitForTimeout(50); // One answer may start another job.
  } while (await running.count());
}

/** Keeps each new request for `command` from the server, until the returned function is called. */
export async function holdBack(page, command) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/api/ask", async (route) => {
    if (route.request().postDataJSON().command === command) await released;
    await route.continue();
  });
  return release;
}

/** Waits until an element is faded, itself or with one that holds it, or until it is not. */
export async function faded(locator, isWanted = true) {
  const hasCome = ([element, isWanted]) => {
    let opacity = 1;
    for (let at = element; at; at = at.parentElement)
      opacity *= window.getComputedStyle(at).opacity;
    return isWanted ? opacity < 0.5 : opacity === 1;
  };
  await locator.page().waitForFunction(hasCome, [await locator.elementHandle(), isWanted]);
}

/**
 * Runs the last command line that the page shows, or that a locator in it does, with --json, after
 * saving the files that it needs.
 */
async function runShownCommand({ scratch, env }, page, within = page) {
  const box = within.getByRole("region", { name: "Command line" }).last();
  for (const button of await box.getByRole("button", { name: /^Save / }).all()) {
    const [saved] = await Promise.all([page.waitForEvent("download"), button.click()]);
    await saved.saveAs(join(scratch, saved.suggestedFilename()));
  }
  const shown = await box.locator("code").textContent();
  const line = shown.replace(/^unroll (\w+)/, '"$0" $1 --json');
  const words = ["-c", `${line} || [ $? -le 3 ]`, UNROLL];
  return JSON.parse(execFileSync("sh", words, { cwd: scratch, env, stdio: "pipe" }));
}

/**
 * Gives `pageTest(name, address, body, options)`, which opens the keys of `address` and calls
 * `body(page, { runShownCommand, url, scratch })`. `options` are those of a browser context.
 * A script error, a breach of the content security policy or a request elsewhere fails the test.
 */
export function useWorkbench(flags = []) {
  let bench;
  before(async () => (bench = await startWorkbench(flags)));
  after(() => bench?.stop());
  return (name, address, body, options = {}) =>
    test(name, async () => {
      const viewport = { width: 1440, height: 900 };
      const context = await bench.browser.newContext({ viewport, ...options });
      const page = await context.newPage();
      const faults = [];
      page.setDefaultTimeout(90_000);
      page.on("pageerror", (error) => faults.push(error.stack));
      page.on("console", (line) => /Security Policy/.test(line.text()) && faults.push(line.text()));
      page.on("request", (request) => {
        if (!request.url().includes(new URL(bench.url).origin)) faults.push(request.url());
      });
      try {
        await page.goto(`${bench.url}#${new URLSearchParams(address)}`);
        await body(page, {
          ...bench,
          runShownCommand: (within) => runShownCommand(bench, page, within),
        });
        assert.deepEqual(faults, []);
      } finally {
        const folder = process.env.SCREENSHOTS;
        if (folder)
          await page.screenshot({ path: join(folder, `${name.replace(/\W+/g, "-")}.png`) });
        await context.close();
      }
    });
}
