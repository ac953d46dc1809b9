// Resuming a stopped match from the site, and the players that come back to it by themselves.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, callFrom, gui, latest, loadsAfter, post, press, says, sitDown, startMatch, text } from "./pages.js";
import { REFEREE, eventually, launch, open, start } from "./support.js";

async function yieldGame(page) {
  await says(page, "#turn", "Your move");
  await press(page, "Yield this game");
  await press(page, "Yield it");
}

test("after the referee is killed, one button brings back the match, its phone and its program", async (t) => {
  const first = await start(t, ["gui", "--no-open", "--port", "0", "--http", "0.0.0.0:0"]);
  const teacher = await open(t, await first.controlLink());
  const call = (path, body) => callFrom(teacher, path, body);
  const players = [{ kind: "human" }, { kind: "remote" }];
  const { id } = await call("/api/matches", { games: 5, betting: true, seat_keys: true, players });
  const [keys, { seats }] = [await call(`/api/matches/${id}/keys`), await latest(first.url)];
  const address = seats[1].address.replace("0.0.0.0", "127.0.0.1");
  launch(t, REFEREE, ["agent", "--connect", address, "--key", keys[1], "--player", "random", "--again"], { stdio: "ignore" });
  const phone = await open(t, `${first.url}/join?match=${id}#seat=1&key=${keys[0]}`, PHONE);
  await phone.fill("#name", "Ann");
  await press(phone, "Take the seat");
  await yieldGame(phone);
  await says(phone, "#progress", "Game 2 of 5");
  await call(`/api/matches/${id}/control`, { action: "speed", pause: 0.2 });
  const before = await latest(first.url);
  await first.kill();

  const again = ["gui", "--no-open", "--http", `0.0.0.0:${new URL(first.url).port}`];
  const second = await loadsAfter(teacher, () => start(t, again, first.cwd));
  await says(phone, "#idle", "That match is gone");
  assert.equal(await phone.getByRole("button", { name: "Resume" }).count(), 0);
  const link = await second.controlLink();
  await loadsAfter(teacher, () => teacher.goto(link));
  await says(teacher, "#stopped", "Ann, random; 1 of 5 games played");
  await press(teacher, "Resume");
  await says(teacher, "#progress", "Game 2 of 5");
  await says(teacher, "#pace-words", "0.2 s per move");
  await says(phone, "#turn", "Your move");
  const after = await latest(second.url);
  assert.deepEqual([after.score, after.chart], [before.score, before.chart]);
  assert.deepEqual(await call(`/api/matches/${after.id}/keys`), keys);
});

test("a resumed match shows its score while it waits, and a player who was freed stays away", async (t) => {
  const { page, url } = await gui(t, "/watch");
  const id = await startMatch(url, { games: 3, betting: true, players: [{ kind: "human" }, { kind: "random" }] });
  await sitDown(page, id, 1);
  await yieldGame(page);
  await says(page, "#progress", "Game 2 of 3");
  await post(url, `/api/matches/${id}/seats/1/free`, {});
  await says(page, "#absences", "has freed your seat");
  // The second time, it is stopped before its seats are taken, and resumed from Replay.
  for (let round = 0; round < 2; round++) {
    await press(page, "Stop");
    await press(page, "Stop it");
    await says(page, "#controls", "Its log is");
    const score = await text(page, "#score");
    assert.match(score, /random1100.0%/);
    if (round) await loadsAfter(page, () => page.click("#controls >> text=Replay"));
    await loadsAfter(page, () => press(page, "Resume"));
    await says(page, "#progress", "1 of 3 games played");
    assert.equal(await text(page, "#score"), score);
  }
  assert.equal((await latest(url)).seats[0].sitting, 0);
  await press(page, "Play here");
  await says(page, "#progress", "Game 2 of 3");
});

test("`referee resume` opens the pages where they were, and a phone comes back", async (t) => {
  const words = "run --player human --player random --games 3 --seat-keys --log m.jsonl --http 0";
  const first = await start(t, words.split(" "));
  const phone = await open(t, await first.controlLink(), PHONE);
  await press(phone, "Play here");
  await says(phone, "#turn", "Your move");
  await press(phone, "Stop");
  await press(phone, "Stop it");
  await first.exited;
  const command = await eventually("the command", () => text(phone, "#controls pre"));
  const second = await start(t, command.split(" ").slice(1), first.cwd);
  assert.equal(second.url, first.url);
  await says(phone, "#turn", "Your move");
});
