// Following a live match, and playing its seats from this browser.

import { call, store, stored } from "./api.js";
import { confirmed } from "./dialog.js";
import { followLatest } from "./latest.js";
import { addressToConnect } from "./links.js";
import { attempt, query } from "./page.js";

/** @import { Move, MatchListing, Seat, State } from "./types.js" */

/** Shows the latest state again. */
let redraw = () => {};

/** @type {State | null} What the page is showing. */
let shown = null;

/**
 * The match `id` as it is now, unless it is over or the page has left it.
 * @param {string} id
 */
export const stillRunning = (id) => (shown?.id === id && shown.status !== "over" ? shown : null);

/**
 * The match for a page that names none: the latest featured one, or else one of a class's.
 * @param {MatchListing[]} matches
 * @param {string} shownId
 */
function defaultMatch(matches, shownId) {
  const ofClass = matches.filter((match) => match.of_class);
  const running = ofClass.filter((match) => match.status !== "over");
  const isShown = (/** @type {MatchListing} */ { id }) => id === shownId;
  const featured = matches.find((match) => match.featured);
  return featured ?? running.find(isShown) ?? running[0] ?? ofClass.find(isShown) ?? ofClass[0];
}

/**
 * The match `id`, or if it has been resumed, the one that goes on from it.
 * @param {MatchListing[]} matches
 * @param {string | null} id
 */
function namedMatch(matches, id) {
  const firstId = matches.find((match) => match.id === id)?.first_id ?? id;
  return matches.find((match) => match.first_id === firstId);
}

/**
 * Follows the match that the address names, or else the latest and then each one after it.
 * @param {(state: State | null, isLost: boolean) => void} onState Gets null while there is no
 *   match, or while the referee is lost.
 * @param {() => string | null} [wanted] The id of the match to follow.
 * @returns {() => void} Polls again at once.
 */
export function followMatch(onState, wanted = () => query.get("match")) {
  const choose = (/** @type {MatchListing[]} */ matches, /** @type {string} */ shownId) => {
    const match = wanted() ? namedMatch(matches, wanted()) : defaultMatch(matches, shownId);
    return match ? { id: match.id, stream: `/api/matches/${match.id}/live` } : null;
  };
  return followLatest("/api/matches", choose, (state, isLost) => {
    shown = isLost ? null : state;
    if (shown && shown.status !== "over") keepSeats(shown);
    redraw = () => onState(shown, isLost);
    redraw();
  });
}

/**
 * What this browser was given when it took a seat. It outlasts a stop, and a restart of the referee.
 * @typedef {object} Credentials
 * @property {string} [id] The match's id at the time.
 * @property {number} [sitting] Tells this browser from the seat's later occupants.
 * @property {string} [key]
 * @property {string} [name]
 * @property {boolean} [isGivenUp] Whether it has left the seat, or lost it to another.
 */

/**
 * @param {{ first_id: string }} match
 * @param {number} seat
 * @returns {Credentials}
 */
const credentials = (match, seat) => JSON.parse(stored(`sitting ${match.first_id} ${seat}`) ?? "{}");

/**
 * @param {{ first_id: string }} match
 * @param {number} seat
 * @param {Credentials} given
 */
const storeCredentials = (match, seat, given) => store(`sitting ${match.first_id} ${seat}`, JSON.stringify(given));

/** @type {Set<string>} The seats of resumed matches that this page has asked for by itself. */
const askedFor = new Set();

/**
 * Takes again the seats that this browser had when the match stopped, and notes those that it loses.
 * @param {State} state
 */
function keepSeats(state) {
  for (const seat of state.seats) {
    const own = credentials(state, seat.seat);
    if (!own.sitting || own.isGivenUp) continue;
    const place = `${state.id} ${seat.seat}`;
    if (own.id === state.id) {
      const isSentAway = seat.sitting === own.sitting && !seat.in_browser && (seat.vacancy === "freed" || seat.vacancy === "left");
      if (isSentAway || seat.sitting > own.sitting) storeCredentials(state, seat.seat, { ...own, isGivenUp: true });
    } else if (!seat.taken && !seat.in_browser && !askedFor.has(place)) {
      askedFor.add(place);
      // Another tab may have been quicker. If the seat stays free, the page offers it as usual.
      takeSeatBack(state, seat).catch(() => {});
    }
  }
}

