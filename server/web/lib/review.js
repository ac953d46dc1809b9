// Why a game was lost: a graph of who was ahead, and the mistakes. Its styles are in review.css.

import { fill, h, svgElement } from "./dom.js";
import { symbol } from "./marks.js";
import { playerName } from "./words.js";

/** @import { Picture } from "./types.js" */

/**
 * @typedef {{ ply: number, seat: number, proven: boolean, decisive: boolean, words: string,
 *   cell: number | null, better_cell: number | null }} Mistake
 * @typedef {{ mistakes: Mistake[], lost_by: number | null, ahead: number[][] }} Review
 */

const [WIDTH, HEIGHT] = [300, 104];
const PLOT = { left: 16, right: 294, top: 6, bottom: 86 };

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
  const note = `? was played next, and ✓ ${mistake.proven ? "is" : "seems"} better.`;
  return { ...picture, cells, note };
}

/**
 * With two seats, one line that rises while the first is ahead. With more, a line for each.
 * @param {Review} review
 * @param {string[]} symbols
 * @param {number} ply
 * @param {(ply: number) => void} goTo
 */
function graph({ ahead, mistakes }, symbols, ply, goTo) {
  const turns = Math.max(ahead.length - 1, 1);
  const x = (/** @type {number} */ at) => PLOT.left + (at / turns) * (PLOT.right - PLOT.left);
  const y = (/** @type {number} */ share) => PLOT.bottom - share * (PLOT.bottom - PLOT.top);
  const points = (/** @type {(shares: number[]) => number} */ height) =>
    ahead.map((shares, at) => `${x(at)},${y(height(shares))}`).join(" ");
  const hasTwoSeats = symbols.length === 2;
  // The area between the line and the middle, of which an inner <svg> shows one seat's half.
  const lead = (/** @type {number} */ at) => {
    const [top, height] = [y(1 - at / 2), y(0) - y(0.5)];
    const area = `${x(0)},${y(0.5)} ${points(([first]) => first)} ${x(turns)},${y(0.5)}`;
    const half = { y: top, width: WIDTH, height, viewBox: `0 ${top} ${WIDTH} ${height}` };
    return svgElement("svg", half, svgElement("polygon", { points: area }));
  };

  const svg = svgElement("svg", { class: "ahead", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img" });
  const now = ahead[ply].map((share, at) => `${symbols[at]} ${Math.round(share * 100)}%`);
  svg.ariaLabel = `Chances of winning after ${ply} turns: ${now.join(", ")}`;
  for (const share of [0, 0.5, 1]) {
    svg.append(svgElement("path", { class: "level", d: `M${PLOT.left} ${y(share)}H${PLOT.right}` }));
  }
  symbols.forEach((name, at) => {
    const label = svgElement("text", { x: 2, y: y(1 - at / (symbols.length - 1)) + 4 }, name);
    const drawn = hasTwoSeats ? lead(at) : svgElement("polyline", { points: points((shares) => shares[at]) });
    svg.append(svgElement("g", { "data-seat": at + 1 }, drawn, label));
  });
  if (hasTwoSeats) svg.append(svgElement("polyline", { points: points(([first]) => first) }));
  svg.append(
    svgElement("path", { class: "cursor", d: `M${x(ply)} ${PLOT.top}V${PLOT.bottom}` }),
    svgElement("text", { x: PLOT.left, y: HEIGHT - 3 }, "start"),
    svgElement("text", { x: PLOT.right, y: HEIGHT - 3, "text-anchor": "end" }, `turn ${turns}`),
  );
  for (const { ply: at, seat, proven } of mistakes) {
    const cy = y(ahead[at][hasTwoSeats ? 0 : seat - 1]);
    svg.append(svgElement("circle", { class: proven ? "proven" : "", cx: x(at), cy, r: 3 }));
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
 * @param {{ names: string[], hasMarks: boolean }} table
 * @param {number} ply
 * @param {(ply: number) => void} goTo
 */
export function showReview(parent, review, { names, hasMarks }, ply, goTo) {
  const symbols = names.map((_, at) => (hasMarks ? symbol(at + 1, names.length) : String(at + 1)));
  const item = (/** @type {Mistake} */ { ply: at, seat, words, decisive }) =>
    h(
      "li",
      {},
      h("button", { type: "button", "data-ply": at, click: () => goTo(at) }, `Turn ${at + 1}`),
      h(
        "p",
        {},
        playerName(names[seat - 1]),
        ` (${symbols[seat - 1]}) ${words}.`,
        decisive && h("strong", {}, " This move most decided the game."),
      ),
    );
  // The list is kept while the game is, or the button that was just pressed would lose the focus.
  if (shown.get(parent) !== review) {
    shown.set(parent, review);
    const list = h("ol", { "aria-label": "Mistakes" }, ...review.mistakes.map(item));
    const none = h("p", { class: "quiet" }, "The search found no mistake in this game.");
    const lostBy = review.lost_by !== null && h("p", {}, `It was lost by turn ${review.lost_by} at the latest.`);
    fill(parent, h("figure"), review.mistakes.length ? list : !lostBy && none, lostBy);
  }
  parent.firstElementChild?.replaceWith(graph(review, symbols, ply, goTo));
  parent.querySelectorAll("li").forEach((line, at) => {
    line.ariaCurrent = String(review.mistakes[at].ply === ply);
  });
}

/** @type {WeakMap<Element, Review>} */
const shown = new WeakMap();
