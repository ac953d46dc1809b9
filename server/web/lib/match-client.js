// Following a live match, and playing its seats from this browser.

import { call, follow, store, stored } from "./api.js";
import { attempt, showProblem, data, query } from "./page.js";

/** @import { Move, MatchListing, Seat, State } from "./types.js" */

/** How often a page with no running match asks whether there is one, in milliseconds. */
const POLL = 1500;

/** Shows the latest state again. */
let redraw = () => {};

/**
 * Follows the match that the address names, or else the latest and then each one after it.
 * @param {(state: State | null) => void} onState Gets null while there is no match.
 * @param {() => string | null} [wanted] The id of the match to follow.
 * @returns {() => void} Looks again at once.
 */
export function followMatch(onState, wanted = () => query.get("match")) {
  let stop = () => {};
  let [timer, round, finished, isLost] = [0, 0, "", false];
  const later = () => (timer = window.setTimeout(look, POLL));
  const show = (/** @type {State | null} */ state) => {
    redraw = () => onState(state);
    redraw();
  };
  async function look() {
    stop();
    clearTimeout(timer);
    const mine = ++round;
    /** @type {MatchListing[] | Error} */
    const matches = await call("/api/matches").catch((error) => error);
    if (mine !== round) return;
    if (matches instanceof Error || isLost)
      showProblem(matches instanceof Error ? matches.message : "");
    isLost = matches instanceof Error;
    if (matches instanceof Error) return void later();
    const id = matches.find((match) => (wanted() ? match.id === wanted() : match.featured))?.id;
    if (!id) show(null);
    if (!id || id === finished) return void later();
    stop = follow(`/api/matches/${id}/live`, show, (isOver) => {
      stop();
      if (isOver) finished = id;
      // A referee that was started for one match ends with it.
      if (!isOver || (data.gui && !wanted())) later();
    });
  }
  look();
  return look;
}

/**
 * The key that this browser holds for a seat.
 * @param {string} id
 * @param {number} seat
 */
export const seatKey = (id, seat) => stored(`seat ${id} ${seat}`);

/**
 * Takes a seat for this browser.
 * @param {string} id
 * @param {number} seat
 * @param {{ name?: string, key?: string }} [request]
 */
export async function takeSeat(id, seat, request = {}) {
  const { key } = await call(`/api/matches/${id}/seats/${seat}`, request);
  store(`seat ${id} ${seat}`, key);
  // The state that has the seat taken can come before its key does, and no other may follow.
  redraw();
}

/**
 * Whether this browser plays `seat`.
 * @param {State} state
 * @param {Seat} seat
 */
export const isMine = ({ id }, { seat, in_browser }) => in_browser && Boolean(seatKey(id, seat));

/**
 * The seat of this browser's that is to move, if one is.
 * @param {State | null} state
 */
export const myTurn = (state) => state?.seats.find((seat) => seat.asked && isMine(state, seat));

/** The turn that was last answered, so that a double click sends one answer. */
let answered = "";

/**
 * Answers this browser's turn with a move, or with null yields.
 * @param {State | null} state
 * @param {Move | null} move
 */
export function answer(state, move) {
  const { seat = 0, asked } = myTurn(state) ?? {};
  if (!state || !asked) return;
  const path = `/api/matches/${state.id}/seats/${seat}/answer`;
  if (answered === path + asked.id) return;
  answered = path + asked.id;
  const body = {
    key: seatKey(state.id, seat),
    id: asked.id,
    ...(move ? { move } : { yield: true }),
  };
  attempt(() =>
    call(path, body).catch((error) => {
      answered = "";
      throw error;
    }),
  );
}

/**
 * Tells a match to pause, play, step, stop or change its speed.
 * @param {string} id
 * @param {string} action
 * @param {number} [pause]
 */
export const controlMatch = (id, action, pause) =>
  call(`/api/matches/${id}/control`, { action, pause });

/**
 * Where a program on the machine of this page's reader connects to a seat.
 * @param {Seat} seat
 */
export function seatAddress({ address, public_address }) {
  const split = (/** @type {string} */ text) => {
    const colon = text.lastIndexOf(":");
    return { host: text.slice(0, colon), port: text.slice(colon + 1) };
  };
  const { host, port } = split(address);
  if (!["0.0.0.0", "[::]"].includes(host)) return { host, port };
  // The reader reached this name, unless the reader is the projector, whose class cannot.
  const isProjector = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  return isProjector && public_address ? split(public_address) : { host: location.hostname, port };
}
