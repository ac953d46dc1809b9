// The first page, the Wire page and a class's pages, in Firefox.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startGui } from "../pages.js";
import { REFEREE, launch } from "../support.js";
import { click, open, says } from "./support.js";

test("a game is started from the first page, and its wire is shown", async (t) => {
  const { url } = await startGui(t);
  const page = await open(t, url);
  await click(page, "[aria-label='Play Othello']");
  await page.waitForSelector(".cell.legal");
  await page.goto(`${url}/wire`);
  await says(page, "#lines li", "welcome");
  await page.goto(`${url}/join`);
  await says(page, "#seated", "Seat 1 is yours");
  await page.goto(`${url}/setup`);
  await says(page, "#command", "referee run ttt1");
  await click(page, "#start");
  await says(page, "dialog", "Stop the match that is running?");
});

test("a tournament is opened, played and followed on a student's page", async (t) => {
  const { url, controlLink } = await startGui(t);
  const teacher = await open(t, (await controlLink()).replace("/#", "/class/new#"));
  await says(teacher, "#open", "Open the lobby");
  await teacher.type("#names", "Ann");
  await click(teacher, "[name=house][value=random]");
  await teacher.$eval("#length", (games) => (games.value = "2"));
  await click(teacher, "#open");
  await teacher.waitForSelector("#lobby-entries .port");
  const port = await teacher.$eval("#lobby-entries .port", (port) => port.textContent);
  launch(t, REFEREE, ["agent", "--connect", `127.0.0.1:${port}`, "--again"], { stdio: "ignore" });
  await click(teacher, "#start");
  await says(teacher, "#status", "Final standings");
  await says(teacher, "#standings", "Ann");

  const student = await open(t, `${url}/student?name=Ann`, { width: 390, height: 844 });
  await says(student, "#attendance", "It has played all of its games.");
  await says(student, "#wire .out", "bye");
  assert.ok(await student.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});
