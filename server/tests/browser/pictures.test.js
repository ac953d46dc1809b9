// How boards of hexagons and squares look, and cells with text.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openBoard, picture } from "./hand-made.js";
import { NASTY, PHONE, cell, labels } from "./pages.js";

const PROJECTOR = { viewport: { width: 1920, height: 1080 } };

async function centre(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2, width };
}

const assertNear = (found, expected, what) =>
  assert.ok(Math.abs(found - expected) < 1, `${what} is ${found} and not ${expected}`);

const style = (locator, name, pseudo) =>
  locator.evaluate((element, [name, pseudo]) => getComputedStyle(element, pseudo)[name], [name, pseudo]);

test("hexagons make a rhombus that fits, with its bands through their centres", async (t) => {
  for (const screen of [PHONE, PROJECTOR]) {
    const { page, draw } = await openBoard(t, screen);
    for (const [rows, columns] of [
      [3, 3],
      [9, 4],
      [19, 19],
    ]) {
      const ends = [
        [0, columns - 1],
        [rows - 1, 1],
      ];
      await draw(picture("hex", rows, columns, undefined, { bands: [ends] }));
      const [first, below] = [await centre(cell(page, 0, 0)), await centre(cell(page, 1, 0))];
      assertNear(below.x - first.x, first.width / 2, "the shift of a row");
      assertNear(Math.hypot(below.x - first.x, below.y - first.y), first.width, "the distance to the next row");

      const drawnEnds = await page
        .locator("#holder .bands path")
        .evaluate((path) =>
          [0, path.getTotalLength()]
            .map((at) => path.getPointAtLength(at).matrixTransform(path.getScreenCTM()))
            .map(({ x, y }) => ({ x, y })),
        );
      for (const [at, end] of ends.entries()) {
        const expected = await centre(cell(page, ...end));
        for (const axis of ["x", "y"]) assertNear(drawnEnds[at][axis], expected[axis], `a band's ${axis}`);
      }

      const holder = await page.locator("#holder").boundingBox();
      const last = await page.locator(".hexagon").last().boundingBox();
      assert.ok(
        last.x + last.width < holder.x + holder.width + 1 && last.y + last.height < holder.y + holder.height + 1,
      );
      assert.ok(parseFloat(await style(cell(page, 0, 0), "fontSize", "::after")) >= 10);
    }
  }
});

test("a click near a hexagon's tip is on that hexagon", async (t) => {
  const { page, draw, made } = await openBoard(t);
  const board = picture("hex", 3, 3, (row, column) => ({ click: `${row}${column}` }));
  await draw(
    board,
    board.cells.map(({ click }) => click),
  );
  const { x, y, width } = await centre(cell(page, 1, 1));
  for (const [right, down] of [
    [0, -0.53],
    [0, 0.53],
    [0.45, 0.42],
    [-0.45, -0.42],
  ]) {
    await page.mouse.click(x + right * width, y + down * width);
  }
  assert.deepEqual(await made(), ["11", "11", "21", "01"]);
});

test("columns are lettered from a, and rows numbered from 1 at the top", async (t) => {
  const { page, draw } = await openBoard(t);
  for (const [shape, letteredRow] of [
    ["hex", 0],
    ["squares", 1],
  ]) {
    await draw(picture(shape, 2, 28));
    const names = await labels(page, ".cell");
    assert.deepEqual([names[0], names[27], names[29]], ["a1: empty", "ab1: empty", "b2: empty"]);
    assert.equal(await style(cell(page, 1, 0), "content", "::before"), '"2"');
    assert.equal(await style(cell(page, letteredRow, 2), "content", "::after"), '"c"');
  }
});

test("text in a cell stays text, stays inside, and shows its owner without colour", async (t) => {
  const { page, draw } = await openBoard(t, PHONE);
  const cells = [{ text: "0" }, { text: "♞", piece: 1 }, { text: "♞", piece: 2 }, { text: NASTY.repeat(9) }];
  for (const shape of ["squares", "hex"]) {
    await draw(picture(shape, 1, 4));
    const empty = await page.locator(".board:visible").boundingBox();
    await draw(picture(shape, 1, 4, (_, column) => cells[column]));
    assert.deepEqual(
      await page.locator(".cell .text").allTextContents(),
      cells.map(({ text }) => text),
    );
    assert.deepEqual((await labels(page, ".cell")).slice(0, 3), ["a1: 0", "b1: X ♞", "c1: O ♞"]);
    assert.deepEqual(await page.locator(".board:visible").boundingBox(), empty);
    const long = cell(page, 0, 3);
    assert.ok((await centre(long.locator(".text"))).width <= (await centre(long)).width);

    const [first, second] = [cell(page, 0, 1), cell(page, 0, 2)];
    assert.notEqual(await first.locator(".mark").innerHTML(), await second.locator(".mark").innerHTML());
    for (const owned of [first, second]) {
      assert.equal(await style(owned.locator(".text"), "color"), await style(owned.locator(".mark"), "color"));
      assert.ok((await centre(owned.locator(".mark"))).width < (await centre(owned)).width / 3);
    }
  }
  await draw(picture("hex", 1, 4, () => ({ text: "5" })));
  assert.deepEqual(await page.locator(".cell").allTextContents(), ["5", "5", "5", "5"]);
});
