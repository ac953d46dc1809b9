// Buttons that lose something ask first, and a question never outlives what it asks about.

import assert from "node:assert/strict";
import { test } from "node:test";
import { answer, callFrom, cell, gui, latest, post, press, says, sitDown, startMatch, text } from "./pages.js";

const noDialog = (page) => page.locator("dialog").waitFor({ state: "detached" });

test("Yield, Leave and Stop ask first, and a question goes with its game or its match", async (t) => {
  const { page, url } = await gui(t, "/watch");
  const request = { games: 3, players: [{ kind: "human" }, { kind: "random" }] };
  const id = await startMatch(url, request);
  await sitDown(page, id, 1);
  for (const button of ["Yield this game", "Leave the seat", "Stop"]) {
    await says(page, "#turn", "Your move");
    await press(page, button);
    await press(page, "Cancel");
  }
  await answer(page, () => cell(page, 0, 0).click());
  assert.equal((await latest(url)).score.games, 0);

  // The same person ends the game in another tab, while the question is open in this one.
  const other = await page.context().newPage();
  await other.goto(`${url}/watch`);
  for (const button of ["Yield this game", "Leave the seat"]) {
    await says(page, "#turn", "Your move");
    await press(page, button);
    await says(other, "#turn", "Your move");
    await press(other, "Yield this game");
    await press(other, "Yield it");
    await noDialog(page);
  }
  await says(page, "#progress", "Game 3 of 3");

  await press(page, "Stop");
  await other.goto(url);
  await press(other, "Stop");
  await says(other, "dialog", "Stop the match?");
  await post(url, `/api/matches/${id}/control`, { action: "stop" });
  await startMatch(url, request);
  await Promise.all([noDialog(page), noDialog(other)]);
  assert.equal((await latest(url)).status, "waiting");
});

test("a question about one player is not put to the next in that seat", async (t) => {
  const { page, url } = await gui(t, "/watch");
  const id = await startMatch(url, { players: [{ kind: "human" }, { kind: "random" }] });
  const seat = `/api/matches/${id}/seats/1`;
  for (const [path, button] of [["/watch", "Free the seat"], ["/wire", "Cut"]]) {
    await post(url, seat, {});
    await page.goto(url + path);
    await page.getByRole("button", { name: button }).first().click();
    await says(page, "dialog", "seat 1?");
    await post(url, `${seat}/free`, {});
    await noDialog(page);
  }
});

test("a question about one class does not close the next", async (t) => {
  const { page, url, controlLink } = await gui(t, "/watch");
  await page.goto((await controlLink()).replace("/#", "/class/new#"));
  const openClass = (names) =>
    callFrom(page, "/api/class", { kind: "practice", names, settings: { players: [{ kind: "random" }] }, replace: true });
  await openClass("Ann");
  await page.fill("#names", "Cy\nDi");
  await page.click("#open");
  await says(page, "dialog", "Close the class that is open?");
  await openClass("Bo");
  await press(page, "Close it and open");
  await press(page, "Cancel");
  assert.deepEqual((await (await fetch(`${url}/api/class`)).json()).students, ["Bo"]);
});

test("Nim asks before it drops a match or yields a game", async (t) => {
  const { page, url } = await gui(t, "/nim");
  await says(page, "#turn", "Your move");
  await press(page, "Yield this game");
  await press(page, "Cancel");
  await answer(page, () => cell(page, 0, 2).click());
  await press(page, "New match");
  await press(page, "Cancel");
  await press(page, "Yield this game");
  await press(page, "Yield it");
  await says(page, "#results", "S1 won");
  const { id } = await latest(url);
  await press(page, "New match");
  await Promise.all([page.waitForResponse(`**/${id}/control`), press(page, "End it")]);
  assert.equal((await latest(url)).score.games, 1);
});

test("with two people at one screen, the page says whose move it is and who would yield", async (t) => {
  const { page, url } = await gui(t, "/watch");
  const id = await startMatch(url, { players: [{ kind: "human" }, { kind: "human" }] });
  for (const seat of [1, 2]) await sitDown(page, id, seat);
  await page.locator(".cell.legal").first().waitFor();
  assert.equal(await text(page, "#turn"), "human 1 to move");
  await answer(page, () => cell(page, 0, 0).click());
  await says(page, "#turn", "human 2 to move");
  await says(page, "#leave", "Leave seat 2");
  await press(page, "Yield this game");
  await says(page, "dialog", "human 2 loses it.");
  await press(page, "Yield it");
  await says(page, "#turn", "human 1 wins because human 2 yielded.");
});
