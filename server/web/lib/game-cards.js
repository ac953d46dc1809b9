// The games as pictures, for the pages on which one is picked.

import { Board } from "./board.js";
import { h } from "./dom.js";
import { count, extras } from "./words.js";

/** @import { Picture, Preset } from "./types.js" */

/**
 * @typedef {object} Game
 * @property {string} name
 * @property {string} heading
 * @property {string} preset
 * @property {Picture} picture
 * @property {string | null} page Where it is played, if it has a page of its own.
 */

/**
 * Piles have room for more counters than they hold, which would make these tiny.
 * @param {Picture} picture
 */
function withoutSpareRoom(picture) {
  const { shape, cells, columns } = picture;
  if (shape !== "piles") return picture;
  const used = 1 + Math.max(...cells.map(({ piece }, at) => (piece ? at % columns : 0)));
  return { ...picture, columns: used, cells: cells.filter((_, at) => at % columns < used) };
}

/**
 * A game's picture. The heading beside it says the same to a screen reader.
 * @param {Game} game
 */
export function gamePicture({ picture }) {
  const holder = h("div");
  new Board(holder).draw(withoutSpareRoom(picture), 2);
  return h("div", { class: "picture", "aria-hidden": "true" }, holder);
}

/**
 * A preset's board and options, in a few words.
 * @param {Preset} preset
 * @param {boolean} withGames
 */
export function describePreset({ rules, look, games }, withGames) {
  const { shape, rows, columns } = look.empty;
  const board = shape === "piles" ? `${rows} piles` : `${rows}×${columns}`;
  const length = withGames ? [count(games, "game").replace(" ", "\u00a0")] : [];
  // A line of up to four is the usual one for its board, so it goes without saying.
  const line = rules.line > 4 ? [`${rules.line}\u00a0in\u00a0a\u00a0line`] : [];
  const named = rules.hash ? [look.heading.replace(/^openspiel:/, "")] : [];
  return [...named, ...(rows ? [board] : []), ...line, ...extras(rules), ...length].join(", ");
}
