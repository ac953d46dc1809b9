// Puts a board that can be stepped through above each game of the Nim project page.
// The positions are read from the game's own table, which a test plays against the real S1.

import { Board } from "../lib/board.js";
import { h } from "../lib/dom.js";

/** @param {HTMLTableElement} table Its columns are: player, takes, pile, leaves and rule. */
function addSteps(table) {
  const rows = [...table.tBodies[0].rows];
  const moves = rows.map((row) => {
    const [player, take, pile, leaves, rule] = [...row.cells].map((cell) => cell.textContent ?? "");
    const why = rule ? `, by rule ${rule}` : "";
    return {
      piles: (leaves.match(/\d+/g) ?? []).map(Number),
      last: /** @type {[number, number] | null} */ ([Number(pile), Number(take)]),
      text: `${player} takes ${take} from pile ${pile}${why}, and leaves ${leaves}.`,
    };
  });
  const [pile, take] = moves[0].last ?? [0, 0];
  const piles = moves[0].piles.map((stones, at) => stones + (at === pile ? take : 0));
  const steps = [{ piles, last: null, text: `The start: (${piles}).` }, ...moves];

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
    board.draw(steps[at], 2);
    caption.textContent = steps[at].text + (at === moves.length ? " That was the last stone." : "");
    [back.ariaDisabled, next.ariaDisabled] = [String(at === 0), String(at === moves.length)];
    rows.forEach((row, index) => (row.ariaCurrent = index + 1 === at ? "step" : null));
  }
  rows.forEach((row, index) => row.addEventListener("click", () => show(index + 1)));
  table.before(figure);
  show(0);
}

for (const table of document.querySelectorAll("table")) {
  if (table.rows[0].cells[3]?.textContent === "Leaves") addSteps(table);
}
