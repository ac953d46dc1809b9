// The parts of a graph that stand for a seat. Each has the colour of that seat's pieces.

import { svgElement } from "./dom.js";
import { legendMark } from "./marks.js";

/** @import { Pieces } from "./marks.js" */

const LABEL_SIZE = 14;

/**
 * A line with an outline under it, since a white one would not show on a white page.
 * @param {number} seat
 * @param {string} points
 */
export function seatLine(seat, points) {
  const strokes = ["outline", "line"].map((name) => svgElement("polyline", { class: name, points }));
  return svgElement("g", { class: "seat-line", "data-seat": seat }, ...strokes);
}

/**
 * A seat's piece, with its centre at `x` and `y`.
 * @param {number} seat
 * @param {Pieces} pieces
 * @param {number} x
 * @param {number} y
 */
export function seatLabel(seat, pieces, x, y) {
  const place = { x: x - LABEL_SIZE / 2, y: y - LABEL_SIZE / 2, width: LABEL_SIZE, height: LABEL_SIZE };
  return svgElement("svg", { class: "seat-label", ...place }, legendMark(seat, pieces));
}
