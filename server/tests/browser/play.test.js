// Playing a human seat.

import assert from "node:assert/strict";
import { test } from "node:test";
import { NASTY, answer, gui, latest, myTurn, preset, press, says, startMatch } from "./pages.js";
import { eventually, open, run } from "./support.js";

test("a human plays with blocking and betting, reloads, and yields", async (t) => {
  const { page, url, cwd } = await gui(t, "/setup");
  await preset(page, "ttt5");
  await page.check("[name=games][value=other]");
  await page.fill("[name=games_other]", "2");
  await page.selectOption("[name=kind1]", "human");
  await page.selectOption("[name=kind2]", "random");
  await page.fill("[name=name1]", NASTY);
  await press(page, "Start");
  await says(page, "#turn", "Your move");
  await says(page, "#score", /150.*150.*Pot20/);
  await answer(page, () => page.locator(".cell.legal").first().click());
  await says(page, "#score", /149.*149.*Pot22/);
  await page.reload();
  await says(page, "#turn", "Your move");
  // A taken or a blocked cell is no move, so the referee is not even asked.
  for (const cell of await page.locator(".cell:not(.legal)").all()) await cell.click();
  assert.equal((await latest(url)).frame.ply, 2);
  while ((await myTurn(page, "#progress", /Game 2/)) && (await latest(url)).frame.game === 1) {
    await answer(page, () => page.locator(".cell.legal").first().click());
  }
  await says(page, "#turn", "Your move");
  await press(page, "Yield this game");
  await press(page, "Yield it");
  await says(page, "#turn", /random wins because .* yielded\./);
  await says(page, "#controls", "The match is over.");

  const { players, log } = (await latest(url)).score;
  assert.deepEqual([players[0].name, players[0].forfeits], [NASTY, 0]);
  assert.equal(players[0].tokens + players[1].tokens, 320);
  assert.match(run(["verify", `logs/${log}`], cwd), /verified 2 games/);
  await page
    .getByRole("region", { name: "Controls" })
    .getByRole("link", { name: "Replay" })
    .click();
  await says(page, "#score", NASTY);
  assert.equal(await page.locator("main img").count(), 0);
});

test("one person plays by keyboard alone, and another by touch on a phone", async (t) => {
  const { page, url } = await gui(t, "/watch");
  await startMatch(url, { players: [{ kind: "human" }, { kind: "human" }] });
  const tabTo = (selector) =>
    eventually(selector, async () => {
      await page.keyboard.press("Tab");
      return page.evaluate((selector) => document.activeElement.matches(selector), selector);
    });
  await tabTo(".seat[data-seat='1'] button");
  await page.keyboard.press("Enter");
  await says(page, "#lobby", "yours");
  const phone = await open(t, `${url}/join`, {
    viewport: { width: 360, height: 700 },
    hasTouch: true,
    isMobile: true,
  });
  await says(phone, "#choices", "taken by human");
  await phone.fill("#name", "Cy");
  await phone.tap("#sit");
  await says(page, "#turn", "Your move");
  await tabTo(".cell");
  for (const [keys, reply] of [
    [["Enter"], "1,0"],
    [["ArrowRight", " "], "1,1"],
    [["End", "Enter"]],
  ]) {
    await says(page, "#turn", "Your move");
    for (const key of keys) await page.keyboard.press(key);
    if (!reply) break;
    await says(phone, "#turn", "Your move");
    await says(page, "#turn", "Cy to move");
    await phone.tap(`.cell[aria-label="${reply}: empty"]`);
  }
  await says(phone, "#turn", "human wins with a line");
  assert.deepEqual((await latest(url)).frame.board, ["111", "22.", "..."]);
});

test("a seat is playable even if its key comes after its first turn", async (t) => {
  const { page, url } = await gui(t, "/watch");
  await page.route("**/seats/1", async (route) => {
    const response = await route.fetch();
    await says(page, "#turn", "human to move");
    await eventually("the turn", async () => (await latest(url)).seats[0].asked);
    await page.waitForTimeout(500);
    await route.fulfill({ response });
  });
  await startMatch(url, { players: [{ kind: "human" }, { kind: "random" }] });
  await press(page, "Play here");
  await says(page, "#turn", "Your move");
});

test("every page fits a phone and a projector, in light and dark", async (t) => {
  const { page, url, controlLink } = await gui(t, "/watch");
  await page.goto(await controlLink());
  await page.goto(`${url}/watch`);
  const players = Array.from({ length: 9 }, () => ({ kind: "random", name: "W".repeat(40) }));
  // A line of three is always made on this board, so the result has a winner's name in it.
  await startMatch(url, { size: 20, line: 3, games: 3, betting: true, block: "winning", players });
  await says(page, "#controls", "The match is over.");
  const replay = `/replay?ply=end&log=${(await latest(url)).score.log}`;
  const pages = {
    "/": "#games .cell",
    "/setup": "#command:not(:empty)",
    "/class/new": "#games .cell",
    "/student": "#idle:not([hidden])",
    "/watch": ".cell",
    "/wire": "#lines li",
    "/join": "#about:not(:empty)",
    "/replay": "#logs tr",
    [replay]: ".cell",
    "/nim": ".cell.legal",
    "/nim/project": ".cell",
    "/nim/source": "pre",
  };
  for (const [path, drawn] of Object.entries(pages)) {
    await page.goto(url + path);
    await page.locator(drawn).first().waitFor();
    for (const [width, height] of [
      [360, 700],
      [1024, 768],
      [1920, 1080],
    ]) {
      await page.setViewportSize({ width, height });
      const used = await page.evaluate(() => document.documentElement.scrollWidth);
      assert.ok(used <= width, `${path} takes ${used} of ${width} pixels`);
    }
  }
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  await says(page, "#theme", "Light theme");
  assert.notEqual(await background(), light);
  await press(page, "Light theme");
  await page.reload();
  assert.equal(await background(), light);
});
