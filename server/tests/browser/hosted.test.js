// Games from a rules file: the examples are played by mouse, touch and keyboard.

import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { test } from "node:test";
import { NASTY, PHONE, answer, cell, labels, latest, press, says, text } from "./pages.js";
import { REFEREE, folder, launch, open, run, start } from "./support.js";

const example = (name) => resolve(import.meta.dirname, "../../../examples/games", name);

const gui = (t, ...games) => start(t, ["gui", "--no-open", "--http", "127.0.0.1:0", ...games]);

/** Starts a match between two people at the one browser, from the Set up page. */
async function twoPeople(t, games, options) {
  const referee = await gui(t, ...games);
  const page = await open(t, `${referee.url}/setup`, options);
  for (const seat of [1, 2]) await page.selectOption(`[name=kind${seat}]`, "human");
  await page.locator("#pause").fill("0");
  await press(page, "Start");
  await says(page, "#turn", "to move");
  return { ...referee, page };
}

/** Waits until `turns` have been taken, and the page may take the next. */
async function myMoveAfter(page, turns) {
  await page.locator("#turns li").nth(turns - 1).waitFor();
  await says(page, "#turn", /Your move|to move/);
}

test("Hex is clicked to its end, with a swap and a reload, and replayed with no rules", async (t) => {
  const { page, url, cwd } = await twoPeople(t, [example("hex.py"), "--param", "size=2"]);
  await says(page, "#rules", "X joins the top to the bottom");
  assert.equal(await page.locator(".selectable").count(), 0, "every empty cell is a move, so none is pointed out");
  await answer(page, () => cell(page, 0, 1).click());
  await says(page, "#turn", /to move as .O/);
  await answer(page, () => press(page, "swap"));
  await page.reload();
  await myMoveAfter(page, 2);
  await answer(page, () => cell(page, 0, 0).click());
  await myMoveAfter(page, 3);
  await answer(page, () => cell(page, 1, 1).click());
  await says(page, "#controls", "The match is over.");
  const board = ["a1: X", "b1: empty", "a2: O", "b2: O, last"];
  assert.deepEqual(await labels(page, ".cell"), board);
  assert.equal(await cell(page, 1, 1).locator(".mark").getAttribute("data-seat"), "2");

  const replay = await open(t, `${(await gui(t)).url}/replay`);
  await replay.setInputFiles("#file", join(cwd, "logs", (await latest(url)).score.log));
  await says(replay, "#verdict", /No rules were run.*--rules hex\.py/);
  await press(replay, "The end");
  assert.deepEqual(await labels(replay, ".cell"), board);
  await replay.locator("#turns li", { hasText: "swap" }).click();
  assert.deepEqual(await labels(replay, ".cell:has(.text)"), ["b1: X, last"]);
});

test("Ataxx is played by touch, with a piece and then its cell", async (t) => {
  const { page } = await twoPeople(t, [example("ataxx.py"), "--max-moves", "2"], { ...PHONE, hasTouch: true });
  await cell(page, 0, 0).tap();
  await answer(page, () => cell(page, 0, 2).tap());
  await myMoveAfter(page, 1);
  await cell(page, 0, 6).tap();
  await answer(page, () => cell(page, 1, 5).tap());
  await says(page, "#turn", "It is a draw: at the limit of moves");
  assert.match(await text(page, "#turns"), /a1-c1.*g1-f2/);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});

test("Kalah is played by keyboard, and a seat may move twice", async (t) => {
  const { page, url } = await twoPeople(t, [example("kalah.py"), "--max-moves", "2"]);
  const keys = async (...all) => {
    for (const key of all) await page.keyboard.press(key);
  };
  await cell(page, 0, 0).focus();
  await answer(page, () => keys("ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight", "ArrowRight", "Enter"));
  await myMoveAfter(page, 1);
  await answer(page, () => keys("ArrowRight", " "));
  await says(page, "#controls", "The match is over.");
  assert.deepEqual((await latest(url)).turns, [{ seat: 1, move: 3 }, { seat: 1, move: 4 }]);
  assert.equal(await cell(page, 1, 7).textContent(), "2");
});

