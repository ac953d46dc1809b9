// A `Board` on a page of its own, for tests that draw pictures which no game has to give.

import { startGui } from "./pages.js";
import { open } from "./support.js";

/** A picture whose cells are given by `cellAt(row, column)`; `more` has its other fields. */
export function picture(shape, rows, columns, cellAt = () => ({}), more = {}) {
  const cells = Array.from({ length: rows * columns }, (_, at) => cellAt(Math.floor(at / columns), at % columns));
  return { shape, rows, columns, cells, bands: [], ...more };
}

/**
 * Opens a page that has only a board. Returns the `page`, `made()` for the moves that have been
 * made since it was last called, and `draw(picture, legal, turnId)`, which draws for seat 1 of 2.
 */
export async function openBoard(t, options) {
  const { url } = await startGui(t);
  const page = await open(t, `${url}/replay`, options);
  await page.evaluate(async () => {
    const { Board } = await import("/assets/lib/board.js");
    const holder = Object.assign(document.createElement("div"), { id: "holder" });
    holder.style.maxWidth = "80vh";
    document.querySelector("main").hidden = true;
    document.body.append(holder);
    globalThis.made = [];
    globalThis.board = new Board(holder, (move) => globalThis.made.push(move));
  });
  const draw = (picture, legal = [], turnId = 1) =>
    page.evaluate((json) => globalThis.board.draw(...JSON.parse(json)), JSON.stringify([picture, 2, legal, 1, turnId]));
  return { page, draw, made: () => page.evaluate(() => globalThis.made.splice(0)) };
}
