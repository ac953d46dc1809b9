// A game's mistakes: in Replay, and on a student's page of feedback.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { NASTY, press, says, startGui, text } from "./pages.js";
import { folder, open, run } from "./support.js";

/** The `row,col` of the cell that has this mark. */
const marked = (page, name) =>
  page.locator(`.cell.${name}:has(.review-mark)`).evaluate(({ dataset }) => `${dataset.row},${dataset.col}`);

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
  assert.equal(await page.locator("#review circle").count(), mistakes.length);
  for (const { ply, move, better } of mistakes) {
    await press(page, `Turn ${ply + 1}`);
    await says(page, "#ply-text", `${ply} of`);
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
