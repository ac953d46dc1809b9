// Setting up a match, alone and for a class.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { gui, latest, preset, press, says, startMatch, text } from "./pages.js";
import { REFEREE, eventually, open, start } from "./support.js";

test("the first page has each game as a picture, to play or watch, and every preset", async (t) => {
  const { page, url } = await gui(t, "/");
  await says(page, "#games h2", "Othello");
  assert.equal(await text(page, "#games h2"), "Tic-tac-toe\nNim\nConnect Four\nOthello");
  for (const picture of await page.locator(".picture").all()) {
    assert.ok((await picture.locator(".mark").count()) >= 5);
  }
  await press(page, "Play Connect Four");
  await says(page, "#turn", "Your move");
  await page.goBack();
  await press(page, "Watch Nim");
  await press(page, "Stop it and start");
  await says(page, "#rules", "Nim");
  assert.equal((await latest(url)).pause, 0.5);
  await page.goto(url);
  await page.getByRole("link", { name: "ttt3M" }).click();
  await says(page, "#command", /^referee run ttt3M$/);
});

test("Enter in a name asks before it stops a match, and a second Enter stops nothing", async (t) => {
  const { page, url } = await gui(t, "/setup");
  const id = await startMatch(url, { players: [{ kind: "human" }, { kind: "random" }] });
  await page.press("[name=name1]", "Enter");
  await says(page, "dialog", "Stop the match that is running?");
  await page.keyboard.press("Enter");
  await page.locator("dialog").waitFor({ state: "detached" });
  const kept = await latest(url);
  assert.deepEqual([kept.id, kept.status], [id, "waiting"]);
  await page.press("[name=name1]", "Enter");
  await press(page, "Stop it and start");
  await says(page, "#controls", "The match is over.");
});

test("every preset starts with one click, and shows its own command", async (t) => {
  const { page, url } = await gui(t, "/setup");
  const names = await page.locator(".pick strong").allTextContents();
  const refusal = spawnSync(REFEREE, ["run", "none"], { encoding: "utf8" }).stderr;
  assert.ok(refusal.includes(`the presets are ${names.join(", ")};`), refusal);
  for (const name of names) {
    await preset(page, name);
    await says(page, "#command", new RegExp(`^referee run ${name}( --pause 0.5)?$`));
  }
  await press(page, "Start ttt2");
  await says(page, "#controls", "The match is over.");
  assert.equal((await latest(url)).score.draws, 100);
  await says(page, "#score", "Draws100100.0%");
});

test("the form makes a command that plays the same match", async (t) => {
  const { page, url, cwd } = await gui(t, "/setup", {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  await page.check("[name=size][value=other]");
  await page.fill("[name=size_other]", "7");
  await page.fill("#line", "9");
  await says(page, "#refusal", /^Line 9 does not fit/);
  await page.fill("#line", "");
  await page.fill("#move_time", "-1");
  await says(page, "#refusal", /^Invalid value '-1' for move time: use seconds/);
  await page.fill("#move_time", "90");
  await page.fill("#line", "4");
  await page.check("[name=games][value='10']");
  await page.fill("#pause", "0");
  await page.check("[name=block][value=winning]");
  await page.check("#betting");
  await page.fill("[name=ante]", "5");
  await page.selectOption("[name=on_draw]", "house");
  await page.selectOption("[name=seats]", "9");
  for (let seat = 1; seat <= 9; seat++) await page.selectOption(`[name=kind${seat}]`, "random");
  await page.fill("[name=name1]", "Ann's $HOME");
  await says(page, "#command", "HOME");
  await press(page, "Copy");
  const command = await eventually("the copy", () =>
    page.evaluate(() => navigator.clipboard.readText()),
  );
  assert.match(
    command,
    /^referee run ttt1 --size 7 --line 4 --games 10 --block winning --ante 5 --on-draw house --move-time 90 --player /,
  );

  await press(page, "Start");
  await says(page, "#controls", "The match is over.");
  const { rules, score } = await latest(url);
  const line =
    command.replace("referee", '"$0"') +
    " --log typed.jsonl --json >/dev/null && head -n 1 typed.jsonl";
  const typed = JSON.parse(spawnSync("sh", ["-c", line, REFEREE], { cwd }).stdout);
  assert.deepEqual(typed.rules, rules);
  assert.deepEqual(
    typed.players.map((p) => p.name),
    score.players.map((p) => p.name),
  );
  assert.equal(score.players[0].name, "Ann's $HOME");
});

test("a class: the teacher's secrets are masked, and a student joins by link", async (t) => {
  const referee = await start(t, ["gui", "--no-open", "--http", "0.0.0.0:0"]);
  const link = await referee.controlLink();
  const secret = link.split("=")[1];
  const teacher = await open(t, link);
  await teacher.getByRole("link", { name: "Set up", exact: true }).click();
  await says(teacher, "#class", "Your control link");
  assert.ok(!teacher.url().includes(secret) && !(await teacher.content()).includes(secret));
  await press(teacher, "Show the control link");
  await says(teacher, ".secret", secret);
  await teacher.selectOption("[name=kind1]", "human");
  await teacher.selectOption("[name=kind2]", "remote");
  await press(teacher, "Start");
  await says(teacher, "#lobby [data-seat='2'].seat", /free.*:\d+key••••••••/);
  const masked = await teacher.content();
  const keys = [];
  for (const seat of [1, 2]) {
    await press(teacher, `Show the key of seat ${seat}`);
    await says(teacher, `#lobby [data-seat='${seat}'] .secret`, /^\w{8}$/);
    keys.push(await text(teacher, `#lobby [data-seat='${seat}'] .secret`));
  }
  assert.ok(keys.every((key) => !masked.includes(key)));

  const coder = await open(t, `${referee.url}/join#seat=2&key=${keys[1]}`);
  await says(coder, "#command", new RegExp(`python3 player.py \\S+ \\d+ ${keys[1]}`));
  const [download] = await Promise.all([coder.waitForEvent("download"), coder.click("#download")]);
  await download.saveAs(`${referee.cwd}/player.py`);

  const student = await open(t, referee.url);
  await student.locator("#guest").waitFor();
  assert.equal(await student.locator("main button:visible").count(), 0);
  await student.click("#guest a[href='/join']");
  await student.fill("#name", "Bea");
  await student.fill("#key", keys[0]);
  await press(student, "Take the seat");
  await says(student, "#lobby [data-seat='1'].seat", "Bea✓ yours");
  await says(teacher, "#lobby [data-seat='1'].seat", "Bea✓ taken");
  assert.equal(await student.getByRole("button", { name: /Stop|Show the key/ }).count(), 0);
  await press(teacher, "Stop");
  await press(teacher, "Stop it");
  await says(student, "#controls", "asked from the browser");
});
