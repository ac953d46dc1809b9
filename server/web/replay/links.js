// The degraded links of a replayed game: what each seat had at the turn shown, and every change.

import { h, refill } from "../lib/dom.js";
import { badge } from "../lib/match-panels.js";
import { playerName, sentence } from "../lib/words.js";

/** @import { Match } from "../lib/types.js" */

/**
 * An entry of a game's `links` in the log. It was made after `ply` turns, while the next was awaited.
 * @typedef {{ ply: number, seat: number, action: string, words: string }} LinkChange
 */

/**
 * The state of a seat's link after `ply` turns.
 * @param {LinkChange[]} changes That seat's own.
 * @param {number} ply
 */
function describeLink(changes, ply) {
  const latest = (/** @type {string[]} */ ...actions) =>
    changes.findLast((change) => change.ply <= ply && actions.includes(change.action));
  const [freeze, cut] = [latest("freeze", "thaw"), latest("cut")];
  const faults = [freeze?.action === "freeze" && freeze, cut?.ply === ply && cut];
  const perfect = !faults.some(Boolean) && "link has no delay and no limits";
  const settings = latest("set")?.words ?? perfect;
  return [
    ...faults.map((one) => one && h("strong", { class: "bad" }, sentence(`its ${one.words}`), " ")),
    settings && sentence(`its ${settings}`),
  ];
}

/**
 * Fills `parent`, or hides it for a game with perfect links.
 * @param {HTMLElement} parent
 * @param {Match} match
 * @param {string[]} names
 * @param {LinkChange[]} changes
 * @param {number} ply How many turns the board shows.
 * @param {(ply: number) => void} onPick
 */
export function showLinks(parent, match, names, changes, ply, onPick) {
  parent.hidden = !changes.length;
  if (parent.hidden) return;
  const [seats, history] = parent.querySelectorAll("ul, ol");
  const seatItem = (/** @type {string} */ name, /** @type {number} */ at) => {
    const own = changes.filter(({ seat }) => seat === at + 1);
    const who = h("div", { class: "player" }, badge(at + 1, match), playerName(name));
    return h("li", {}, who, h("div", { class: "small" }, ...describeLink(own, ply)));
  };
  const changeItem = (/** @type {LinkChange} */ change) => {
    const when = h("button", { click: () => onPick(change.ply) }, `Turn ${change.ply + 1}`);
    return h("li", {}, when, h("span", {}, playerName(names[change.seat - 1]), `'s ${change.words}.`));
  };
  refill(seats, [changes, ply], () => names.map(seatItem));
  // The buttons stay as they are from turn to turn, so that the keyboard keeps its place.
  refill(history, changes, () => changes.map(changeItem));
  changes.forEach((change, at) => {
    history.children[at].setAttribute("aria-current", String(change.ply === ply));
  });
}