/**
 * Takes a seat for this browser.
 * @param {string} id
 * @param {number} seat
 * @param {{ name?: string, key?: string }} [request]
 */
export async function takeSeat(id, seat, request = {}) {
  const given = await call(`/api/matches/${id}/seats/${seat}`, request);
  storeCredentials(given, seat, { id, sitting: given.sitting, key: given.key, name: request.name });
  // The state that has the seat taken can come before its key does, and no other may follow.
  redraw();
}

/**
 * The key with which this browser had a seat, if that is still good. A seat that needs none gets a
 * new one whenever its browser goes.
 * @param {State} state
 * @param {Seat} seat
 */
export const keyOf = (state, { seat, needs_key: needsKey }) => (needsKey ? credentials(state, seat).key : undefined);

/**
 * Takes a seat again, with the key and the name that this browser had it with.
 * @param {State} state
 * @param {Seat} seat
 */
export const takeSeatBack = (state, seat) =>
  takeSeat(state.id, seat.seat, { name: credentials(state, seat.seat).name, key: keyOf(state, seat) });

/**
 * Gives up a seat of this browser's, after asking if that would lose a game.
 * @param {State} state
 * @param {number} seat
 */
export async function leaveSeat(state, seat) {
  const { id, status, frame } = state;
  const loss = "You lose the game that is being played, and another player can take the seat.";
  const applies = () => {
    const now = stillRunning(id);
    return Boolean(now && now.frame?.game === frame?.game && isMine(now, now.seats[seat - 1]));
  };
  if (status === "playing" && !(await confirmed(`Leave seat ${seat}?`, loss, "Leave it", applies))) return;
  await call(`/api/matches/${id}/seats/${seat}/leave`, { key: credentials(state, seat).key });
}

/**
 * Whether this browser plays `seat`.
 * @param {State} state
 * @param {Seat} seat
 */
export function isMine(state, { seat, in_browser, sitting }) {
  const own = credentials(state, seat);
  return in_browser && own.id === state.id && own.sitting === sitting;
}

/**
 * Whether this browser has played `seat`, and no longer does.
 * @param {State} state
 * @param {Seat} seat
 */
export const wasMine = (state, seat) => Boolean(credentials(state, seat.seat).key) && !isMine(state, seat);

/**
 * Whether `seat` still has the connection that it had in `state`.
 * @param {State} state
 * @param {Seat} seat
 */
export function hasSamePlayer({ id }, { seat, player_port: port }) {
  const now = stillRunning(id)?.seats[seat - 1];
  return Boolean(now?.taken && now.player_port === port);
}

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
  const { seat = 0, asked, sitting } = myTurn(state) ?? {};
  if (!state || !asked) return;
  const path = `/api/matches/${state.id}/seats/${seat}/answer`;
  const turn = `${path} ${sitting} ${asked.id}`;
  if (answered === turn) return;
  answered = turn;
  const body = {
    key: credentials(state, seat).key,
    id: asked.id,
    ...(move === null ? { yield: true } : { move }),
  };
  attempt(() =>
    call(path, body).catch((error) => {
      answered = "";
      throw error;
    }),
  );
}

/**
 * Asks whether to give up the game, while this browser's turn in `state` is open.
 * @param {State | null} state Null if the match has not begun.
 * @param {string} [loser] Who would lose, if several people share the screen.
 */
export function confirmYield(state, loser) {
  const openTurn = (/** @type {State | null} */ state) => {
    const turn = myTurn(state);
    return turn && [turn.seat, turn.asked?.id].join();
  };
  const applies = () => !state || openTurn(stillRunning(state.id)) === openTurn(state);
  return confirmed("Yield this game?", loser ? `${loser} loses it.` : "You lose it.", "Yield it", applies);
}

/**
 * Stops a match, after asking.
 * @param {{ id: string, of_class: boolean }} match
 * @param {() => boolean} isRunning
 */
export async function stopMatch({ id, of_class: ofClass }, isRunning) {
  const kept = ofClass ? "Its finished games are kept." : "Its finished games are kept, and it can be resumed.";
  const what = `A game that is being played is not scored. ${kept}`;
  if (await confirmed("Stop the match?", what, "Stop it", isRunning)) await controlMatch(id, "stop");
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
 * The address at which a program on the user's machine can connect to a seat.
 * @param {Seat} seat
 */
export const seatAddress = ({ address, public_address }) =>
  addressToConnect(address, public_address && addressToConnect(public_address).host);
