// The pieces, as small pictures: on a board, and beside a player's name.

/** @import { Shape } from "./board.js" */

/** @type {Record<string, string>} */
const OUTLINES = {
  X: '<path d="M24 24l52 52M76 24L24 76"/>',
  O: '<circle cx="50" cy="50" r="29"/>',
  "*": '<path d="M50 26v48M29 38l42 24M71 38L29 62" stroke-width="8"/>',
  disc: '<circle class="solid" cx="50" cy="50" r="42"/>',
};

/**
 * How a seat is written at a table of `seats`: X and O, or digits.
 * @param {number} seat
 * @param {number} seats
 */
export function symbol(seat, seats) {
  return seats === 2 ? "XO"[seat - 1] : String(seat);
}

/**
 * A mark as a picture.
 * @param {string} name A seat's symbol, `*` or `disc`.
 * @param {number} [seat] Whose colour it has.
 */
export function mark(name, seat) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "0 0 100 100");
  svg.setAttribute("aria-hidden", "true");
  svg.classList.add("mark");
  if (seat) svg.dataset.seat = String(seat);
  svg.innerHTML = OUTLINES[name] ?? `${OUTLINES.disc}<text x="50" y="69">${Number(name)}</text>`;
  return svg;
}

/**
 * A seat's piece in a picture of this `shape`. A disc bears the seat's symbol too, so that its
 * colour need not be told apart.
 * @param {number} seat
 * @param {number} seats
 * @param {Shape} shape
 */
export function seatMark(seat, seats, shape) {
  const svg = mark(symbol(seat, seats), seat);
  if (shape !== "rack" && shape !== "cloth") return svg;
  svg.dataset.disc = shape;
  if (seats === 2) svg.innerHTML = `${OUTLINES.disc}<g class="stamp">${svg.innerHTML}</g>`;
  return svg;
}
