// The Nim page and its project page.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { answer, cell, gui, latest, myTurn, press, says, startGui, text } from "./pages.js";
import { eventually, open, start } from "./support.js";

const piles = async (page) => (await page.locator("#board .count").allTextContents()).map(Number);
/** Plays the rest of a match as the nim-sum scheme would. */
async function playWell(page) {
  while (await myTurn(page, "#outcome", /game/)) {
    const stones = await piles(page);
    const sum = stones[0] ^ stones[1] ^ stones[2];
    const winning = stones.findIndex((pile) => (pile ^ sum) < pile);
    // With no winning move, take one from the middle row and hope.
    const row = winning >= 0 ? winning : stones[1] ? 1 : stones.findIndex(Boolean);
    await answer(page, () =>
      cell(page, row, winning >= 0 ? stones[row] ^ sum : stones[row] - 1).click(),
    );
  }
}

/** Asks for a new match from these piles. */
async function setOut(page, typed, due) {
  await page.fill("#piles", typed);
  await press(page, "New match");
  await eventually("the piles", async () => String(await piles(page)) === due);
}

test("a whole match against S1, which loses both games from (3,4,5)", async (t) => {
  const { page, url, cwd } = await gui(t, "/nim");
  await says(page, "#turn", "Your move");
  assert.equal(await page.locator(".cell").count(), 45);
  const { width, height } = await cell(page, 0, 0).boundingBox();
  assert.ok(Math.abs(width - height) < 1);
  const drawn = await piles(page);
  assert.ok(drawn.every((stones) => stones >= 3));
  assert.equal(await page.locator(".cell.counter").count(), drawn[0] + drawn[1] + drawn[2]);

  await page.fill("#piles", "3 4");
  await press(page, "New match");
  await says(page, "#problem", /^Give three piles of 0 to 15 stones, not all 0, such as 3,4,5\.$/);
  await setOut(page, "1 2 3", "1,2,3");
  await setOut(page, "(3,4,5)", "3,4,5");
  await cell(page, 0, 3).click();
  await cell(page, 2, 2).hover();
  assert.equal(await page.locator(".preview").count(), 3);
  assert.ok(!existsSync(`${cwd}/logs`), "there is a log before the first move");

  await answer(page, () => cell(page, 0, 2).click());
  await says(page, "#turn", "Your moveS1 took 1 from pile 0.");
  assert.equal(await page.getByRole("row", { name: "Pile 0" }).locator(".counter").count(), 1);
  assert.equal((await latest(url)).frame.ply, 2);
  await page.reload();
  await says(page, "#turn", "Your move");
  assert.deepEqual(await piles(page), [1, 4, 5]);
  await playWell(page);
  assert.equal(await text(page, "#outcome"), "You win both games.");
  assert.equal(await text(page, "#results li"), "Game 1, you openYou won\nGame 2, S1 opensYou won");
});

test("nim-sum takes one game of the pair", async (t) => {
  const { page } = await gui(t, "/nim");
  await says(page, "#turn", "Your move");
  await setOut(page, "0,1,2", "0,1,2");
  await page.check("[value=nimsum]");
  await says(page, "#progress", "against nim-sum");
  await playWell(page);
  assert.equal(await text(page, "#outcome"), "One game each.");
});

test("after a restart of the referee, the page says that its match is gone", async (t) => {
  let page, url;
  await t.test("with the first referee, which ends with this step", async (step) => {
    ({ url } = await startGui(step));
    page = await open(t, `${url}/nim`);
    await says(page, "#turn", "Your move");
    await setOut(page, "3,4,5", "3,4,5");
    await answer(page, () => cell(page, 0, 2).click());
    await says(page, "#turn", "Your moveS1 took");
  });
  await start(t, ["gui", "--no-open", "--http", new URL(url).port]);
  await says(page, "#turn", "This match is gone");
  assert.equal(await page.locator(".cell.legal").count(), 0);
  await setOut(page, "2,4,5", "2,4,5");
  await answer(page, () => cell(page, 0, 1).click());
  assert.deepEqual((await latest(url)).turns[0].move, [0, 1]);
});

test("the project page steps through both lost games, also as a saved file", async (t) => {
  const { page, cwd } = await gui(t, "/nim");
  await says(page, "#turn", "Your move");
  await page.getByRole("link", { name: "Source code" }).click();
  await says(page, "pre", "pub fn s1(piles: Piles) -> Option<Move>");
  await page.getByRole("link", { name: "Project page", exact: true }).click();
  await page.waitForURL(/project$/);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText("Save the project page").click(),
  ]);
  await download.saveAs(`${cwd}/nim.html`);
  const saved = await open(t, pathToFileURL(`${cwd}/nim.html`).href, { offline: true });
  await says(saved, ".notice", "referee gui");
  for (const reader of [page, saved]) {
    await says(reader, "h2", "The nim-sum scheme is winning");
    const games = await reader.locator(".steps").all();
    assert.equal(games.length, 2);
    for (const [at, game] of games.entries()) {
      assert.deepEqual(await game.locator(".count").allTextContents(), ["3", "4", "5"]);
      for (let move = 0; move < [9, 8][at]; move++) await game.getByText("Next move").click();
      assert.match(await game.getByRole("status").textContent(), /^Opponent .* the last stone/);
      assert.equal(await game.locator(".counter").count(), 0);
    }
  }
  await page.getByRole("link", { name: "Back to the game" }).click();
  await says(page, "#turn", "Your move");
});
