// A game's mistakes: in Replay, and on a student's page of feedback.

import assert from "node:assert/strict";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { NASTY, press, says, startGui, text, useTheme } from "./pages.js";
import { folder, open, run } from "./support.js";

/** The `row,col` of the cell that has this mark. */
const marked = (page, name) =>
  page.locator(`.cell.${name}:has(.review-mark)`).evaluate(({ dataset }) => `${dataset.row},${dataset.col}`);

/** Whether all of the element is on the screen, with nothing over its middle or its top. */
const isInSight = (page, selector) =>
  page.locator(selector).evaluate((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const isOnTop = (y) => element.contains(document.elementFromPoint((left + right) / 2, y));
    return top >= -1 && bottom <= innerHeight + 1 && isOnTop(top + 2) && isOnTop((top + bottom) / 2);
  });

const SCREENS = [[1280, 720], [390, 844], [844, 390]].map(([width, height]) => ({ width, height }));

/** Checks on each screen that the board can be seen with the mistake that it is at. */
async function seesBoardWithMistake(page, part = "") {
  const mistake = ".review [aria-current=true]";
  for (const screen of SCREENS) {
    await page.setViewportSize(screen);
    await page.locator(mistake).evaluate((item) => item.scrollIntoView({ block: "end" }));
    for (const selector of [".board", `${mistake} ${part}`]) {
      assert.ok(await isInSight(page, selector), `${selector} at ${screen.width}`);
    }
  }
}

/** Checks in both themes that whatever stands for a seat in a graph has the colour of its pieces. */
async function hasColoursOfPieces(page, parts) {
  const colour = (selector, property) =>
    page.locator(selector).first().evaluate((element, name) => getComputedStyle(element)[name], property);
  for (const colorScheme of ["light", "dark"]) {
    await useTheme(page, colorScheme);
    for (const [selector, property, seat] of parts) {
      assert.equal(await colour(selector, property), await colour(`.cell .mark[data-seat="${seat}"]`, "color"), selector);
    }
  }
}

/** The parts of a review's graph, for `hasColoursOfPieces`. */
async function graphParts(page) {
  const ofSeat = (seat) => [
    [`.ahead [data-seat="${seat}"] polygon`, "fill", seat],
    [`.ahead .mark[data-seat="${seat}"]`, "color", seat],
  ];
  const loser = await page.locator(".ahead .dot").first().getAttribute("data-seat");
  return [...ofSeat(1), ...ofSeat(2), [".ahead .dot", "fill", loser]];
}

test("Replay marks the mistakes that review gives, and asks again after a failure", async (t) => {
  const { url, cwd } = await startGui(t);
  const players = ["--player", `${NASTY.replaceAll("=", "")}=random`, "--player", "alphabeta:level=4"];
  mkdirSync(`${cwd}/logs`, { recursive: true });
  run(["run", "connect4", ...players, ..."--games 2 --seed r --log logs/m.jsonl".split(" ")], cwd);
  const { games } = JSON.parse(run(["review", "logs/m.jsonl", "--json"], cwd));
  const page = await open(t, `${url}/replay?log=m.jsonl`);
  await says(page, "#review", "Who was ahead");
  const { mistakes } = games[0];
  assert.ok(mistakes.length);
  assert.equal(await page.locator("#review li").count(), mistakes.length);
  assert.equal(await page.locator("#review .dot").count(), mistakes.length);
  for (const { ply, move, better } of mistakes) {
    await press(page, `Turn ${ply + 1}`);
    await says(page, "#ply-text", `Turn ${ply + 1} of`);
    assert.deepEqual([await marked(page, "mistake"), await marked(page, "better")], [`${move}`, `${better}`]);
  }
  await page.keyboard.press("End");
  assert.equal(await page.locator(".review-mark").count(), 0);

  await page.route("**/review", (route) => route.abort("connectionrefused"));
  await page.keyboard.press("PageDown");
  await page.locator("#review-retry").waitFor();
  assert.ok(await page.locator("#review").isHidden());
  await page.unroute("**/review");
  await page.locator("#review-retry").click();
  await page.locator("#review").waitFor();
  assert.equal(await page.locator("#review li").count(), games[1].mistakes.length);
});

test("one number leads to a mistake, which is seen with the board and its player's thought", async (t) => {
  const { url, cwd } = await startGui(t);
  mkdirSync(`${cwd}/logs`, { recursive: true });
  const match = "run connect4 --player alphabeta:depth=2 --player alphabeta:depth=5 --log-info";
  run(`${match} --seed r --log logs/m.jsonl`.split(" "), cwd);
  const turn = run(["review", "logs/m.jsonl"], cwd).match(/turn (\d+): /)[1];
  const page = await open(t, `${url}/replay?log=m.jsonl&turn=${turn}`);
  await says(page, "#review [aria-current=true]", new RegExp(`^Turn ${turn}\\D.*depth [25]`));
  await says(page, "#ply-text", `Turn ${turn} of`);
  await says(page, "#thoughts", `Turn ${turn}: `);
  assert.equal(await text(page, "#turns [aria-current] .ply"), turn);
  await page.waitForURL(new RegExp(`ply=${turn - 1}$`));
  await seesBoardWithMistake(page, ".thought");

  await page.locator("#turns li").first().click();
  await says(page, "#ply-text", "Turn 1 of");
  await page.keyboard.press("End");
  await page.locator("#turns").evaluate((list) => list.scrollIntoView());
  assert.ok(await isInSight(page, "#turns li:last-child"));
});

