// Why a game was lost: a graph of who was ahead, and the mistakes. Its styles are in review.css.

import { fill, h, scrollListTo, svgElement } from "./dom.js";
import { seatLabel, seatLine } from "./graph-parts.js";
import { legendMark } from "./marks.js";
import { thought } from "./thoughts.js";
import { playerName, turnName } from "./words.js";

/** @import { Pieces } from "./marks.js" */
/** @import { Picture, Turn } from "./types.js" */

/**
 * @typedef {{ ply: number, seat: number, proven: boolean, decisive: boolean, words: string,
 *   cell: number | null, better_cell: number | null }} Mistake
 * @typedef {{ mistakes: Mistake[], lost_by: number | null, ahead: number[][] }} Review
 * @typedef {{ names: string[], pieces: Pieces, turns: Turn[] }} Game
 */

const [WIDTH, HEIGHT] = [300, 104];
const PLOT = { left: 20, right: 294, top: 8, bottom: 86 };

/**
 * The same picture, with the mistake that is about to be made in it marked, and the better move.
 * @param {Picture} picture
 * @param {Review | null | undefined} review
 * @param {number} ply
 * @returns {Picture}
 */
export function withMistake(picture, review, ply) {
  const mistake = review?.mistakes.find((one) => one.ply === ply);
  // A move that is not made on a cell cannot be marked.
  if (!mistake || (mistake.cell === null && mistake.better_cell === null)) return picture;
  const cells = picture.cells.map((cell, at) => ({
    ...cell,
    mistake: at === mistake.cell,
    better: at === mistake.better_cell,
  }));
  const note = `? was played, and ✓ ${mistake.proven ? "is" : "seems"} better.`;
  return { ...picture, cells, note };
}

/**
 * With two seats, one line that rises while the first is ahead. With more, a line for each.
 * @param {Review} review
 * @param {Game} game
 * @param {number} ply
 * @param {(ply: number) => void} goTo
 */
function graph({ ahead, mistakes }, { names, pieces }, ply, goTo) {
  const turns = Math.max(ahead.length - 1, 1);
  const x = (/** @type {number} */ at) => PLOT.left + (at / turns) * (PLOT.right - PLOT.left);
  const y = (/** @type {number} */ share) => PLOT.bottom - share * (PLOT.bottom - PLOT.top);
  const points = (/** @type {(shares: number[]) => number} */ height) =>
    ahead.map((shares, at) => `${x(at)},${y(height(shares))}`).join(" ");
  const hasTwoSeats = names.length === 2;
  // The area between the line and the middle, of which an inner <svg> shows one seat's half.
  const lead = (/** @type {number} */ at) => {
    const [top, height] = [y(1 - at / 2), y(0) - y(0.5)];
    const area = `${x(0)},${y(0.5)} ${points(([first]) => first)} ${x(turns)},${y(0.5)}`;
    const half = { "data-seat": at + 1, y: top, width: WIDTH, height, viewBox: `0 ${top} ${WIDTH} ${height}` };
    return svgElement("svg", half, svgElement("polygon", { points: area }));
  };

  const svg = svgElement("svg", { class: "ahead", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img" });
  const now = ahead[ply].map((share, at) => `${names[at]} ${Math.round(share * 100)}%`);
  svg.ariaLabel = `${turnName(ply, ahead.length - 1)}. Chances of winning: ${now.join(", ")}`;
  svg.append(svgElement("path", { class: "plot", d: `M${x(0)} ${y(1)}H${x(turns)}V${y(0)}H${x(0)}z` }));
  for (const share of [0, 0.5, 1]) {
    svg.append(svgElement("path", { class: "level", d: `M${PLOT.left} ${y(share)}H${PLOT.right}` }));
  }
  names.forEach((_, at) => {
    const drawn = hasTwoSeats ? lead(at) : seatLine(at + 1, points((shares) => shares[at]));
    svg.append(drawn, seatLabel(at + 1, pieces, PLOT.left / 2 - 1, y(1 - at / (names.length - 1))));
  });
  if (hasTwoSeats) svg.append(svgElement("polyline", { class: "lead", points: points(([first]) => first) }));
  svg.append(
    svgElement("path", { class: "cursor", d: `M${x(ply)} ${PLOT.top}V${PLOT.bottom}` }),
    svgElement("text", { x: PLOT.left, y: HEIGHT - 3 }, "turn 1"),
    svgElement("text", { x: PLOT.right, y: HEIGHT - 3, "text-anchor": "end" }, "the end"),
  );
  for (const { ply: at, seat, proven } of mistakes) {
    const centre = { cx: x(at), cy: y(ahead[at][hasTwoSeats ? 0 : seat - 1]), "data-seat": seat };
    svg.append(svgElement("circle", { class: "dot", r: 4, ...centre }));
    if (!proven) svg.append(svgElement("circle", { class: "hole", r: 1.8, ...centre }));
  }
  svg.addEventListener("click", ({ clientX }) => {
    const { left, width } = svg.getBoundingClientRect();
    const share = (((clientX - left) / width) * WIDTH - PLOT.left) / (PLOT.right - PLOT.left);
    goTo(Math.max(Math.round(share * turns), 0));
  });
  return h("figure", {}, h("figcaption", {}, "Who was ahead"), svg);
}

/**
 * Shows `review` with `ply` turns played.
 * @param {HTMLElement} parent
 * @param {Review} review
 * @param {Game} game
 * @param {number} ply
 * @param {(ply: number) => void} goTo
 */
export function showReview(parent, review, game, ply, goTo) {
  const { mistakes, lost_by: lostAt } = review;
  const turnButton = (/** @type {number} */ at) =>
    h("button", { type: "button", "data-ply": at, click: () => goTo(at) }, `Turn ${at + 1}`);
  const item = (/** @type {Mistake} */ { ply: at, seat, words, decisive }) =>
    h(
      "li",
      {},
      turnButton(at),
      legendMark(seat, game.pieces),
      " ",
      playerName(game.names[seat - 1]),
      ` ${words}.`,
      decisive && h("strong", {}, " This move most decided the game."),
      thought(game.turns[at]),
    );
  // The list is kept while the game is, or the button that was just pressed would lose the focus.
  if (shown.get(parent) !== review) {
    shown.set(parent, review);
    const list = h("ol", { "aria-label": "Mistakes" }, ...mistakes.map(item));
    const none = h("p", { class: "quiet" }, "The search found no mistake in this game.");
    const lost = lostAt !== null && h("p", {}, turnButton(lostAt), "It was already lost.");
    fill(parent, h("figure"), mistakes.length ? list : !lost && none, lost);
  }
  parent.firstElementChild?.replaceWith(graph(review, game, ply, goTo));
  const list = parent.querySelector("ol");
  if (!list) return;
  mistakes.forEach((mistake, at) => (list.children[at].ariaCurrent = String(mistake.ply === ply)));
  const latest = mistakes.findLastIndex((mistake) => mistake.ply <= ply);
  scrollListTo(list, list.children[Math.max(latest, 0)]);
}

/** @type {WeakMap<Element, Review>} */
const shown = new WeakMap();
