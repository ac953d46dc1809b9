// Watching a match and its wire.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { NASTY, gui, latest, press, says, startMatch, text } from "./pages.js";
import { eventually, folder, launch, open, start } from "./support.js";

test("stepping shows the coin, the block coming and going, and the winning line", async (t) => {
  const args =
    "run ttt5 --games 2 --seed watch --no-log --hold --http 0 --player alphabeta --player random";
  const { url, exited } = await start(t, args.split(" "));
  const page = await open(t, url);
  await says(page, "#progress", "Game 1 of 2 · paused");
  await says(page, "#score", /150.*150.*Pot20/);
  const coins = new Set();
  for (let ply = 0; ; ply++) {
    const { frame } = await eventually(`ply ${ply}`, async () => {
      const state = await latest(url);
      return (
        state.frame.ply === ply && (state.frame.coin !== "heads" || state.frame.blocked) && state
      );
    });
    await eventually("the move", async () => (await page.locator("#turns li").count()) === ply);
    if (frame.result) break;
    coins.add(frame.coin);
    await says(page, "#turn", frame.blocked ? `Heads: ${frame.blocked} is blocked` : "Tails");
    const labels = (name) =>
      page.locator(name).evaluateAll((cells) => cells.map((cell) => cell.ariaLabel.split(":")[0]));
    assert.deepEqual(await labels(".cell.blocked"), frame.blocked ? [String(frame.blocked)] : []);
    assert.deepEqual(await labels(".cell.last"), frame.last ? [String(frame.last)] : []);
    await press(page, "Step");
  }
  assert.equal(coins.size, 2);
  const late = await open(t, `${url}/watch`);
  for (const viewer of [page, late]) {
    await says(viewer, "#turn", "alphabeta wins with a line");
    await says(viewer, "#score", "alphabeta1100.0%");
    assert.ok((await viewer.locator(".cell.winning").count()) >= 3);
    assert.ok(await viewer.locator(".bands path").count());
    assert.deepEqual(await viewer.locator(".chart figcaption").allTextContents(), [
      "Wins",
      "Tokens",
    ]);
  }
  await press(page, "Play");
  await says(late, "#controls", "The match is over.");
  assert.deepEqual(await exited, [0, null]);
});

test("a viewer turns to each new match, and can pause, speed up, reload and stop it", async (t) => {
  const { page, url } = await gui(t, "/watch");
  await says(page, "#idle", "No match is being played");
  await startMatch(url, {
    games: 1e9,
    pause: 1,
    players: [{ kind: "random", name: NASTY }, { kind: "random" }],
  });
  await says(page, "#score", NASTY);
  await page.fill("#pace", "0");
  await says(page, "#progress", /Game [\d,]{3,} of/);
  await press(page, "Pause");
  await says(page, "#progress", "paused");
  await page.reload();
  await says(page, "#progress", `Game ${(await latest(url)).frame.game.toLocaleString("en")} of`);
  await press(page, "Stop");
  await press(page, "Stop it");
  await says(page, "#controls", /Stopped after [\d,]+ of 1,000,000,000 games/);
  const { log } = (await latest(url)).score;
  await says(page, "#controls", `Its log is ${log}.`);
  await says(page, "#controls button", "Resume");
  assert.equal(await page.locator("main img").count(), 0);
  await startMatch(url, { preset: "ttt7", games: 3 });
  await says(page, "#progress", "Game 3 of 3");
  assert.equal(await page.locator(".chart .line").count(), 3);
});

test("the wire shows the starter from /join, with ports, sizes and times but no key", async (t) => {
  const args = [
    "serve",
    "--player",
    `${NASTY}=random`,
    "--port",
    "0",
    "--seat-keys",
    "--http",
    "0",
    "--no-log",
  ];
  const { url, cwd, printed } = await start(t, args);
  const [, port, key] = printed().match(/seat 2 listening on 127.0.0.1:(\d+) key (\w+)/);
  const join = await open(t, `${url}/join`);
  await join.fill("#key", key);
  await says(join, "#command", `python3 player.py 127.0.0.1 ${port} ${key} --again`);
  const running = (await text(join, "#command")).split(" ");
  writeFileSync(`${cwd}/player.py`, await (await fetch(`${url}/starters/player.py`)).text());

  const page = await open(t, `${url}/wire`);
  await says(page, "#actors", `port ${port}, free`);
  await says(page, "#lines", "welcome");
  launch(t, running[0], running.slice(1), { cwd, stdio: "ignore" });
  await says(page, "#lines li[data-seat='2']", '"type":"bye"');
  await says(page, "#actors", new RegExp(`python-starterport ${port} ↔ \\d+`));
  await says(page, "#lines li.in[data-seat='2']", /hello.*"key": "\*{8}"/);
  await says(page, "#lines li.in[data-seat='2']", /move \d+ B · round trip [\d.]+ (µs|ms|s)/);
  const turn = page.locator("#lines li.out", { hasText: '"type":"turn"' }).first();
  const line = await turn.locator("code").textContent();
  assert.match(
    await turn.locator(".arrow").textContent(),
    new RegExp(`turn ${line.length + 1} B$`),
  );
  assert.ok(!(await page.content()).includes(key));
  assert.equal(await page.locator("main img").count(), 0);
});

test("the wire shows a program on pipes, and a long turn fits the page", async (t) => {
  const bot = fileURLToPath(new URL("../programs/tries.py", import.meta.url));
  const cwd = folder();
  writeFileSync(`${cwd}/tries.json`, "{}");
  const args = "run --size 15 --line 5 --no-log --hold --http 0 --player".split(" ");
  const { url } = await start(t, [...args, `stdio:python3 "${bot}" --stdio`], cwd);
  const page = await open(t, `${url}/wire`);
  await says(page, "#actors", /stdin and stdout.*port \d+ ↔ \d+/);
  await press(page, "Step");
  await says(page, "#lines li.in[data-seat='1']", '"move": [0, 0]');
  const turn = await page.locator("#lines code", { hasText: '"type":"turn"' }).first().boundingBox();
  const room = await page.locator(".scroller").boundingBox();
  assert.ok(turn.x + turn.width <= room.x + room.width);
});
