// What the tests of a ladder's pages share.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { says } from "./pages.js";
import { eventually, folder, start } from "./support.js";

/** A bot that plays at random. Each `name` makes other files of it. */
export const bot = (name) =>
  `# ${name}\nimport random\n\ndef choose_action(game, state):\n    return random.choice(game.actions(state))\n`;

export const BROKEN = "def choose_action(game, state):\n    return my_plan\n";

/** A folder with a roster of `names`. */
export function classOf(...names) {
  const cwd = folder();
  writeFileSync(`${cwd}/class.csv`, ["name", ...names].join("\n"));
  return cwd;
}

/** The words of a quick ladder, in which a random bot soon loses. */
export const ladderArgs = (host, ...more) =>
  ["ladder", "ttt2", "--player", "alphabeta", "--concurrency", "1", "--roster", "class.csv", "--http", host, ...more];

/** The personal link of the student at this place in the roster. */
export const linkOf = (cwd, place) => readFileSync(`${cwd}/ladder/students.csv`, "utf8").match(/http[^,]+/g)[place];

/** Starts a ladder for the class in `cwd`, or has it carry on. */
export const startLadder = (t, cwd, host = "127.0.0.1:0", ...more) => start(t, ladderArgs(host, ...more), cwd);

/** Picks a file on a student's page. */
export async function pick(page, source, name = "bot.py") {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.click("#pick")]);
  await chooser.setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(source) });
}

/** Drops files on a student's page. Each is a name and its text. */
export const drop = (page, files) =>
  page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, files);

/** Uploads `source` on a student's page, as `version`, which must pass its trial. */
export async function enter(page, source, version = 1) {
  await pick(page, source);
  await says(page, "#upload-status", `Version ${version} has passed its trial, and plays from now on`);
}

/** Waits for the browser's own complaints about refusals with this `status`, and excuses them. */
export async function wasRefused(page, status) {
  const isIt = (problem) => problem.includes(`status of ${status}`);
  await eventually(`a ${status}`, () => page.problems.some(isIt));
  // A page that is still open would be refused again.
  await page.close();
  page.problems = page.problems.filter((problem) => !isIt(problem));
}

export async function assertFits(page) {
  const { width } = page.viewportSize();
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width, `${page.url()} is too wide`);
}
