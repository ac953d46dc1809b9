// Choosing a move: any JSON value, with one click, several, or a button.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openBoard, picture } from "./hand-made.js";
import { NASTY, PHONE, cell, press, says, sitDown, startGui, startMatch, text } from "./pages.js";
import { open } from "./support.js";

/** The move that clicks the cells `names`, such as "a1 b2". Its value and label are that text. */
function move(names, more = {}) {
  const clicks = names.split(" ").map((name) => [name[1] - 1, name.charCodeAt(0) - "a".charCodeAt(0)]);
  return { move: names, label: names, clicks, ...more };
}

/** The arguments of `draw` for a 4×4 board on which each of `moves` is legal, unless it is blocked. */
const turn = (moves, cellAt) => [
  picture("squares", 4, 4, cellAt, { moves }),
  moves.filter(({ blocked }) => !blocked).map(({ move }) => move),
];

const named = (page, name) => page.locator(`.cell[aria-label^="${name}:"]`);

async function click(page, names) {
  for (const name of names.split(" ")) await named(page, name).click();
}

/** The names of the cells that `selector` finds. */
const names = (page, selector) =>
  page.locator(selector).evaluateAll((cells) => cells.map((one) => one.ariaLabel.split(":")[0]).join(" "));

/** The selected cells, and those that are pointed out as next. */
const selection = async (page) => [
  await names(page, '.selected[aria-selected="true"]'),
  await names(page, ".selectable"),
];

const buttons = (page) => page.locator(".move-buttons button").allTextContents();

test("any JSON value is a move, and values that look alike are told apart", async (t) => {
  const { page, draw, made } = await openBoard(t);
  const legal = [0, "", false, [[1], [2]], { to: 1 }];
  const illegal = ["0", [], "false", [1, 2], { to: 2 }];
  await draw(
    picture("grid", 2, 5, (row, column) => ({ click: [legal, illegal][row][column] })),
    legal,
  );
  assert.equal(await page.locator(".cell.legal .hint").count(), 5);
  for (const one of await page.locator(".cell").all()) await one.click();
  assert.deepEqual(await made(), legal);
});

test("a falsy move is sent to the referee as a move, and not as a yield", async (t) => {
  const { url } = await startGui(t);
  const page = await open(t, `${url}/replay`);
  const id = await startMatch(url, { players: [{ kind: "human" }, { kind: "random" }] });
  await page.routeWebSocket(/live$/, (socket) => {
    socket.connectToServer().onMessage((text) => {
      const state = JSON.parse(text);
      if (state.frame) state.frame.picture.cells[0].click = 0;
      if (state.seats[0].asked) state.seats[0].asked.legal = [0];
      socket.send(JSON.stringify(state));
    });
  });
  await page.route(/answer$/, (route) => route.fulfill({ status: 204 }));
  await page.goto(`${url}/watch?match=${id}`);
  await sitDown(page, id, 1);
  const [request] = await Promise.all([page.waitForRequest(/answer$/), page.locator(".cell.legal").click()]);
  assert.deepEqual([request.postDataJSON().move, request.postDataJSON().yield], [0, undefined]);
});

test("a piece is moved with two clicks, and the first can be changed or taken back", async (t) => {
  const { page, draw, made } = await openBoard(t);
  const [board, legal] = turn(["a1 a2", "a1 b2", "c1 c2", "d1 d2"].map((names) => move(names)));
  await draw(board, legal.slice(0, 3));
  assert.deepEqual(await selection(page), ["", "a1 c1"]);
  await click(page, "a1");
  assert.deepEqual(await selection(page), ["a1", "a2 b2"]);
  assert.equal(await text(page, ".selection[aria-live]"), "Selected a1. Next: a2 or b2. Escape cancels.");
  await click(page, "d1 d2 c2");
  assert.deepEqual(await selection(page), ["a1", "a2 b2"]);
  await click(page, "c1");
  assert.deepEqual(await selection(page), ["c1", "c2"]);
  await click(page, "c1");
  assert.deepEqual(await selection(page), ["", "a1 c1"]);
  await click(page, "a1");
  await page.keyboard.press("Escape");
  assert.deepEqual(await selection(page), ["", "a1 c1"]);
  assert.deepEqual(await made(), []);
  await click(page, "a1 b2");
  assert.deepEqual(await made(), ["a1 b2"]);
  assert.deepEqual(await selection(page), ["", "a1 c1"]);
});

test("a selection outlasts a redraw, but not its turn", async (t) => {
  const { page, draw, made } = await openBoard(t);
  const [board, legal] = turn([move("a1 a2")]);
  await draw(board, legal, 1);
  await click(page, "a1");
  await draw(board, legal, 1);
  assert.deepEqual(await selection(page), ["a1", "a2"]);
  await draw(board, legal, 2);
  assert.deepEqual(await selection(page), ["", "a1"]);
  await click(page, "a1");
  await draw(board, [], 2);
  await click(page, "a2 a1");
  assert.deepEqual([await selection(page), await made()], [["", ""], []]);
});

