// What the referee found when it checked a log, in words.

import { h } from "../lib/dom.js";
import { count, number, rulesFlag, sentence } from "../lib/words.js";

/** @import { Look, Point, Rules, Summary } from "../lib/types.js" */

/**
 * A file that is no log has only its name and its problem.
 * @typedef {object} Log
 * @property {string} name
 * @property {boolean} verified
 * @property {string | null} problem
 * @property {string | null} digest
 * @property {string} commitment
 * @property {string | null} stop_cause
 * @property {number | null} torn_line
 * @property {Rules} rules
 * @property {Look} look
 * @property {Summary} score Of the games that verified.
 * @property {Point[]} chart
 */

/** @type {Record<string, string>} The log's own messages for these name flags, which a page lacks. */
const STOP_PHRASES = {
  broke: "too few players could pay the ante",
  seat_failed: "the referee gave up on a player",
  referee_failed: "the referee could not go on",
};

/**
 * Whether the check found nothing wrong.
 * @param {Log} log
 */
export const isValid = ({ verified, torn_line }) => verified && !torn_line;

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
  const { verified, problem, digest, torn_line: torn, score } = log;
  const games = score?.games ? count(score.games, "game") : "";
  // Reading a log runs no code, so a hosted game's moves are taken as they are written.
  const isHosted = Boolean(log.rules?.hash);
  const unchecked = isHosted && "no rules were run";
  if (!verified) {
    const usable = games && (isHosted ? `${games} can be replayed here` : `the rules allow the ${games} that can be replayed here`);
    return ["✗ Does not verify", problem, usable];
  }
  if (torn) {
    return [
      `✗ Torn at line ${number(torn)}`,
      "the file ends in the middle of that line: its referee was killed, or it was not copied whole",
      games ? `${isHosted ? "it holds" : "the rules and the seed allow the"} ${games} before it` : "no whole game comes before it",
      unchecked,
    ];
  }
  return [
    "✓ Verified",
    games ? `${games}, checked against ${isHosted ? "the log's digests" : "the rules and the seed"}` : "it holds no game",
    unchecked,
    earlyEnd(log),
    !digest && "it has no digest, so an edit that is legal would not show",
  ];
}

/** @param {Log} log */
export function verdict(log) {
  const [heading, ...lines] = findings(log).filter(Boolean).map(String);
  const flag = log.rules && rulesFlag(log.rules);
  return [
    h("h2", { class: isValid(log) ? "good" : "bad" }, heading),
    h("p", { class: "small" }, lines.map(sentence).join(" ")),
    flag && log.verified && h("p", { class: "small" }, "To check the moves too: ", h("code", {}, `referee verify LOG${flag}`)),
    log.digest && h("p", { class: "small quiet digest" }, `Digest ${log.digest}`),
  ];
}
