// A line for each seat over the games. Each line ends in its seat's piece, so colour is not needed.

import { h, svgElement } from "./dom.js";
import { seatLabel, seatLine } from "./graph-parts.js";

const [WIDTH, HEIGHT] = [300, 124];
const PLOT = { left: 34, right: 282, top: 8, bottom: 106 };
const LABEL_HEIGHT = 12;
const SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/**
 * Round whole numbers, evenly spaced, from at most `low` to at least `high`.
 * @param {number} low
 * @param {number} high
 */
export function ticks(low, high) {
  const rough = Math.max((high - low) / 4, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((times) => times * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  const length = Math.max(Math.ceil(high / step) - first, 1) + 1;
  return Array.from({ length }, (_, at) => (first + at) * step);
}

/**
 * @param {string} title
 * @param {{ games: number, values: number[] }[]} points In order of `games`, and at least one.
 * @param {string[]} symbols One for each value of a point.
 * @param {import("./marks.js").Pieces} pieces
 * @param {number} [cursor] The game to mark.
 */
export function chart(title, points, symbols, pieces, cursor) {
  const [first, last] = [points[0], points[points.length - 1]];
  const all = points.flatMap((point) => point.values);
  const levels = ticks(Math.min(...all), Math.max(...all));
  const [low, high] = [levels[0], levels[levels.length - 1]];
  const span = Math.max(last.games - first.games, 1);
  const x = (/** @type {number} */ games) =>
    PLOT.left + ((games - first.games) / span) * (PLOT.right - PLOT.left);
  const y = (/** @type {number} */ value) =>
    PLOT.bottom - ((value - low) / (high - low)) * (PLOT.bottom - PLOT.top);

  const now = last.values.map((value, at) => `${symbols[at]} ${value}`).join(", ");
  const svg = svgElement("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img" });
  svg.ariaLabel = `${title} after ${last.games} games: ${now}`;
  for (const level of levels) {
    svg.append(
      svgElement("path", { class: "level", d: `M${PLOT.left} ${y(level)}H${PLOT.right}` }),
      svgElement(
        "text",
        { x: PLOT.left - 5, y: y(level) + 3, "text-anchor": "end" },
        SHORT.format(level),
      ),
    );
  }
  const end = `game ${SHORT.format(first.games + span)}`;
  svg.append(
    svgElement("text", { x: PLOT.left, y: HEIGHT - 4 }, SHORT.format(first.games)),
    svgElement("text", { x: PLOT.right, y: HEIGHT - 4, "text-anchor": "end" }, end),
  );
  if (cursor !== undefined) {
    svg.append(svgElement("path", { class: "cursor", d: `M${x(cursor)} ${PLOT.top}V${PLOT.bottom}` }));
  }
  // From the lowest line up, so that labels that would overlap are stacked.
  const order = symbols.map((_, at) => at).sort((a, b) => last.values[a] - last.values[b]);
  let floor = HEIGHT;
  order.forEach((at, rank) => {
    const ceiling = PLOT.top + (order.length - 1 - rank) * LABEL_HEIGHT;
    floor = Math.max(Math.min(y(last.values[at]), floor - LABEL_HEIGHT), ceiling);
    const path = points.map((point) => `${x(point.games)},${y(point.values[at])}`).join(" ");
    svg.append(seatLine(at + 1, path), seatLabel(at + 1, pieces, x(last.games) + 10, floor));
  });
  return h("figure", { class: "chart" }, h("figcaption", {}, title), svg);
}
