// The lobby, the live standings and the report.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { says } from "./pages.js";
import { REFEREE, eventually, folder, launch, open, run, start } from "./support.js";

const HOSTILE = "<img src=x onerror=alert(1)>";

/** Starts a class of Ann, Bo and an absent student, with its page at `http`. */
async function startClass(t, http) {
  const cwd = folder();
  writeFileSync(join(cwd, "class.csv"), `name,player\nAnn,remote\nBo,remote\n${HOSTILE},remote\n`);
  const args = `tournament ttt3 --roster class.csv --games 4 --port 0 --seat-keys --out out`;
  const referee = await start(t, [...args.split(" "), "--http", http], cwd);
  const { seats } = JSON.parse(readFileSync(join(cwd, "out/seats.json"), "utf8"));
  const arrive = ({ port, key }) => {
    const args = ["agent", "--connect", `127.0.0.1:${port}`, "--key", key, "--again"];
    launch(t, REFEREE, args, { stdio: "ignore" });
  };
  return { ...referee, seats, arrive };
}

function openReport(t, args, options) {
  const cwd = folder();
  run(["tournament", ...args.split(" "), "--out", "out"], cwd);
  const url = pathToFileURL(join(cwd, "out/report.html")).href;
  return open(t, url, { offline: true, ...options });
}

test("the teacher sees who is connected, starts the round and gets the standings", async (t) => {
  const { controlLink, seats, arrive, exited } = await startClass(t, "0");
  const page = await open(t, await controlLink());
  await page.getByText("0 of 3 connected").waitFor();
  await page.getByText(HOSTILE).waitFor();
  seats.slice(0, 2).forEach(arrive);
  await page.getByText("2 of 3 connected").waitFor();
  assert.equal(await page.locator("#count").textContent(), "0 of 12 games");

  assert.ok(!(await page.content()).includes(seats[0].key));
  await page.getByLabel("show the key and link of Ann").click();
  await page.getByText(seats[0].key).waitFor();
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "Start the round" }).click();
  await page.getByText("The round is over, with games left to play").waitFor();
  assert.deepEqual(await exited, [0, null]);
  assert.equal(await page.locator("#count").textContent(), "4 of 12 games");
  assert.equal(await page.locator("#standings tbody th").last().textContent(), HOSTILE);
  assert.equal(await page.locator("#games [name=game] option").count(), 4);
});

test("on a network, only the control link starts the round or reads a key", async (t) => {
  const { url, seats, arrive, controlLink, cwd } = await startClass(t, "0.0.0.0:0");
  const student = await open(t, url);
  await student.getByText("Waiting for the teacher").waitFor();
  assert.equal(await student.locator("#lobby button:visible").count(), 0);
  assert.equal((await fetch(`${url}/api/tournament/keys`)).status, 403);
  assert.equal((await fetch(`${url}/api/tournament/start`, { method: "POST" })).status, 403);
  const state = await (await fetch(`${url}/api/tournament`)).text();
  const { seed } = JSON.parse(readFileSync(join(cwd, "out/tournament.json"), "utf8"));
  assert.ok(state.includes("Ann") && !state.includes(seats[0].key) && !state.includes(seed));
  assert.match(await (await fetch(`${url}/starters/player.py`)).text(), /def choose_move/);

  const teacher = await open(t, await controlLink());
  await teacher.getByRole("button", { name: "Start the round" }).click();
  await student.getByText("Nobody who is here has a game to play. The round waits for Ann").waitFor();
  seats.slice(0, 2).forEach(arrive);
  await student.getByText("The round is over").waitFor();
});

test("the standings change while a tournament is played", async (t) => {
  const args = "tournament --player random --player alphabeta --games 100000 --batch 2";
  const { url } = await start(t, [...args.split(" "), "--pause", "0.02", "--http", "0"]);
  const page = await open(t, url);
  await page.locator("#games").waitFor();
  const points = () => page.locator("#standings .points").first().textContent();
  const before = await points();
  await eventually("more points", async () => (await points()) !== before);
});

test("with no page open, a request gets the standings and games as they are now", async (t) => {
  const args = "tournament --player random --player alphabeta --games 100000 --batch 2";
  const { url } = await start(t, [...args.split(" "), "--pause", "0.02", "--http", "0"]);
  const get = async (path) => (await fetch(`${url}/api/tournament${path}`)).json();
  const before = (await get("")).report.games;
  await eventually("more games", async () => (await get("")).report.games > before);
  const [first] = await get("/games");
  assert.deepEqual(first.players.toSorted(), ["alphabeta", "random"]);
});

test("the report stands alone, names a fault and steps through a game", async (t) => {
  const players = "--player alphabeta --player random --player typo=cmd:no-such-bot";
  const page = await openReport(t, `--size 4 --games 10 --first 1 --seed 1 ${players}`);
  await page.getByText("Final standings").waitFor();
  const names = await page.locator("#standings tbody th").allTextContents();
  assert.deepEqual(names, ["alphabeta", "random", "typo"]);
  assert.equal(await page.locator("#standings .whisker").count(), 3);
  const lastRow = await page.locator("#cross tbody tr").last().locator("td").allTextContents();
  assert.deepEqual(lastRow, ["0.0", "0.0", ""]);
  assert.match(await page.locator("#time-and-forfeits").textContent(), /no-such-bot/);
  assert.doesNotMatch(await page.locator("main").innerText(), /NaN|Infinity|undefined|null/);

  await says(page, "#games .last-turn", /^The end, after 5 turns: alphabeta wins with a line/);
  assert.ok((await page.locator("#games .board .winning").count()) >= 3);
  await page.getByRole("button", { name: "Start" }).click();
  await page.getByRole("button", { name: "Next" }).press("Enter");
  await page.getByText(/^Turn 2 of 5: random is to move, and plays/).waitFor();
  assert.equal(await page.locator("#games .board .mark").count(), 1);
});

test("a test at Nim reads on a phone", async (t) => {
  const viewport = { width: 375, height: 700 };
  const page = await openReport(t, "nim --player nimsum --player random --sprt 0,99", { viewport });
  await page.getByText("H1 accepted").waitFor();
  await says(page, "#games .last-turn", /wins with the last stone\.$/);
  assert.equal(await page.locator("#games .board .counter").count(), 0);
  assert.equal(await page.locator("html").evaluate((html) => html.scrollWidth), viewport.width);
});

test("a gauntlet's report says how it is ranked, and gives the digest", async (t) => {
  const players = "--player weak=alphabeta:depth=1 --player alphabeta --player alphabeta";
  const page = await openReport(t, `--gauntlet ${players} --player cmd:no-such-bot --games 10`);
  await page.getByText("Ranked by rating").waitFor();
  const headings = await page.locator("#standings thead th").allTextContents();
  const cells = await page.locator("#standings tr:has(th[title=weak]) > *").allTextContents();
  assert.equal(cells[headings.indexOf("By forfeit")], "10");
  assert.match(await page.locator(".digest").textContent(), /: [0-9a-f]{64}$/);
});
