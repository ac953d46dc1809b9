// Numbers, rules and results as they read on a page.

import { ROWS } from "./board.js";

/** @import { Rules, Turn } from "./types.js" */

const GROUPED = new Intl.NumberFormat("en");

/** @param {number} value */
export const number = (value) => GROUPED.format(value);

/**
 * `1 game`, `1,000 games`.
 * @param {number} value
 * @param {string} noun
 */
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** @param {number} bytes */
export function size(bytes) {
  if (bytes < 1e4) return `${number(bytes)} B`;
  return bytes < 1e6 ? `${Math.round(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** @param {number} pause */
export const pace = (pause) => (pause ? `${pause} s a move` : "full speed");

/** @param {Rules} rules */
export const gameName = ({ game, size, line }) =>
  game === "nim" ? "Nim" : `${size}×${size}, ${line} in a line`;

/**
 * What the rules add to the plain game.
 * @param {Rules} rules
 */
export function extras({ seats, block = "off", betting }) {
  const all = [
    seats > 2 && `${seats} players`,
    block !== "off" && "blocking",
    betting && "betting",
  ];
  return all.filter(Boolean).map(String);
}

/** @type {Record<string, string>} Why a player is out. */
const CAUSES = {
  yield: "yielded",
  illegal: "made illegal moves",
  timeout: "ran out of time",
  disconnect: "disconnected",
  broke: "could not pay",
};

/** @type {Record<string, string>} */
const ENDINGS = {
  line: "with a line",
  last_stone: "with the last stone",
  full: "the board is full",
};

/**
 * How a game ended.
 * @param {string} reason
 * @param {number} seats
 */
export const ending = (reason, seats) =>
  ENDINGS[reason] ?? `the ${seats > 2 ? "last " : ""}opponent ${CAUSES[reason] ?? reason}`;

/**
 * @param {Turn} turn
 * @param {Rules} rules
 */
export function turnText({ move, out = "" }, rules) {
  if (!move) return CAUSES[out] ?? out;
  return rules.game === "nim" ? `${move[1]} from the ${ROWS[move[0]]} row` : move.join(",");
}
