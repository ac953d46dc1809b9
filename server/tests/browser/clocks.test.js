// Game clocks, and what the players thought.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { test } from "node:test";
import { NASTY, answer, gui, latest, press, says, startGui, text } from "./pages.js";
import { eventually, open, run, start } from "./support.js";

test("a person's clock runs, stops for a pause, outlives a reload and gains the increment", async (t) => {
  const { page, url } = await gui(t);
  await page.fill("#time", "soon");
  await says(page, "#refusal", "such as 60 or 60+0.5");
  await page.fill("#time", "600+3600");
  await page.selectOption("[name=kind1]", "human");
  await page.selectOption("[name=kind2]", "random");
  await says(page, "#command", "--time 600+3600");
  await press(page, "Start");
  await says(page, "#controls", "You have 600 s for a game, and 3600 s more with each move.");
  await says(page, "#clocks [aria-current]", /human9:5[0-8]/);
  await says(page, "#clocks", "random10:00");
  await press(page, "Pause");
  await says(page, "#progress", "paused");
  const [held, shown] = [(await latest(url)).frame.clock_ms, await text(page, "#clocks")];
  await page.reload();
  await says(page, "#clocks", shown);
  assert.deepEqual((await latest(url)).frame.clock_ms, held);
  await press(page, "Play");
  await answer(page, () => page.locator(".cell.legal").first().click());
  await says(page, "#clocks", /human1:0\d:\d\d.*random1:09:5\d/);
  const { turns } = await latest(url);
  assert.deepEqual(Object.keys(turns[0]), ["seat", "move"]);
});

test("a person whose clock runs out loses", async (t) => {
  const { page, url } = await gui(t);
  await page.fill("#time", "1");
  await page.selectOption("[name=kind1]", "human");
  await says(page, "#command", "--time 1");
  await press(page, "Start");
  await says(page, "#clocks", "human0:00.0");
  const result = await eventually("the end", async () => (await latest(url)).frame?.result);
  assert.deepEqual(result, { winner: 2, reason: "timeout" });
});

test("Replay shows the clocks and each player's thoughts as text, if the log has them", async (t) => {
  const { url, cwd } = await startGui(t);
  mkdirSync(`${cwd}/logs`, { recursive: true });
  const stored = readFileSync(new URL("../samples/log-v1-book.jsonl", import.meta.url), "utf8");
  const [header, game] = stored.split("\n", 2).map((line) => JSON.parse(line));
  const notes = { ms: 2500, info: { score: 12, depth: 7, nodes: 3000, comment: NASTY } };
  Object.assign(game.turns[2], notes);
  writeFileSync(`${cwd}/logs/m.jsonl`, `${JSON.stringify(header)}\n${JSON.stringify(game)}\n`);
  const page = await open(t, `${url}/replay?log=m.jsonl&ply=2`);
  await says(page, "#clocks", /10:00.*10:00/);
  await says(page, "#thoughts", `score +12 · depth 7 · 3,000 nodes · 2.50 s${NASTY}`);
  await page.keyboard.press("ArrowRight");
  await says(page, "#clocks", /9:58.*10:00/);
  await page.keyboard.press("Home");
  await says(page, "#thoughts", /^Turn 1: .*It sent no thoughts on this turn/);

  run(["run", "--log", "logs/plain.jsonl"], cwd);
  await page.goto(`${url}/replay?log=plain.jsonl&ply=3`);
  await says(page, "#ply-text", "Turn 4 of");
  await says(page, "#thoughts", "--log-info");
  assert.ok(await page.isHidden("#clocks"));
});

test("while a match runs, the Wire page shows thoughts only with the control link", async (t) => {
  const words = "run connect4 --player alphabeta:nodes=500 --player remote --port 0 --no-log --http 0";
  const referee = await start(t, words.split(" "));
  const port = await eventually("the seat", () => referee.printed().match(/seat 2 listening on \S+:(\d+)/)?.[1]);
  const silent = connect(Number(port), "127.0.0.1").on("error", () => {});
  t.after(() => silent.destroy());
  silent.write('{"type":"hello","protocol":1}\n');
  const teacher = await open(t, (await referee.controlLink()).replace("/#", "/wire#"));
  await says(teacher, "#lines", '"nodes":');
  const guest = await open(t, `${referee.url}/wire`);
  await says(guest, "#lines", '"type":"move"');
  assert.doesNotMatch(await guest.locator("#lines").textContent(), /"nodes":/);
});
