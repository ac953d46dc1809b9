// What each player thought of its latest move, in a log that keeps that or the moves' times.

import { h, refill } from "../lib/dom.js";
import { badge } from "../lib/match-panels.js";
import { count, number, playerName, turnText } from "../lib/words.js";

/** @import { Match, Turn, TurnWords } from "../lib/types.js" */

/** @param {number} ms */
const duration = (ms) => (ms < 1000 ? `${Number(ms.toPrecision(3))} ms` : `${(ms / 1000).toFixed(2)} s`);

/** @param {Turn} turn */
function figures({ ms, info: { score, depth, nodes } = {} }) {
  const parts = [
    score !== undefined && `score ${score > 0 ? "+" : ""}${score}`,
    depth !== undefined && `depth ${number(depth)}`,
    nodes !== undefined && count(nodes, "node"),
    ms !== undefined && duration(ms),
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @param {Turn} turn */
const hasNotes = ({ ms, info }) => ms !== undefined || info !== undefined;

/**
 * Fills the list in `parent`, or hides it for a game with nothing to show.
 * @param {HTMLElement} parent
 * @param {Match} match
 * @param {string[]} names
 * @param {{ turns: Turn[], words: TurnWords[] }} game
 * @param {number} ply How many turns the board shows.
 */
export function showThoughts(parent, match, names, { turns, words }, ply) {
  parent.hidden = !turns.some(hasNotes);
  if (parent.hidden) return;
  const item = (/** @type {string} */ name, /** @type {number} */ seatAt) => {
    const at = turns.findLastIndex((turn, at) => at < ply && turn.seat === seatAt + 1 && hasNotes(turn));
    const turn = turns[at];
    return h(
      "li",
      { "aria-current": at >= 0 && at + 1 === ply && "true" },
      h("div", { class: "player" }, badge(seatAt + 1, match), playerName(name)),
      turn
        ? h("div", { class: "small" }, `Move ${at + 1}: ${turnText(turn, words[at])} · ${figures(turn)}`)
        : h("div", { class: "small quiet" }, "It has not chosen a move yet."),
      turn?.info?.comment && h("bdi", { class: "small quiet comment" }, turn.info.comment),
    );
  };
  refill(parent.querySelector("ul") ?? parent, [turns, ply], () => names.map(item));
}
