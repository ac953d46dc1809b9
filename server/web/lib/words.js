// Numbers, rules and results as they read on a page.

/** @import { Match, Rules, Turn, TurnWords } from "./types.js" */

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

/**
 * How a game ended.
 * @param {{ reason: string, scores?: number[] }} result
 * @param {Match} match
 */
export function ending({ reason, scores }, { rules, look }) {
  const opponent = `the ${rules.seats > 2 ? "last " : ""}opponent`;
  const how = look.endings[reason] ?? `${opponent} ${CAUSES[reason] ?? reason}`;
  return scores ? `${how} (${scores.join("–")})` : how;
}

/**
 * @param {Turn} turn
 * @param {TurnWords} words
 */
export const turnText = ({ out = "" }, words) => words.move ?? CAUSES[out] ?? out;
