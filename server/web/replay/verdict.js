// What the referee found when it checked a log, in words.

import { h } from "../lib/dom.js";
import { count, number, rulesFlag, sentence } from "../lib/words.js";

/** @import { Look, Point, Rules, Summary } from "../lib/types.js" */

/**
 * A file that is no log has only its name and its problem.
 * @typedef {object} Log
 * @property {string} name
 * @property {boolean} verified
 * @property {"verified" | "unfinished" | "no_digest" | null} verdict Null if something is wrong.
 * @property {string | null} checked
 * @property {string | null} unchecked
 * @property {string | null} problem
 * @property {{ game: number, ply: number | null } | null} faulty The game at fault, if it can be shown.
 * @property {boolean} log_info
 * @property {string | null} digest
 * @property {string} commitment
 * @property {string | null} stop_cause
 * @property {number | null} torn_line
 * @property {Rules} rules
 * @property {Look} look
 * @property {Summary} score Of the games that verified.
 * @property {Point[]} chart
 */

/** @typedef {Pick<Log, "commitment" | "digest">} Identity What tells one log from another. */

/** @type {Record<string, string>} The log's own messages for these name flags, which a page lacks. */
const STOP_PHRASES = {
  broke: "too few players could pay the ante",
  seat_failed: "the referee gave up on a player",
  referee_failed: "the referee could not go on",
};

/**
 * Whether the log is whole, and nothing in it was edited.
 * @param {Log} log
 */
export const isVerified = ({ verdict }) => verdict === "verified";

/**
 * The number of the last game that can be shown, or 0.
 * @param {Log} log
 */
export const lastGame = ({ faulty, score }) => faulty?.game ?? score?.games ?? 0;

/**
 * Where the log is at fault, as the parameters of a link.
 * @param {Log} log
 * @returns {Record<string, string>}
 */
export const placeOfFault = ({ faulty }) => (faulty ? { game: String(faulty.game), ply: String(faulty.ply ?? "end") } : {});

/** @param {Log} log */
function earlyEnd({ stop_cause: cause, score }) {
  if (!cause || !STOP_PHRASES[cause]) return score.stopped;
  return `it stopped after ${number(score.games)} of ${count(score.planned, "game")}: ${STOP_PHRASES[cause]}`;
}

/**
 * A heading, and then sentences.
 * @param {Log} log
 */
function findings(log) {
  const { verified, problem, faulty, torn_line: torn, score } = log;
  const games = score?.games ? count(score.games, "game") : "";
  // Reading a log runs no code, so a hosted game's moves are taken as they are written.
  const isHosted = Boolean(log.rules?.hash);
  const noRules = isHosted && "no rules were run";
  if (!verified) {
    const usable = games && (isHosted ? `${games} can be replayed here` : `the rules allow the ${games} that can be replayed here`);
    const shown = faulty && `game ${number(faulty.game)} is shown as far as it is legal, and no later game is`;
    return ["✗ Does not verify", problem, shown || usable];
  }
  if (torn) {
    return [
      `✗ Torn at line ${number(torn)}`,
      "the file ends in the middle of that line: its referee was killed, or it was not copied whole",
      games ? `it holds ${games} before that line` : "no whole game comes before it",
      noRules,
    ];
  }
  if (log.verdict === "unfinished") {
    return [
      "Unfinished",
      `it holds ${number(score.games)} of ${count(score.planned, "game")} and no closing line`,
      "its match is still being played, or its referee was killed, or its end was removed",
      noRules,
    ];
  }
  return [
    isVerified(log) ? "✓ Verified" : "Legal, but with no digest",
    games ? `${games}, checked against ${isHosted ? "the log's digests" : "the rules and the seed"}` : "it holds no game",
    noRules,
    earlyEnd(log),
  ];
}

/** @param {Log} log */
function headingClass(log) {
  if (isVerified(log)) return "good";
  return log.verified && !log.torn_line ? "unproven" : "bad";
}

/**
 * @param {Log} log
 * @param {HTMLElement | null} toFault What leads to the game that is at fault.
 */
export function verdict(log, toFault) {
  const [heading, ...lines] = findings(log).filter(Boolean).map(String);
  const flag = log.rules && rulesFlag(log.rules);
  const line = (/** @type {string} */ label, /** @type {string | null} */ text) =>
    h("p", { class: "small" }, h("strong", {}, label), ` ${text}.`);
  return [
    h("h2", { class: headingClass(log) }, heading),
    h("p", { class: "small" }, lines.map(sentence).join(" ")),
    toFault && h("p", {}, toFault),
    ...(log.unchecked ? [line("Checked:", log.checked), line("Not checked:", log.unchecked)] : []),
    flag && log.verified && h("p", { class: "small" }, "To check the moves too: ", h("code", {}, `referee verify LOG${flag}`)),
    log.digest && h("p", { class: "small quiet digest" }, `Digest ${log.digest}`),
  ];
}
