// Numbers, names, rules and results as they read on a page.

import { h } from "./dom.js";

/** @import { Rules, Turn, TurnWords } from "./types.js" */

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

/**
 * What people call the position after `ply` turns: the turn that is about to be taken, from 1.
 * @param {number} ply
 * @param {number} turns How many the game has.
 */
export const turnName = (ply, turns) =>
  ply < turns ? `Turn ${ply + 1} of ${turns}` : `The end, after ${count(turns, "turn")}`;

/** @param {number} pause */
export const pace = (pause) => (pause ? `${pause} s per move` : "full speed");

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

/**
 * A name within plain text, set apart by Unicode's isolates as `<bdi>` would.
 * @param {string} name
 */
export const isolated = (name) => `\u2068${name}\u2069`;

/**
 * "as X", for a hosted game's label. A bare number would be taken for a seat's.
 * @param {string} label
 */
export const asLabel = (label) => (/^\d+$/.test(label) ? `as player ${label}` : `as ${isolated(label)}`);

/**
 * A word as one argument for a shell.
 * @param {string} word
 */
export const shellWord = (word) => (/^[\w.:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/**
 * The flag that lets a command run a hosted game's rules, after a space. Our games need none.
 * @param {Rules} rules
 */
export const rulesFlag = ({ hash, file, game }) => (hash ? ` --rules ${shellWord(file ?? game)}` : "");

/**
 * A player's name, whole, and in its own direction of writing.
 * @param {string} name
 */
export const playerName = (name) => h("bdi", { class: "name" }, name);

/**
 * "Ann, Bo and Cy", or with `most` at 2, "Ann, Bo and 1 more".
 * @param {string[]} names
 */
export function nameList(names, most = Infinity) {
  /** @type {(Node | string)[]} */
  const items = names.slice(0, most).map(playerName);
  if (names.length > most) items.push(`${number(names.length - most)} more`);
  return items.flatMap((item, at) => (at ? [at === items.length - 1 ? " and " : ", ", item] : [item]));
}

/**
 * Rewords one of the referee's messages for a page, which has fields where the terminal has flags:
 * `--move-time <S>` becomes "move time".
 * @param {string} text
 */
export function withoutFlags(text) {
  const words = (/** @type {string} */ flag) => flag.replaceAll("-", " ");
  const reword = (/** @type {string} */ part) =>
    part
      .replace(/ \(see --[a-z-]+\)/g, "")
      .replace(/`--([a-z-]+) (\w+)`/g, (_, flag, value) => `“${words(flag)}: ${value}”`)
      .replace(/'--([a-z-]+) <[^>]*>'/g, (_, flag) => words(flag))
      .replace(/(?<=^|\s)--([a-z][a-z-]*)/g, (_, flag) => words(flag));
  // What is in quotes is a user's own text, or a whole command to type.
  const parts = text.split(/("[^"]*"|`referee [^`]*`)/);
  return parts.map((part, at) => (at % 2 ? part : reword(part))).join("");
}

/**
 * One of the referee's messages, which are written for a terminal, as a sentence.
 * @param {string} text
 */
export function sentence(text) {
  const plain = withoutFlags(text);
  return plain && plain[0].toUpperCase() + plain.slice(1) + (/[.?]$/.test(plain) ? "" : ".");
}

/** @type {Record<string, string>} */
const EXIT_PHRASES = {
  yield: "yielded",
  illegal: "made an illegal move",
  timeout: "ran out of time",
  disconnect: "disconnected",
  broke: "could not pay",
};

/**
 * Why a player went out of a game, in words that follow its name.
 * @param {string} cause
 */
export const describeExit = (cause) => EXIT_PHRASES[cause] ?? "went out";

/**
 * How a game ended: "Ann wins with a line.", or "Ann wins because Bo ran out of time."
 * The winner's score comes first.
 * @param {{ winner: number | null, reason: string, scores?: number[] }} result
 * @param {string[]} names The name in each seat.
 * @param {string | null} [reasonWords] The game's words for the reason, if it is one of its own.
 */
export function resultSentence({ winner, reason, scores }, names, reasonWords) {
  const whole = (/** @type {import("./dom.js").Child[]} */ ...parts) =>
    h("span", { class: "result" }, ...parts, ".");
  const score = scores && `, ${scores.toSorted((one, other) => other - one).join("–")}`;
  if (!winner) {
    return whole(h("strong", {}, "It is a draw"), score || (reasonWords && `: ${reasonWords}`));
  }
  const wins = h("strong", {}, playerName(names[winner - 1]), " wins");
  if (reasonWords) return whole(wins, ` ${reasonWords}`, score);
  const loser = names.length === 2 ? playerName(names[winner === 1 ? 1 : 0]) : "the last opponent";
  return whole(wins, " because ", loser, ` ${describeExit(reason)}`);
}

/**
 * @param {Turn} turn
 * @param {TurnWords} words
 */
export const turnText = ({ out = "" }, words) => words.move ?? describeExit(out);
