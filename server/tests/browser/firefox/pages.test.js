// One pass through the pages in Firefox. What they do in detail is tested in Chromium.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { latest, sitDown, startGui, startMatch } from "../pages.js";
import { folder, run } from "../support.js";
import { click, open, says } from "./support.js";

const cell = (row, col) => `.cell.legal[data-row="${row}"][data-col="${col}"]`;

test("the report opens from a file, and steps through a game", async (t) => {
  const cwd = folder();
  run("tournament --size 4 --player alphabeta --player random --games 2 --seed 1 --out .".split(" "), cwd);
  const page = await open(t, pathToFileURL(`${cwd}/report.html`).href);
  await says(page, "#standings .leader", "alphabeta");
  await says(page, "#games .last-turn", "alphabeta wins with a line.");
  await click(page, "#games ::-p-text(Start)");
  await click(page, "#games ::-p-text(Next)");
  await says(page, "#games .last-turn", "Turn 2 of");
  assert.equal((await page.$$("#games .board .mark")).length, 1);
});

test("a page of feedback opens from a file, at the mistake", async (t) => {
  const cwd = folder();
  writeFileSync(`${cwd}/a.toml`, 'seed = "s"\n[[opponent]]\nplayer = "alphabeta"\nneed = 1\nmarks = 5');
  mkdirSync(`${cwd}/class`);
  run("starter python --out class/one.py".split(" "), cwd);
  run("grade a.toml class --no-sandbox".split(" "), cwd);
  const page = await open(t, pathToFileURL(`${cwd}/grades/feedback/one.html`).href);
  await says(page, ".review [aria-current=true]", "turns a draw into a loss");
  assert.equal((await page.$$(".board .review-mark")).length, 2);
});

test("a move is played on Watch, and replayed by slider and keys", async (t) => {
  const { url } = await startGui(t);
  const players = [{ kind: "human" }, { kind: "random" }];
  const id = await startMatch(url, { players, games: 1, pause: 0 });
  const page = await open(t, `${url}/watch`);
  await sitDown(page, id, 1);
  await click(page, cell(1, 1));
  await page.waitForSelector("#turns li:nth-child(2)");
  await says(page, "#turn", "Your move");
  await click(page, "button::-p-text(Yield)");
  await click(page, "dialog button::-p-text(Yield it)");
  await says(page, "#controls", "The match is over.");

  await page.goto(`${url}/replay?ply=end&log=${(await latest(url)).score.log}`);
  await says(page, "#turn", "random wins because human yielded.");
  await page.focus("#ply");
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowRight");
  await says(page, "#ply-text", "Turn 2 of 3");
  assert.equal(await page.$eval(".cell.last", (last) => last.ariaLabel), "1,1: X, last");
});

test("Nim is played on a phone, and its project page is drawn", async (t) => {
  const { url } = await startGui(t);
  const page = await open(t, `${url}/nim`, { width: 390, height: 844 });
  await says(page, "#turn", "Your move");
  await page.type("#piles", "1 4 5\n");
  await page.waitForFunction(() => document.querySelector(".count").textContent === "1");
  await click(page, cell(0, 0));
  await says(page, "#turn", "S1 took 1 from pile 2.");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), true);
  await page.goto(`${url}/nim/project`);
  await says(page, ".steps", "The start: (3,4,5).");
});
