// Firefox, driven over WebDriver BiDi, with pages that may log no errors.
// `npm run test:firefox` runs every *.test.js in this folder. FIREFOX names another program to use.

import assert from "node:assert/strict";
import { after } from "node:test";
import puppeteer from "puppeteer-core";
import { TIMEOUT_MS, eventually, findProgram } from "../support.js";

const FIREFOX = process.env.FIREFOX ?? findProgram("firefox-esr", "firefox");
assert.ok(FIREFOX, "no firefox-esr is on PATH: install it, or set FIREFOX");

let browser;
after(async () => (await browser)?.close());

/**
 * Opens `url` with nothing stored, and returns Puppeteer's page.
 * Test `t` fails if the page throws, or logs an error that is still in `page.problems` at its end.
 */
export async function open(t, url, viewport = { width: 1024, height: 768 }) {
  browser ??= puppeteer.launch({ browser: "firefox", executablePath: FIREFOX, timeout: TIMEOUT_MS });
  const context = await (await browser).createBrowserContext();
  const page = Object.assign(await context.newPage(), { problems: [] });
  page.setDefaultTimeout(TIMEOUT_MS);
  page.on("console", (line) => line.type() === "error" && page.problems.push(line.text()));
  page.on("pageerror", (error) => page.problems.push(error.stack));
  t.after(async () => {
    await context.close();
    assert.deepEqual(page.problems, []);
  });
  await page.setViewport(viewport);
  await page.goto(url);
  return page;
}

/** Waits until something that `selector` finds holds `words`. */
export async function says(page, selector, words) {
  const texts = () => page.$$eval(selector, (found) => found.map((one) => one.textContent));
  await eventually(`${selector} to say ${words}`, async () =>
    (await texts()).some((text) => text.includes(words)),
  );
}

/** Clicks what `selector` finds, once it is there. */
export const click = (page, selector) => page.locator(selector).click();
