// The three tutorials, followed from the Linux wheel. `.ci/tutorials` runs this in a network
// namespace, so that their commands can have the ports that they name.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { linkOf } from "../browser/ladder.js";
import { answer, cell, myTurn, press, says } from "../browser/pages.js";
import { folder, open, start } from "../browser/support.js";
import { WHEELS, unpack } from "../wheels/wheels.js";
import { Reader } from "./reader.js";

/** It guards against hangs. */
const PATIENCE = { timeout: 900_000 };
const LAPTOP = { viewport: { width: 1100, height: 640 } };

const { name, program } = unpack("manylinux");
const WHEEL = join(WHEELS, name);

/** A student's ladder is their teacher's, and runs elsewhere. Gives a link to it. */
async function teachersLadder(t, handout) {
  const cwd = folder();
  cpSync(handout, cwd, { recursive: true });
  writeFileSync(`${cwd}/class.csv`, "name\nStudent One\n");
  await start(t, ["ladder", "assignment.toml", "--roster", "class.csv", "--http", "0"], cwd, program);
  return linkOf(cwd, 0);
}

test("a teacher goes from a game of their own to marks that can be imported", PATIENCE, async (t) => {
  const teacher = new Reader(t, "first-assignment.md");
  cpSync(WHEELS, `${teacher.cwd}/wheels`, { recursive: true });

  await teacher.followUntil("referee gui");
  const gui = await teacher.startOne();
  const page = await open(t, gui.url, LAPTOP);
  await page.getByLabel("Play Domineering").click();
  await says(page, "#turn", "Your move");
  await cell(page, 2, 1).click();
  await answer(page, () => cell(page, 3, 1).click());
  await page.locator("#turns li").nth(1).waitFor();
  await teacher.photograph(page, "own-game.png");
  await gui.pressCtrlC();

  await teacher.followUntil("class-copy");
  assert.match(teacher.printed, /submission +100 /);

  await teacher.followUntil("referee ladder");
  const ladder = await teacher.startOne();
  await page.goto(readFileSync(`${teacher.cwd}/ladder/control-link.txt`, "utf8").trim());
  await says(page, "main", "Deadline");
  teacher.placeholders.LINK = linkOf(teacher.cwd, 0);
  await teacher.followUntil("mkdir submissions");
  await page.goto(ladder.url);
  await says(page, "#standings", "Student One");
  await says(page, "#recent", "Student One");
  await page.locator("#standings", { hasNotText: "provisional" }).waitFor();
  await teacher.photograph(page, "ladder.png");
  await ladder.pressCtrlC();

  await teacher.followToTheEnd();
  assert.match(teacher.printed, /101,A,100\s+.*102,A,0\s*$/);
  await page.goto(`file://${teacher.cwd}/grades/feedback/twostudent-102.html`);
  await says(page, "#marks", /^0 of 100/);
  await teacher.photograph(page, "feedback.png");
});

test("a student goes from installing to a rating", PATIENCE, async (t) => {
  const student = new Reader(t, "first-bot.md");
  student.placeholders.WHEEL = WHEEL;

  await student.followUntil("--player human");
  const match = await student.startOne();
  const page = await open(t, match.url, LAPTOP);
  await press(page, "Play here");
  await says(page, "#turn", "Your move");
  await student.photograph(page, "play.png");
  while (await myTurn(page, "#controls", /The match is over/)) {
    await answer(page, () => page.locator(".cell.legal").first().click());
  }
  assert.equal((await match.closed)[0], 0, match.output());

  await student.followUntil("referee debug");
  await student.followOne("p state\nn\nc\n");
  assert.match(student.printed, /board=.*which is legal/s);

  await student.followUntil("referee submit");
  assert.match(student.printed, /submission +40 /);
  student.placeholders.LINK = await teachersLadder(t, student.cwd);
  await student.followToTheEnd();
  await page.goto(student.placeholders.LINK);
  await says(page, "#standing", "Version 1 is rated");
  await page.locator("#standing", { hasNotText: "provisional" }).waitFor();
  await page.locator("#lost-games a").first().waitFor();
  await student.photograph(page, "student.png");
});

test("a bot author goes from a program to a tournament on two machines", PATIENCE, async (t) => {
  const author = new Reader(t, "first-tournament.md");
  author.placeholders.WHEEL = WHEEL;

  await author.followUntil("--shard 1/2");
  assert.match(author.printed, /H1 accepted/);
  const [first, second] = [author.cwd, folder()];
  cpSync(first, second, { recursive: true });
  await author.followUntil("--shard 2/2");
  author.cwd = second;
  await author.followUntil("referee standings");
  author.cwd = first;
  cpSync(`${second}/two`, `${first}/two`, { recursive: true });
  await author.followToTheEnd();
  assert.match(author.printed, /\n600 games\n/);

  const page = await open(t, `file://${first}/cup/report.html`, LAPTOP);
  await says(page, "main", "alphabeta:level=2");
  await author.photograph(page, "report.png");
});
