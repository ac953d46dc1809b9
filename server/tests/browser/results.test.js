// Results as sentences, and the stepper that shows a tournament's games.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gui } from "./pages.js";
import { folder, run } from "./support.js";

test("every kind of result reads as a sentence", async (t) => {
  const { page } = await gui(t, "/replay");
  const two = ["Ann", "Bo"];
  const cases = [
    [{ winner: 1, reason: "line" }, two, "with a line", "Ann wins with a line."],
    [{ winner: null, reason: "full" }, two, "the board is full", "It is a draw: the board is full."],
    [{ winner: 2, scores: [6, 10] }, two, "on the count", "Bo wins on the count, 10–6."],
    [{ winner: null, scores: [8, 8] }, two, "on the count", "It is a draw, 8–8."],
    [{ winner: 1, reason: "yield" }, two, null, "Ann wins because Bo yielded."],
    [{ winner: 2, reason: "illegal" }, two, null, "Bo wins because Ann made an illegal move."],
    [{ winner: 2, reason: "timeout" }, two, null, "Bo wins because Ann ran out of time."],
    [{ winner: 2, reason: "disconnect" }, two, null, "Bo wins because Ann disconnected."],
    [{ winner: 3, reason: "broke" }, [...two, "Cy"], null, "Cy wins because the last opponent could not pay."],
  ];
  const said = await page.evaluate(async (cases) => {
    const { resultSentence } = await import("/assets/lib/words.js");
    return cases.map(([result, names, words]) => resultSentence(result, names, words).textContent);
  }, cases);
  assert.deepEqual(said, cases.map((one) => one.at(-1)));
});

test("two steppers on a page keep their own places", async (t) => {
  const cwd = folder();
  run("tournament --size 4 --player random --player alphabeta --games 2 --seed 1 --out .".split(" "), cwd);
  const { games } = JSON.parse(readFileSync(`${cwd}/report.html`, "utf8").match(/id="data">(.*)</)[1]);
  const { page } = await gui(t, "/replay");
  await page.evaluate(async (games) => {
    const { GameStepper } = await import("/assets/tournament/games.js");
    const holder = (id) => document.body.appendChild(Object.assign(document.createElement("div"), { id }));
    new GameStepper(holder("many")).offer(games);
    new GameStepper(holder("one")).showOne(games[1]);
  }, games);
  assert.equal(await page.locator("#many select:visible").count(), 2);
  assert.equal(await page.locator("#one select:visible").count(), 0);
  await page.locator("#many").getByRole("button", { name: "Start" }).click();
  assert.match(await page.locator("#many .last-turn").textContent(), /^Turn 1 of \d+: random is to move/);
  assert.match(await page.locator("#one .last-turn").textContent(), /alphabeta wins with a line\.$/);
  assert.equal(await page.locator("#one .board .mark").count(), games[1].turns.length);
});