test("a move may come back to a cell, and is taken back one click at a time", async (t) => {
  const { page, draw, made } = await openBoard(t);
  await draw(...turn([move("a1 c3 a1"), move("a1 c3 d4"), move("b1 b1")]));
  await click(page, "a1 c3 c3");
  assert.deepEqual(await selection(page), ["a1", "c3"]);
  await click(page, "c3 a1 b1 b1");
  assert.deepEqual(await made(), ["a1 c3 a1", "b1 b1"]);
});

test("buttons choose among moves that clicks cannot tell apart", async (t) => {
  const { page, draw, made } = await openBoard(t);
  const promotions = ["queen", NASTY].map((label) => move("d3 d4", { move: label, label }));
  const pass = { move: false, clicks: [], label: "Pass" };
  const ownClick = (row, column) => (row === 0 && column === 1 ? { click: 0 } : {});
  const [board, legal] = turn([move("a1 a3"), move("a1 a3 c3"), move("b1 b2"), ...promotions, pass], ownClick);
  await draw(board, [...legal, 0]);
  assert.deepEqual(await buttons(page), ["Pass"]);
  for (const [clicks, offered] of [
    ["a1 a3", ["a1 a3"]],
    ["d3 d4", ["queen", NASTY]],
    ["b1", ["Cell b1"]],
  ]) {
    await click(page, clicks);
    assert.deepEqual([await buttons(page), await made()], [offered, []]);
    await press(page, offered.at(-1));
    assert.equal((await made()).length, 1);
  }
  await click(page, "a1 a3 c3 d3 d4");
  await press(page, "queen");
  await click(page, "b1");
  await press(page, "Cell b1");
  await press(page, "Pass");
  assert.deepEqual(await made(), ["a1 a3 c3", "queen", 0, false]);
});

test("a blocked move is refused, by its clicks or by its button", async (t) => {
  const { page, draw, made } = await openBoard(t);
  const blocked = [move("a1 b2", { blocked: true }), { move: "swap", label: "Swap", blocked: true }];
  await draw(...turn([move("a1 a2"), ...blocked]));
  await page.getByRole("button", { name: "Swap", disabled: true }).press("Enter");
  assert.equal(await text(page, ".refusal"), "Swap is blocked for this turn.");
  await click(page, "a1");
  assert.deepEqual([await text(page, ".refusal"), await names(page, ".blocked")], ["", "b2"]);
  await click(page, "b2");
  assert.equal(await text(page, ".refusal"), "a1 b2 is blocked for this turn.");
  assert.deepEqual([await selection(page), await made()], [["a1", "a2"], []]);
  await click(page, "a2");
  assert.deepEqual([await text(page, ".refusal"), await made()], ["", ["a1 a2"]]);
});

test("the keyboard alone, or a finger alone, makes a move", async (t) => {
  const { page, draw, made } = await openBoard(t, { ...PHONE, hasTouch: true });
  await draw(...turn(["queen", "rook"].map((label) => move("b1 b2", { move: label, label }))));
  await cell(page, 0, 0).focus();
  for (const key of ["ArrowRight", "Enter", "ArrowDown", "Space", "Tab", "Tab", "Enter"])
    await page.keyboard.press(key);
  assert.deepEqual([await made(), await names(page, ":focus")], [["rook"], "b2"]);
  for (const name of ["b1", "b2"]) await named(page, name).tap();
  await page.getByRole("button", { name: "queen" }).tap();
  assert.deepEqual(await made(), ["queen"]);
});

test("a game with no board is played with its note and buttons", async (t) => {
  const { page, draw, made } = await openBoard(t, PHONE);
  const note = `  Total:   7\n${NASTY}\n${"-".repeat(200)}`;
  const moves = [0, 1, 2].map((move) => ({ move, clicks: [], label: `Add ${move}` }));
  await draw(picture("grid", 0, 0, undefined, { note, moves }), [0, 1]);
  assert.equal(await page.locator("#holder pre").innerText(), note);
  assert.match(await page.locator("#holder pre").evaluate((pre) => getComputedStyle(pre).fontFamily), /monospace/);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  assert.equal(await page.getByRole("grid").count(), 0);
  assert.deepEqual(await buttons(page), ["Add 0", "Add 1"]);
  await press(page, "Add 0");
  assert.deepEqual(await made(), [0]);
  // Even the only move that is left waits for its button.
  await draw(picture("grid", 0, 0, undefined, { note: "Total: 8", moves }), [2]);
  await says(page, "#holder pre", "Total: 8");
  assert.deepEqual([await buttons(page), await made()], [["Add 2"], []]);
});

test("one move is found among thousands that take three clicks", async (t) => {
  const { page, draw, made } = await openBoard(t);
  const moves = Array.from({ length: 4000 }, (_, at) => {
    const clicks = [
      [0, at % 10],
      [1 + (at % 40 >= 20), Math.floor(at / 10) % 2],
      [3 + Math.floor(at / 1000), Math.floor(at / 40) % 25],
    ];
    return { move: clicks, clicks, label: String(at) };
  });
  await draw(
    picture("squares", 7, 25, undefined, { moves }),
    moves.map(({ move }) => move),
  );
  await click(page, "c1 b3");
  assert.equal(await text(page, ".selection"), "Selected c1, then b3. Next: one of 100 cells. Escape cancels.");
  await click(page, "y7");
  assert.deepEqual(await made(), [
    [
      [0, 2],
      [2, 1],
      [6, 24],
    ],
  ]);
});
