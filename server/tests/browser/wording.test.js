// A forfeit and a pass read the same on every page.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { answer, gui, latest, says, sitDown, startMatch, text } from "./pages.js";
import { folder, open, run, start } from "./support.js";

/** A program that always plays the eighth column. */
const BOT = `import json, sys
for message in map(json.loads, sys.stdin):
    if message["type"] == "welcome": print('{"type":"hello","protocol":1}', flush=True)
    if message["type"] == "turn": print(json.dumps({"type": "move", "id": message["id"], "move": [5, 7]}), flush=True)
`;
const OFF_THE_BOARD = "[5,7] is off the board: it runs from column 1 to column 7, sent as [0,0] to [5,6]; it sent: {";

test("a forfeit has the player's name and the board's columns", async (t) => {
  const cwd = folder();
  writeFileSync(`${cwd}/eighth.py`, BOT);
  const players = ["--player", "random", "--player", "ann=stdio:python3 eighth.py"];
  const live = await start(t, ["run", "connect4", ...players, "--log", "m.jsonl", "--http", "0", "--stay"], cwd);
  const page = await open(t, `${live.url}/watch`);
  await says(page, "#notes", `ann forfeits game 1 (illegal): ${OFF_THE_BOARD}`);
  await says(page, "#turns", OFF_THE_BOARD);
  assert.doesNotMatch(await text(page, "#notes, #turns"), /Seat 2|0 to 6/);
  assert.match((await latest(live.url)).turns[1].detail, /columns 0 to 6/);

  const site = await start(t, ["gui", "--no-open", "--http", "0", "--logs", "."], cwd);
  await page.goto(`${site.url}/replay?log=m.jsonl`);
  await says(page, "#turns", OFF_THE_BOARD);

  run(["tournament", "connect4", ...players, "--games", "2", "--no-sandbox", "--out", "out"], cwd);
  await page.goto(pathToFileURL(`${cwd}/out/report.html`).href);
  await says(page, ".fault", OFF_THE_BOARD);
  await says(page, ".last-turn", OFF_THE_BOARD);
});

test("a pass stays until its player has moved, and is in the list of moves", async (t) => {
  const { page, url } = await gui(t, "/watch");
  const players = ["Ann", "Bo"].map((name) => ({ kind: "human", name }));
  const id = await startMatch(url, { preset: "othello", players, pause: 0 });
  for (const seat of [1, 2]) await sitDown(page, id, seat);
  const play = (name) => answer(page, () => page.locator(`.cell.legal[aria-label^="${name}:"]`).click());
  for (const name of ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1", "e3"]) await play(name);
  const listed = async () => (await page.locator("#turns li").allTextContents()).slice(7, 10).join();
  const PASS = /Ann. had no move, and passed/;
  await page.reload();
  await says(page, ".caption", PASS);
  assert.match(await listed(), /^8.?c1,.?passes,9.?e3$/);
  assert.match(await text(page, "#turns [aria-current]"), /e3$/);

  await page.evaluate(async () => {
    const { answer } = await import("/assets/lib/match-client.js");
    const [{ id }] = await (await fetch("/api/matches")).json();
    await answer(await (await fetch(`/api/matches/${id}`)).json(), null);
  });
  await says(page, "#controls", "The match is over.");
  await page.goto(`${url}/replay?ply=8&log=${(await latest(url)).score.log}`);
  await says(page, ".caption", PASS);
  assert.match(await listed(), /^8.?c1,.?passes,9.?e3$/);
  await page.locator("#turns li", { hasText: "a1" }).click();
  await says(page, "#turns [aria-current]", "a1");
  assert.doesNotMatch(await text(page, ".caption"), /passed/);
});

test("the report tells of a pass", async (t) => {
  const cwd = folder();
  const args = "tournament othello --size 4 --player a=random --player b=random --games 4 --seed pass --out out";
  run(args.split(" "), cwd);
  const page = await open(t, pathToFileURL(`${cwd}/out/report.html`).href);
  const games = await page.evaluate(() => JSON.parse(document.getElementById("data").textContent).games);
  const isPass = (turn, at, turns) => turn.seat === turns[at + 1]?.seat;
  const { number, turns, players } = games.find(({ turns }) => turns.some(isPass));
  const at = turns.findIndex(isPass);
  await page.selectOption("[name=game]", String(number));
  await page.locator("#games [type=range]").fill(String(at + 1));
  await says(page, ".last-turn", `${players[2 - turns[at].seat]} passes, so`);
});
