// Whole games with discs: Connect Four and Othello.

import assert from "node:assert/strict";
import { test } from "node:test";
import { answer, cell, gui, labels, latest, myTurn, says, sitDown, startMatch } from "./pages.js";
import { run } from "./support.js";

/** Starts `preset`, with a person in seat 1. Animations are noted as they start. */
async function begin(t, preset, opponent) {
  const referee = await gui(t, "/watch");
  const players = [{ kind: "human" }, { kind: opponent }];
  const id = await startMatch(referee.url, { preset, players, pause: 0 });
  for (const seat of opponent === "human" ? [1, 2] : [1]) await sitDown(referee.page, id, seat);
  await says(referee.page, "#turn", opponent === "human" ? "to move" : "Your move");
  await referee.page.evaluate(() => {
    globalThis.animated = [];
    addEventListener("animationstart", (event) => globalThis.animated.push(event.animationName));
  });
  return referee;
}

const animates = (page, name) =>
  page.waitForFunction((name) => globalThis.animated.includes(name), name);

/** The match is over: its log verifies, and Replay ends on the board that Watch shows. */
async function checkReplay({ page, url, cwd }) {
  await says(page, "#controls", "The match is over.");
  const [board, { log }] = [await labels(page, ".cell"), (await latest(url)).score];
  assert.match(run(["verify", `logs/${log}`], cwd), /verified 1 game/);
  await page.goto(`${url}/replay?ply=end&log=${log}`);
  await says(page, "#turn", /wins|a draw/);
  assert.deepEqual(await labels(page, ".cell"), board);
}

test("a person clicks columns in Connect Four, and loses to alphabeta", async (t) => {
  const referee = await begin(t, "connect4", "alphabeta");
  const { page, url } = referee;
  assert.equal((await labels(page, ".cell.open")).length, 7);
  await cell(page, 0, 2).hover();
  assert.deepEqual(await labels(page, ".preview"), ["column 3, height 1: empty, open"]);
  await answer(page, () => cell(page, 0, 2).click());
  assert.deepEqual((await latest(url)).turns[0].move, [5, 2]);
  await animates(page, "drop");
  assert.equal(await page.locator("#turns li > span:last-child").first().textContent(), "3");

  await page.reload();
  await says(page, "#turn", "Your move");
  await answer(page, () => cell(page, 5, 2).press("Enter"));
  assert.equal((await latest(url)).turns[2].move[1], 2);
  while (await myTurn(page, "#turn", /wins/)) {
    await answer(page, () => page.locator(".cell.legal").first().click());
  }
  await says(page, "#turn", "alphabeta wins with a line");
  assert.ok((await labels(page, ".cell.winning")).length >= 4);
  await checkReplay(referee);
});

test("two people play Othello through a pass to the count", async (t) => {
  const referee = await begin(t, "othello", "human");
  const { page, url } = referee;
  const open = ["d3", "c4", "f5", "e6"].map((name) => `${name}: empty, open`);
  assert.deepEqual(await labels(page, ".cell.open"), open);
  await cell(page, 0, 0).click();
  for (const name of ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"]) {
    await answer(page, () => page.locator(`.cell.legal[aria-label^="${name}:"]`).click());
  }
  await animates(page, "flip");
  await says(page, ".caption", /human 1. had no move, and passed/);
  assert.deepEqual(await labels(page, ".tally"), ["X has 8", "O has 4"]);
  assert.equal((await latest(url)).frame.ply, 8);

  while (await myTurn(page, "#turn", /wins|a draw/)) {
    await answer(page, () => page.locator(".cell.legal").first().click());
  }
  const { scores } = (await latest(url)).frame.result;
  await says(page, "#turn", new RegExp(`(on the count of discs|a draw), ${Math.max(...scores)}–${Math.min(...scores)}\\.$`));
  await checkReplay(referee);
});
