// What the pages say of a player that has gone, and what their clocks do meanwhile.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, answer, cell, gui, latest, post, press, says, sitDown, startMatch, text } from "./pages.js";
import { eventually, open, start } from "./support.js";

test("a phone is told that it was freed or cut, and one tap brings it back", async (t) => {
  const words = "serve --player Ann=remote --player random --games 3 --time 600 --join-time 500 --port 0 --seat-keys";
  const { url, printed } = await start(t, [...words.split(" "), "--http", "0"]);
  const teacher = await open(t, `${url}/watch`);
  await says(teacher, "#absences", /Seat 1 is empty. The match stops in 4\d\d s/);
  const phone = await open(t, `${url}/join#seat=1&key=${printed().match(/ key (\w+)/)[1]}`, PHONE);
  await press(phone, "Take the seat");
  await says(phone, "#clocks", /Ann9:5/);

  await press(teacher, "Free the seat");
  await press(teacher, "Free it");
  await says(teacher, "#absences", "Ann was freed from the seat. The match waits, and no clock runs.");
  await says(teacher, "#clocks", "Ann10:00");
  await says(phone, "#absences", "has freed your seat");
  await press(phone, "Take the seat back");
  await says(phone, "#turn", "Your move");
  assert.equal(await text(phone, "#absences"), "");

  const { id } = await latest(url);
  await post(url, `/api/matches/${id}/seats/1/link`, { action: "cut" });
  for (const path of ["/wire", "/join", "/watch"]) {
    await teacher.goto(url + path);
    await says(teacher, "#absences", /Ann was cut off. The match stops in 4\d\d s, unless the seat is taken./);
  }
  await press(teacher, "Pause");
  await says(teacher, "#absences", /stops in 4\d\d s of play/);
  await press(teacher, "Play");
  await phone.reload();
  await says(phone, "#absences", "Your connection was cut. The match stops in");
  await press(phone, "Take the seat back");
  await says(phone, "#progress", "Game 2 of 3");
});

test("a player that is cut out of turn is warned, and loses nothing if it comes back", async (t) => {
  const { page, url } = await gui(t, "/watch");
  const phone = await open(t, `${url}/watch`, PHONE);
  const id = await startMatch(url, { players: [{ kind: "human" }, { kind: "human" }] });
  await sitDown(page, id, 1);
  await sitDown(phone, id, 2);
  await says(page, "#turn", "Your move");
  await post(url, `/api/matches/${id}/seats/2/link`, { action: "cut" });
  await says(page, "#absences", /human 2 was cut off.*it forfeits/);
  await press(phone, "Take the seat back");
  await page.locator("#absences").waitFor({ state: "hidden" });
  await answer(page, () => cell(page, 0, 0).click());
  await says(phone, "#turn", "Your move");

  await post(url, `/api/matches/${id}/seats/2/free`, {});
  await post(url, `/api/matches/${id}/seats/2`, {});
  await says(phone, "#absences", "another player has taken it");
});

test("a turn that a frozen link holds up is on the clock", async (t) => {
  const { page, url } = await gui(t, "/watch");
  const id = await startMatch(url, { move_time: 600, players: [{ kind: "human" }, { kind: "remote" }] });
  const phone = await open(t, `${url}/watch`, PHONE);
  await sitDown(page, id, 1);
  await sitDown(phone, id, 2);
  await says(page, "#turn", "Your move");
  await post(url, `/api/matches/${id}/seats/2/link`, { action: "freeze" });
  await answer(page, () => cell(page, 0, 0).click());
  await says(phone, "#countdown", /^5\d\d s left$/);
  await post(url, `/api/matches/${id}/seats/2/link`, { action: "thaw" });
  const asked = await eventually("the turn", async () => (await latest(url)).seats[1].asked);
  assert.ok(asked.seconds_left < 600);
});

test("a game that waits for a frozen player shows the time that it will have", async (t) => {
  const words = "run --player human --player random --games 3 --time 1 --join-time 500 --hold --http 0";
  const { url } = await start(t, words.split(" "));
  const page = await open(t, url);
  const { id } = await latest(url);
  await sitDown(page, id, 1);
  await says(page, "#progress", "Game 1 of 3");
  await post(url, `/api/matches/${id}/seats/1/link`, { action: "freeze" });
  await press(page, "Play");
  await says(page, "#absences", /Your moves do not reach the referee. The match stops in 4\d\d s/);
  await says(page, "#progress", "Game 2 of 3");
  assert.match(await text(page, "#clocks"), /human0:01.0/);
});