test("the list of mistakes follows the board, and a review is never another log's", async (t) => {
  const { url, cwd } = await startGui(t);
  mkdirSync(`${cwd}/logs`, { recursive: true });
  const match = "run nim --piles 15,15,15 --player random --player random --log";
  run(`${match} logs/m.jsonl --seed 3`.split(" "), cwd);
  const page = await open(t, `${url}/replay?log=m.jsonl`, { viewport: SCREENS[0] });
  await page.locator("#review li").nth(1).waitFor();
  assert.ok(!(await isInSight(page, "#review li:last-child")));
  await page.fill("#ply", await page.locator("#review li button").last().getAttribute("data-ply"));
  assert.ok(await isInSight(page, ".review [aria-current=true]"));

  run(`${match} new.jsonl --seed 4 --first 2`.split(" "), cwd);
  const replace = (route) => {
    renameSync(`${cwd}/new.jsonl`, `${cwd}/logs/m.jsonl`);
    return route.continue();
  };
  await page.route("**/review", replace, { times: 1 });
  await page.reload();
  await says(page, "#turns li:first-child .badge", "2");
});

test("graphs have the colours of the pieces, in Replay and in a page of feedback", async (t) => {
  const { url, cwd } = await startGui(t);
  mkdirSync(`${cwd}/logs`, { recursive: true });
  const page = await open(t, `${url}/replay`);
  for (const [at, game] of ["othello --size 4", "connect4 --rows 4 --cols 4 --line 3", "ttt1"].entries()) {
    run(`run ${game} --player random --player random --games 2 --seed d --log logs/${at}.jsonl`.split(" "), cwd);
    await page.goto(`${url}/replay?log=${at}.jsonl&turn=5`);
    const lines = [1, 2].map((seat) => [`.chart [data-seat="${seat}"] .line`, "stroke", seat]);
    await hasColoursOfPieces(page, [...(await graphParts(page)), ...lines]);
  }
  const opponent = '[[opponent]]\nplayer = "alphabeta:depth=4"\ngames = 4\nneed = 0.5\nmarks = 5\n';
  writeFileSync(`${cwd}/a.toml`, `preset = "connect4"\nseed = "s"\nmove-time = 0\n${opponent}`);
  mkdirSync(`${cwd}/class`);
  run("starter python --out class/ann.py".split(" "), cwd);
  run("grade a.toml class --no-sandbox".split(" "), cwd);
  await page.goto(pathToFileURL(`${cwd}/grades/feedback/ann.html`).href);
  await hasColoursOfPieces(page, await graphParts(page));
  await seesBoardWithMistake(page);
  const turn = await text(page, ".review [aria-current=true] button");
  await says(page, ".last-turn", `${turn} of`);
  await says(page, ".no-thoughts", "--log-info");
});

test("a page of feedback needs no network, opens at the mistake, and fits a phone", async (t) => {
  const cwd = folder();
  const opponent = (name) => `[[opponent]]\nplayer = "${name}"\ngames = 12\nneed = 0.5\nmarks = 5\n`;
  writeFileSync(`${cwd}/a.toml`, `seed = "s"\nmove-time = 0\n${opponent("alphabeta")}${opponent("b=alphabeta:depth=9")}`);
  mkdirSync(`${cwd}/class`);
  run(["starter", "python", "--out", `class/${NASTY}.py`], cwd);
  run("grade a.toml class --no-sandbox".split(" "), cwd);
  const url = pathToFileURL(`${cwd}/grades/feedback/img-src-x-onerror-alert-1.html`).href;
  const page = await open(t, url, { offline: true, viewport: { width: 390, height: 844 } });
  assert.equal(await text(page, "h1"), NASTY);
  await says(page, "#marks", "0 of 10");
  for (const pairing of [0, 1]) {
    await page.locator("select[name=pairing]").selectOption({ index: pairing });
    const games = await page.locator("select[name=game] option").count();
    assert.ok(games > 6);
    // Each batch numbers its own games from 1.
    for (const index of [0, games - 1]) {
      await page.locator("select[name=game]").selectOption({ index });
      const words = await text(page, ".review [aria-current=true]");
      const [move, better] = [await marked(page, "mistake"), await marked(page, "better")];
      assert.ok(words.includes(`plays ${move}, which turns a draw into a loss (proven). Better: ${better}`), words);
    }
  }
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});
