// Only names come out of a roster, and none is cut.

import assert from "node:assert/strict";
import { test } from "node:test";
import { press, says, startMatch, text } from "./pages.js";
import { openClass } from "./students.js";
import { eventually, open, start } from "./support.js";

const LONG = "María del Carmen Fernanda García-Valdecasas y López de Haro";

/** Takes the console's word of the request that `page` has just had refused. */
const takeRefusal = (page) => eventually("the refusal", () => page.problems.splice(0).length);

test("only the names of an export reach the form and the lobby", async (t) => {
  const { url, controlLink } = await start(t, "gui --no-open --http 127.0.0.1:0 --port 0".split(" "));
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await open(t, `${url}/class/new${new URL(await controlLink()).hash}`, { permissions });
  const shows = (names) => eventually(names, async () => (await page.inputValue("#names")) === names);
  const paste = async (rows) => {
    await page.evaluate((rows) => navigator.clipboard.writeText(rows), rows);
    await page.fill("#names", "");
    await page.press("#names", "Control+V");
  };

  const canvas = 'Student,ID,Section,Current Score\n    Points Possible,,,\n"Yu, Bo",12,A,93.5\n"Student, Test",14,A,';
  await page.setInputFiles("#file", { name: "canvas.csv", mimeType: "text/csv", buffer: Buffer.from(canvas) });
  await shows("Bo Yu");

  await paste("Ann\tLee\t100675\tann@example.org");
  await says(page, "#refusal", "Row 1 may hold more than a name");
  await takeRefusal(page);

  const rows = ["First name\tSurname\tID number", "Ann\tLee\t100675", "Ann\tLee\t100676", `${LONG}\tRuiz\t100677`];
  await paste(rows.join("\n"));
  const names = ["Ann Lee", "Ann Lee #2", `${LONG} Ruiz`];
  await shows(names.join("\n"));
  await press(page, "Open the lobby");
  await says(page, "#present", "0 of 3 connected");
  assert.equal(await text(page, "#lobby-entries .name"), names.join("\n"));
});

test("a typed name is whole, or is refused and left in its box", async (t) => {
  const { page, url } = await openClass(t, "practice", ["Ann"]);
  const typeTooLongThenLong = async (box, submit) => {
    await page.click(box);
    await page.keyboard.insertText("x".repeat(101));
    await submit();
    await says(page, "#problem", "has 101 characters, and the limit is 100");
    await takeRefusal(page);
    assert.equal((await page.inputValue(box)).length, 101);
    await page.fill(box, LONG);
    await submit();
  };
  await typeTooLongThenLong("#late-name", () => press(page, "Add"));
  await says(page, "#lobby-entries", LONG);

  const id = await startMatch(url, { preset: "ttt1", players: [{ kind: "remote" }, { kind: "random" }] });
  await page.goto(`${url}/join?match=${id}`);
  await page.locator("#name").waitFor();
  await typeTooLongThenLong("#name", () => page.press("#name", "Enter"));
  await says(page, "#score", LONG);
});