test("Pig shows its text and each roll, and is played by buttons from `run`", async (t) => {
  const words = "--param goal=8 --player human --player random --seed dice --http 0 --stay";
  const { url } = await start(t, ["run", example("pig.py"), ...words.split(" ")]);
  const page = await open(t, url);
  await press(page, "Play here");
  const next = page.locator(".move-buttons button, #ending:not([hidden])");
  for (await next.first().waitFor(); await page.locator("#ending").isHidden(); await next.first().waitFor()) {
    const [, roll] = (await text(page, ".text-picture")).match(/\nA rolled a (\d)/);
    assert.equal(await text(page, ".chance"), `Rolled: ${roll}`);
    const turn = page.locator("#turns li").nth(await page.locator("#turns li").count());
    await next.last().click();
    assert.match(await turn.textContent(), new RegExp(`Rolled: ${roll}(hold|pass)$`));
  }
  await says(page, "#turn", "wins by the rules");
});

test("one of many moves is found by typing, and a game's own text stays text", async (t) => {
  const rules = join(folder(), "pick.py");
  writeFileSync(
    rules,
    `class Pick:
    """${NASTY}"""
    initial = ()
    def to_move(self, state): return ["${NASTY}", "b"][len(state) % 2]
    def actions(self, state): return [*range(3000), "${NASTY}" * 2000, 2**60 + 1][len(state):]
    def result(self, state, move): return (*state, move)
    def terminal_test(self, state): return len(state) == 2
    def utility(self, state, player): return 0
    def display(self, state): print("${NASTY}", *state)
`,
  );
  const { page, url } = await twoPeople(t, [rules]);
  for (const part of ["#rules", "#turn", "#score", ".text-picture", ".move-buttons"]) await says(page, part, NASTY);
  // The turn is over 64 KiB, and its last move is more than JavaScript can hold.
  await page.locator(".move-search").fill("299");
  assert.equal(await page.locator(".move-buttons button").count(), 13);
  await page.keyboard.press("Enter");
  await myMoveAfter(page, 1);
  await page.keyboard.type("11529");
  await page.keyboard.press("Enter");
  await says(page, ".text-picture", "299 1152921504606846977");
  await page.goto(`${url}/wire`);
  await says(page, "#lines", /turn \d+ kB/);
  assert.equal(await page.locator("main img").count(), 0);
});

test("a student's command plays the function bot at a practice table", async (t) => {
  const referee = await gui(t, example("hex.py"), "--param", "size=3");
  const teacher = await open(t, await referee.controlLink());
  await teacher.getByRole("link", { name: "Practice tables" }).click();
  assert.equal(await teacher.locator("[name=house]:checked").inputValue(), "mcts");
  await teacher.check("[name=house][value='mcts:level=1']");
  await teacher.fill("#names", "Ann");
  await teacher.fill("#length", "1");
  await teacher.locator("#pause").fill("0");
  await press(teacher, "Open the tables");
  await says(teacher, "#present", "0 of 1");

  const page = await open(t, `${referee.url}/student?name=Ann`);
  await says(page, "#command", "--rules hex.py --player bot.py");
  const cwd = folder();
  copyFileSync(example("hex.py"), join(cwd, "hex.py"));
  const starter = await fetch(referee.url + (await page.getAttribute("#download", "href")));
  writeFileSync(join(cwd, "bot.py"), await starter.text());
  const env = { ...process.env, PATH: dirname(REFEREE) + delimiter + process.env.PATH };
  launch(t, "sh", ["-c", `exec ${await text(page, "#command")}`], { cwd, env, stdio: "ignore" });
  await says(page, "#results", /Forfeits0/);
  await says(page, "#board", "X");
});

test("a tournament's report steps through a board that grows", async (t) => {
  const cwd = folder();
  const rules = readFileSync(example("hex.py"), "utf8");
  const oneRowAtFirst = "return state.board[:1] if state == self.initial else state.board\n";
  writeFileSync(join(cwd, "hex.py"), rules.replace("return state.board\n", oneRowAtFirst).split("    def cells")[0]);
  run("tournament hex.py --param size=3 --player a=random --player b=random --games 2 --seed s --out cup".split(" "), cwd);
  const page = await open(t, `file://${cwd}/cup/report.html`);
  await says(page, ".seats", /as .X/);
  assert.equal(await page.locator(".cell").count(), 9);
  await press(page, "Start");
  assert.deepEqual(await labels(page, ".cell"), ["a1: empty", "b1: empty", "c1: empty"]);
});
