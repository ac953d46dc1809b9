// Puts a board that can be stepped through above each game of the Nim project page.
// The referee draws the pictures from the game's own table, which a test plays against the real S1.

import { Board } from "../lib/board.js";
import { h, pageData } from "../lib/dom.js";

/** @import { Picture } from "../lib/types.js" */

/** @param {Picture} picture */
function stones({ rows, columns, cells }) {
  const pile = (/** @type {number} */ row) => cells.slice(row * columns, (row + 1) * columns);
  return Array.from({ length: rows }, (_, row) => pile(row).filter(({ piece }) => piece === "counter").length);
}

/**
 * @param {HTMLTableElement} table Its columns are: player, takes, pile, leaves and rule.
 * @param {Picture[]} pictures The start, and one after each row.
 */
function addSteps(table, pictures) {
  const rows = [...table.tBodies[0].rows];
  const moves = rows.map((row) => {
    const [player, take, pile, leaves, rule] = [...row.cells].map((cell) => cell.textContent ?? "");
    const why = rule ? `, by rule ${rule}` : "";
    return `${player} takes ${take} from pile ${pile}${why}, and leaves ${leaves}.`;
  });
  const captions = [`The start: (${stones(pictures[0])}).`, ...moves];

  let at = 0;
  const caption = h("span", { role: "status" });
  const back = h("button", { click: () => show(at - 1) }, "Back");
  const next = h("button", { class: "primary", click: () => show(at + 1) }, "Next move");
  const figure = h("figure", { class: "steps stack" });
  const board = new Board(figure);
  figure.append(h("div", { class: "row" }, back, next, caption));

  /** @param {number} step */
  function show(step) {
    at = Math.max(Math.min(step, moves.length), 0);
    board.draw(pictures[at], 2);
    caption.textContent = captions[at] + (at === moves.length ? " That was the last stone." : "");
    [back.ariaDisabled, next.ariaDisabled] = [String(at === 0), String(at === moves.length)];
    rows.forEach((row, index) => (row.ariaCurrent = index + 1 === at ? "step" : null));
  }
  rows.forEach((row, index) => row.addEventListener("click", () => show(index + 1)));
  table.before(figure);
  show(0);
}

const { games } = pageData();
[...document.querySelectorAll("table")]
  .filter((table) => table.rows[0].cells[3]?.textContent === "Leaves")
  .forEach((table, at) => addSteps(table, games[at]));
