// A ladder's pages, as a student, a visitor and the teacher use them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { BROKEN, assertFits, bot, classOf, drop, enter, linkOf, pick, startLadder, wasRefused } from "./ladder.js";
import { NASTY, PHONE, loadsAfter, press, says, text } from "./pages.js";
import { eventually, open } from "./support.js";

const LONG = "Maximiliana-Wilhelmina".repeat(4);

test("a student on a phone uploads, fails, chooses a version and reviews a lost game", async (t) => {
  const cwd = classOf(LONG);
  const { url } = await startLadder(t, cwd, "127.0.0.1:0", "--deadline", "2099-03-01 17:00[Asia/Tokyo]");
  const page = await open(t, linkOf(cwd, 0), PHONE);
  await says(page, "#standing", "You have no version that plays");
  assert.equal(page.url(), `${url}/ladder/me`);
  await says(page, "#command", `.py --to "${linkOf(cwd, 0)}"`);
  await assertFits(page);
  await enter(page, bot("first"));

  await drop(page, [["bot.py", BROKEN]]);
  await says(page, "#upload-status", "Version 2 has failed its trial: see why below. Version 1 plays on.");
  await says(page, '[data-version="2"] pre:visible', "NameError");
  await drop(page, [["bot.py", BROKEN], ["helper.py", ""]]);
  await says(page, "#upload-status", "Put the folder or the files in a zip");
  await enter(page, bot("third"), 3);
  await page.getByLabel("Play this one: version 1").click();
  await says(page, "#standing", "Version 1 is rated");
  await pick(page, bot("third"), "bot (1).py");
  await says(page, "#upload-status", "That is version 3 again");

  await page.reload();
  await says(page, "#standing", "Version 3 is rated");
  await page.locator("#graph svg polyline").first().waitFor({ state: "attached" });
  await assertFits(page);
  await page.locator("#lost-games a").first().click();
  await says(page, ".review [aria-current=true]", "into a loss");
  await assertFits(page);
  await page.goBack();
  await says(page, "#name", LONG);

  for (const path of ["/", "/ladder/me", "/ladder/game?match=1&game=1"]) {
    await page.goto(url + path);
    await says(page, "#deadline", "Sunday 1 March 2099, 17:00 (Asia/Tokyo)");
  }
  await page.goto(url);
  await says(page, "#standings .own", LONG);
  await assertFits(page);
});

test("a visitor follows the leaderboard through a crash, and sees a game with no review", async (t) => {
  const cwd = classOf(NASTY, "Bo");
  const first = await startLadder(t, cwd);
  const [board, student] = [await open(t, first.url), await open(t, linkOf(cwd, 0))];
  await says(board, "#summary", "0 of 2 students have a bot that plays");
  await enter(student, bot("a"));
  await says(board, "#standings", `${NASTY} v1`);

  await first.kill();
  await says(board, "#problem", "does not answer");
  await pick(student, bot("b"));
  await says(student, "#upload-status", "bot.py was not uploaded");
  await startLadder(t, cwd, new URL(first.url).host);
  await enter(student, bot("b"), 2);
  await says(board, "#standings", `${NASTY} v2`);
  await eventually("the problem to go", async () => (await text(board, "#problem")) === "");

  // The list stands still while the pointer is over it.
  await board.locator("#recent").hover();
  await board.locator("#recent a").first().click();
  await says(board, "#stepper", `${NASTY} v`);
  assert.equal(await board.locator(".review:visible").count(), 0);
});

test("a shared computer forgets a student, and takes the next one's pasted link", async (t) => {
  const cwd = classOf("Ann", "Bo");
  const { url } = await startLadder(t, cwd);
  const page = await open(t, linkOf(cwd, 0));
  await says(page, "#name", "Ann");
  await page.getByRole("link", { name: "Leaderboard" }).click();
  await page.getByRole("link", { name: "My bot" }).click();
  await says(page, "#name", "Ann");
  await loadsAfter(page, () => press(page, "Forget me on this computer"));
  await page.goBack();
  await page.goBack();
  await says(page, "#no-key:visible", "Open your own link");

  await page.fill("#link", ` ${linkOf(cwd, 1)} `);
  await press(page, "Open");
  await says(page, "#name:visible", "Bo");
  await page.goto(`${url}/ladder/teacher`);
  await says(page, "#no-link:visible", "It needs the control link");
  await wasRefused(page, 403);
});

test("the teacher sees who needs help, renews a key, removes a student and closes the ladder", async (t) => {
  const cwd = classOf("Ann", "Bo", LONG);
  const ladder = await startLadder(t, cwd, "127.0.0.1:0", "--games", "2");
  const teacher = await open(t, await ladder.controlLink(), PHONE);
  const [ann, bo] = [await open(t, linkOf(cwd, 0)), await open(t, linkOf(cwd, 1))];
  await says(teacher, "#missing-heading", "3 of 3 have nothing that works");
  await enter(ann, bot("a"));
  await pick(bo, BROKEN);
  await says(teacher, "#missing li:first-child", /^BoVersion 1, .* failed/);
  await says(teacher, "#missing-heading", "2 of 3");
  await assertFits(teacher);

  const pressFor = (name, button) => teacher.locator(".student", { hasText: name }).getByRole("button", { name: button }).click();
  const answer = (name) => teacher.locator("dialog").getByRole("button", { name, exact: true }).click();
  await pressFor(/^Bo /, "Renew key");
  await answer("Renew the key");
  await answer("Close");
  await says(bo, "#why-no-key:visible", "has been replaced");
  await wasRefused(bo, 403);
  await enter(await open(t, linkOf(cwd, 1)), bot("b"), 2);
  await pressFor(LONG, "Remove");
  await answer("Remove");
  await says(teacher, "#missing-heading", "Everyone has a version that works");

  const board = await open(t, ladder.url, PHONE);
  await teacher.click("#aliases");
  await says(board, "#summary", "The names are aliases");
  await says(ann, "#standing", "The leaderboard calls you");
  assert.doesNotMatch(await text(board, "#standings th"), /Ann/);

  await teacher.fill("#new-deadline", "2020-01-01T12:00");
  await press(teacher, "Set the deadline");
  await answer("Go ahead");
  await says(board, "#final-state", "From a fresh round robin");
  await assertFits(board);
  await says(ann, "#standing", "in the final standings");
  assert.ok(await ann.locator("#pick").isHidden());
  await teacher.getByRole("link", { name: "The report of the final round robin" }).click();
  await says(teacher, "#standings", "Ann");
  await says(teacher, "#deadline", "Uploads closed on Wednesday 1 January 2020, 12:00");
});
