// The pieces, as small pictures: on a board, and beside a player's name.

import { svgElement } from "./dom.js";
import { styleName } from "./shapes.js";

/** @import { Shape } from "./types.js" */

/** @typedef {{ seats: number, shape: Shape, hasMarks: boolean }} Pieces What decides how they look. */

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
  const svg = svgElement("svg", { class: "mark", viewBox: "0 0 100 100", "aria-hidden": "true" });
  if (seat) svg.dataset.seat = String(seat);
  svg.innerHTML = OUTLINES[name] ?? `${OUTLINES.disc}<text x="50" y="69">${Number(name)}</text>`;
  return svg;
}

/**
 * A seat's piece in a picture of this `shape`. A disc shows the seat's symbol too, for those who
 * cannot tell its colour.
 * @param {number} seat
 * @param {number} seats
 * @param {Shape} shape
 */
export function seatMark(seat, seats, shape) {
  const svg = mark(symbol(seat, seats), seat);
  const style = styleName(shape);
  if (style !== "rack" && style !== "discs") return svg;
  svg.dataset.disc = style;
  if (seats === 2) svg.innerHTML = `${OUTLINES.disc}<g class="stamp">${svg.innerHTML}</g>`;
  return svg;
}

/**
 * What stands for a seat beside a name or a graph: its piece, or where pieces have no marks, its
 * number on a disc of its colour.
 * @param {number} seat
 * @param {Pieces} pieces
 */
export const legendMark = (seat, { seats, shape, hasMarks }) =>
  hasMarks ? seatMark(seat, seats, shape) : mark(String(seat), seat);

/**
 * Gives the seats, all over the page, the colours that their pieces have on this `shape` of board.
 * @param {Shape} shape
 */
export function useSeatColours(shape) {
  document.body.dataset.shape = styleName(shape);
}
