// The turn that Replay is at: what its player did, and what it thought.

import { h, refill } from "../lib/dom.js";
import { badge } from "../lib/match-panels.js";
import { thought } from "../lib/thoughts.js";
import { playerName, turnText } from "../lib/words.js";

/** @import { Turn, TurnWords } from "../lib/types.js" */
/** @import { Log } from "./verdict.js" */

/** @typedef {{ turns: Turn[], words: TurnWords[], info_hidden: boolean }} Game */

/**
 * @param {Log} log
 * @param {Game} game
 */
function whyNoThought(log, { turns, info_hidden }) {
  // A match can be resumed with the flag, and then its header does not have it.
  if (log.log_info || turns.some(({ info }) => info)) {
    return [info_hidden ? "Thoughts are hidden until the match is over." : "It sent no thoughts on this turn."];
  }
  const flag = h("code", { class: "flag" }, "--log-info");
  return ["No thoughts were logged. A match run with ", flag, " keeps each score, depth and comment that a player sends."];
}

/**
 * @param {HTMLElement} parent
 * @param {Log} log
 * @param {string[]} names
 * @param {Game} game
 * @param {number} ply How many turns the board shows.
 */
export function showThoughts(parent, log, names, game, ply) {
  // Once the game is over, the last turn is the one of interest.
  const at = Math.min(ply, game.turns.length - 1);
  const turn = game.turns[at];
  parent.hidden = !turn;
  if (!turn) return;
  const action = `${turn.out ? "" : "plays "}${turnText(turn, game.words[at])}`;
  const who = h("span", {}, `Turn ${at + 1}: `, playerName(names[turn.seat - 1]), ` ${action}`);
  refill(parent, [turn, at, game.words[at]], () => [
    h("div", { class: "player" }, badge(turn.seat, log), who),
    thought(turn),
    !turn.info && h("p", { class: "small quiet" }, ...whyNoThought(log, game)),
  ]);
}
