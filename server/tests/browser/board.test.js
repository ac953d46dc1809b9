// What every shape of board must do: show its coordinates, and refuse a blocked move.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, latest, says, sitDown, startGui, startMatch } from "./pages.js";
import { open } from "./support.js";

const PEOPLE = [{ kind: "human" }, { kind: "human" }];

test("the largest boards have legible coordinates on a phone", async (t) => {
  const { url } = await startGui(t);
  const page = await open(t, `${url}/replay`, PHONE);
  for (const rules of [
    { size: 8 },
    { size: 15 },
    { size: 20 },
    { preset: "connect4", rows: 20, cols: 20 },
    { preset: "othello", size: 10 },
  ]) {
    await page.goto(`${url}/watch?match=${await startMatch(url, { ...rules, players: PEOPLE })}`);
    const pixels = await page
      .locator(".cell")
      .last()
      .evaluate((cell) => parseFloat(getComputedStyle(cell, "::after").fontSize));
    assert.ok(pixels >= 10, `${pixels} pixels with ${JSON.stringify(rules)}`);
  }
});

test("a click on the blocked move is refused in words, on every shape", async (t) => {
  const { url } = await startGui(t);
  const page = await open(t, `${url}/replay`, PHONE);
  // The coin cannot be chosen from a page, so the block is put into the game's own picture.
  for (const [preset, blocked, words] of [
    ["ttt1", [1, 2], "Cell 1,2"],
    ["connect4", [5, 3], "Column 4"],
    ["othello", [2, 3], "Cell d3"],
  ]) {
    const id = await startMatch(url, { preset, players: PEOPLE });
    await page.routeWebSocket(new RegExp(`${id}/live`), (socket) => {
      socket.connectToServer().onMessage((text) => {
        const state = JSON.parse(text);
        const isBlocked = (move) => String(move) === String(blocked);
        for (const cell of state.frame?.picture.cells ?? []) cell.blocked = isBlocked(cell.click);
        const { asked } = state.seats[0];
        if (asked) asked.legal = asked.legal.filter((move) => !isBlocked(move));
        socket.send(JSON.stringify(state));
      });
    });
    await page.goto(`${url}/watch?match=${id}`);
    for (const seat of [1, 2]) await sitDown(page, id, seat);
    await says(page, "#turn", "to move");
    await page.locator(".cell.blocked").first().click();
    await says(page, ".refusal[aria-live] span", `${words} is blocked for this turn.`);
    assert.equal((await latest(url)).frame.ply, 0);
    await page.locator(".cell.legal").first().click();
    await page.locator(".refusal span").waitFor({ state: "detached" });
  }
});
