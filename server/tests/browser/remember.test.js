// Forms are as they were left, after a reload and after Back.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gui, preset, press, says, startGui, text } from "./pages.js";
import { eventually, open } from "./support.js";

/** What each field of the page's form says. */
const fields = (page) =>
  page.locator("#form :is(input, select, textarea)").evaluateAll((all) => all.map((one) => [one.name, one.id, one.value, one.checked]));

test("Set up keeps its preset and its fields, until another preset is asked for", async (t) => {
  const { page, url } = await gui(t, "/setup?preset=ttt3M");
  await says(page, "#command", "ttt3M");
  await preset(page, "tttNxN");
  await page.check("[name=size][value=other]");
  await page.fill("[name=size_other]", "7");
  await page.check("#betting");
  await page.selectOption("[name=seats]", "3");
  await page.selectOption("[name=kind3]", "human");
  await page.fill("[name=name3]", "Zoë");
  await says(page, "#command", "Zoë");
  const [command, left] = [await text(page, "#command"), await fields(page)];
  await page.reload();
  await says(page, "#command", command);
  await press(page, "Start");
  await page.waitForURL(/watch/);
  await page.goBack();
  await says(page, "#command", command);
  assert.deepEqual(await fields(page), left);

  await page.goto(`${url}/setup?preset=tttNxN`);
  await says(page, "#command", /^referee run tttNxN( --pause 0.5)?$/);
  await page.fill("[name=name1]", "Ann");
  await preset(page, "ttt2");
  await page.reload();
  await says(page, "#command", /^referee run ttt2$/);
});

test("the class form keeps the fields that depend on others too", async (t) => {
  const link = await (await startGui(t)).controlLink();
  const page = await open(t, link.replace("/#", "/class/new?kind=practice#"));
  await says(page, "#open", "Open the tables");
  await page.check("[name=kind][value=tournament]");
  await page.check("[name=game][value=connect4]");
  await page.check("[name=house][value=random]");
  await page.fill("#length", "4");
  await page.fill("#names", "Ann\nBob");
  const left = await fields(page);
  await page.reload();
  await says(page, "#open", "Open the lobby");
  assert.deepEqual(await fields(page), left);
});

test("Nim keeps the piles that are set out, the typed ones and the opponent", async (t) => {
  const { page } = await gui(t, "/nim");
  const piles = () => text(page, "#board .count");
  await says(page, "#turn", "Your move");
  const drawn = await piles();
  await page.fill("#piles", "1,2");
  await page.check("[value=nimsum]");
  await page.reload();
  await says(page, "#progress", "against nim-sum");
  assert.deepEqual([await piles(), await page.inputValue("#piles")], [drawn, "1,2"]);
  await page.fill("#piles", "1,2,7");
  await press(page, "New match");
  await eventually("the piles", async () => (await piles()) === "1\n2\n7");
  await page.getByRole("link", { name: "Source code" }).click();
  await page.goBack();
  await says(page, "#turn", "Your move");
  assert.equal(await piles(), "1\n2\n7");
});
