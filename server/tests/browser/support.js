// What the browser tests share: a running referee, and Chromium pages that may log no errors.
// Every *.test.js in this folder is run. REFEREE and CHROMIUM name other programs to use.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

/** How long a test waits for anything. It guards against hangs, and measures nothing. */
export const TIMEOUT_MS = 90_000;

const target = process.env.CARGO_TARGET_DIR ?? resolve(import.meta.dirname, "../../../target");
export const REFEREE = resolve(process.env.REFEREE ?? join(target, "debug/referee"));

/** The path of the first of these programs that is on PATH. */
export const findProgram = (...names) =>
  names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name))).find(existsSync);

export const CHROMIUM = process.env.CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome");
assert.ok(CHROMIUM, "no chromium is on PATH: install it, or set CHROMIUM");

/** Each browser that has been started, by its program. */
const browsers = new Map();
after(() => Promise.all([...browsers.values()].map(async (browser) => (await browser).close())));

// A test's hook that fails skips its later ones, so programs are ended again after the last test.
// Only then is nothing writing to the folders.
const launched = [];
const scratch = mkdtempSync(join(tmpdir(), "referee-"));
after(async () => {
  await Promise.all(launched.map(end));
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

function end(child) {
  return child.kill("SIGKILL") && once(child, "exit");
}

/** Starts `program`, which is ended after test `t`; `options` are those of `spawn`. */
export function launch(t, program, args, options) {
  const child = spawn(program, args, options);
  launched.push(child);
  t.after(() => end(child));
  return child;
}

/** Polls until `check` gives something. */
export async function eventually(what, check) {
  for (const began = Date.now(); Date.now() - began < TIMEOUT_MS; await sleep(20)) {
    const found = await check();
    if (found) return found;
  }
  assert.fail(`gave up waiting for ${what}`);
}

/** An empty folder, removed after the last test. */
export function folder() {
  return mkdtempSync(join(scratch, "test-"));
}

const sha256 = (text) => createHash("sha256").update(text).digest("hex");

/** A line of a log that a test has changed, with the digest that it then needs. A game needs its `seed`. */
export function sealedLine(fields, seed) {
  const start = JSON.stringify({ ...fields, digest: undefined }).slice(0, -1);
  return `${start},"digest":"${sha256((seed ? sha256(`${seed}/commit`) : "") + start).slice(0, 16)}"}`;
}

/** Runs `referee` to its end, which must be a success, and returns its stdout. */
export function run(args, cwd) {
  const ran = spawnSync(REFEREE, args, { cwd, encoding: "utf8" });
  assert.equal(ran.status, 0, ran.stderr ?? String(ran.error));
  return ran.stdout;
}

/**
 * Starts `referee`, or another `program` that takes its place, and waits for it to print its
 * address. It is ended after test `t`.
 * Returns `url` (with no path), `printed()`, `controlLink()`, `cwd`, `exited` and `kill()`.
 */
export async function start(t, args, cwd = folder(), program = REFEREE) {
  const child = launch(t, program, args, { cwd, stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(child, "close");
  let text = "";
  for (const pipe of [child.stdout, child.stderr]) pipe.on("data", (data) => (text += data));
  const find = (pattern) =>
    eventually(pattern, () => {
      const found = text.match(pattern)?.[1];
      assert.ok(found || child.exitCode === null, text);
      return found;
    });
  const url = await find(/(http:\/\/127\.0\.0\.1:\d+)\//);
  const controlLink = () => find(/(http:\S+#control=\w+)\n/);
  return { url, cwd, exited, controlLink, printed: () => text, kill: () => end(child) };
}

/**
 * Whether `line` of the console is Chromium's own word that it lost the referee at `host`. Tests
 * end referees under open pages, and which error a connection then gets is a matter of timing.
 */
function isLostConnection(line, host) {
  const address = line.text().match(/^WebSocket connection to '(.+?)' failed/)?.[1] ?? line.location().url;
  const isReferee = host !== "" && URL.canParse(address) && new URL(address).host === host;
  return isReferee && /net::ERR_|Connection closed before/.test(line.text());
}

/**
 * Opens `url` in a browser with nothing stored; `options` are Playwright's, for a context.
 * Test `t` fails if the page throws, opens a dialog or logs an error that is still in
 * `page.problems` at its end. Losing the referee is no such error.
 */
export async function open(t, url, options = {}, executablePath = CHROMIUM) {
  if (!browsers.has(executablePath)) {
    browsers.set(executablePath, chromium.launch({ executablePath, args: ["--disable-gpu"] }));
  }
  const context = await (await browsers.get(executablePath)).newContext(options);
  context.setDefaultTimeout(TIMEOUT_MS);
  const page = Object.assign(await context.newPage(), { problems: [] });
  page.on("console", (line) => {
    if (line.type() === "error" && !isLostConnection(line, new URL(url).host)) page.problems.push(line.text());
  });
  page.on("pageerror", (error) => page.problems.push(error.stack));
  page.on("dialog", (dialog) => page.problems.push(`a dialog: ${dialog.message()}`));
  t.after(async () => {
    await context.close();
    assert.deepEqual(page.problems, []);
  });
  await page.goto(url);
  return page;
}
