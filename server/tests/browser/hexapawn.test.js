// A game that the pages were not written for, whose moves take two clicks.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { answer, cell, delayStates, labels, latest, preset, press, says } from "./pages.js";
import { REFEREE, folder, open, start } from "./support.js";

const HEXAPAWN = join(dirname(REFEREE), "examples/hexapawn");

test("from-to moves are clicked, logged, verified and replayed", async (t) => {
  const { url, cwd } = await start(t, ["gui", "--no-open", "--http", "127.0.0.1:0"], folder(), HEXAPAWN);
  const page = await open(t, `${url}/setup`);
  // On a slow network, the turn that was just answered stays on the page for a while.
  await delayStates(page);
  await preset(page, "hexapawn");
  await page.check("[name=games][value='1']");
  await page.selectOption("[name=kind1]", "human");
  await page.selectOption("[name=kind2]", "human");
  await press(page, "Start");
  await page.locator(".cell.legal").first().waitFor();

  const move = async (from, to) => {
    await page.locator(".cell.legal").first().waitFor();
    await cell(page, ...from).click();
    await answer(page, () => cell(page, ...to).click());
  };
  // Half a move is nothing to the referee, and a reload forgets it.
  await cell(page, 2, 0).click();
  assert.match((await labels(page, ".cell.legal")).join(), /^a2: empty/);
  await page.reload();
  assert.equal((await latest(url)).frame.ply, 0);

  await move([2, 1], [1, 1]);
  await move([0, 0], [1, 0]);
  await move([1, 1], [0, 2]);
  await says(page, "#turn", "wins by reaching the far row");
  await says(page, "#controls", "The match is over.");

  const { turns, score } = await latest(url);
  const moves = "[[[2,1],[1,1]],[[0,0],[1,0]],[[1,1],[0,2]]]";
  assert.equal(JSON.stringify(turns.map((turn) => turn.move)), moves);
  const verified = spawnSync(HEXAPAWN, ["verify", `logs/${score.log}`], { cwd, encoding: "utf8" });
  assert.match(verified.stdout, /verified 1 game/);

  await page.goto(`${url}/replay?log=${score.log}&ply=end`);
  await says(page, "main", "b2-c1");
  assert.match((await labels(page, ".cell"))[2], /^c1: X/);
  assert.ok(await page.locator("#review-card").isHidden(), "it has no search, and so no review");

  await page.goto(url);
  await press(page, "Play Hexapawn");
  await move([2, 0], [1, 0]);
  assert.equal((await latest(url)).seats[1].name, "random");
});
