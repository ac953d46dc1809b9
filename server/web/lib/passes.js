// Telling of a pass, which is no turn and so would be gone with the very next move.

import { symbol } from "./marks.js";
import { isolated } from "./words.js";

/** @import { Picture, Turn } from "./types.js" */

/**
 * @typedef {object} PassingGame
 * @property {Turn[]} turns
 * @property {{ passed?: number }[]} words One for each turn.
 */

/** In a live game, a pass is shown for at least this many milliseconds. */
const READING_MS = 4000;

/**
 * "Ann had no move, and passed", from that pass until Ann moves again. Otherwise "".
 * @param {PassingGame} game
 * @param {number} ply How many of its turns the board shows.
 * @param {string[]} names The name in each seat.
 */
export function passNote({ turns, words }, ply, names) {
  const at = words.slice(0, ply).findLastIndex(({ passed }) => passed);
  const seat = words[at]?.passed;
  if (!seat || turns.slice(at, ply).some((turn) => turn.seat === seat)) return "";
  const mark = new Set(names).size < names.length ? ` (${symbol(seat, names.length)})` : "";
  return `${isolated(names[seat - 1])}${mark} had no move, and passed`;
}

/**
 * @param {Picture} picture
 * @param {string} note From `passNote`. It takes the place of the picture's own, which has no names.
 */
export const withPass = (picture, note) => (note ? { ...picture, note } : picture);

/** The pass that the live board showed last, its game, and until when it stays. */
let held = { game: "", note: "", until: 0 };

/**
 * The picture of a live match. Two programs may play on before anyone has read of a pass, so it
 * stays for a while.
 * @param {import("./types.js").State} state
 * @param {string[]} names The name in each seat.
 */
export function livePicture(state, names) {
  const { id, frame, look, turns } = state;
  if (!frame) return look.empty;
  const game = `${id} ${frame.game}`;
  const note = passNote(state, turns.length, names);
  const isHeld = held.game === game && Date.now() < held.until;
  if (note && !(isHeld && note === held.note)) held = { game, note, until: Date.now() + READING_MS };
  return withPass(frame.picture, note || (isHeld ? held.note : ""));
}
