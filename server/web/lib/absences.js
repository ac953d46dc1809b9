// The players that a live match has lost: why, what follows from it, and the way back.

import { h, refill, setText } from "./dom.js";
import { seatNames } from "./match-panels.js";
import { isMine, takeSeatBack, wasMine } from "./match-client.js";
import { attempt } from "./page.js";
import { playerName } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Seat, State } from "./types.js" */

/** What happened, in words that follow a player's name, and as its own browser is told. */
const CAUSES = {
  freed: ["was freed from the seat.", "Whoever runs the match has freed your seat."],
  cut: ["was cut off.", "Your connection was cut."],
  left: ["has left the seat.", "You have left your seat."],
  disconnected: ["has disconnected.", "Your connection was lost."],
  silent: ["does not answer.", "Your moves do not reach the referee."],
};

/**
 * What the match does about a seat that has no player, or a silent one.
 * @param {State} state
 * @param {Seat} seat
 */
function consequence({ status, frame, games, held, join_time: joinTime }, { seat, taken, vacancy, awaited }) {
  const left = awaited?.seconds_left;
  if (typeof left === "number") {
    const unless = taken ? "an answer comes" : "the seat is taken";
    return `The match stops in ${left} s${held ? " of play" : ""}, unless ${unless}.`;
  }
  if (awaited || status === "waiting") return "The match waits, and no clock runs.";
  if (vacancy === "freed") return "At its turn, the match will wait for a player.";
  const isInGame = !frame?.result && frame?.active.includes(seat);
  const forfeit = isInGame && "Unless the seat is taken by its turn, it forfeits this game.";
  const wait = joinTime ? `stops if the seat stays empty for ${joinTime} s` : "waits for a player";
  return [forfeit, frame?.game !== games && `After this game, the match ${wait}.`].filter(Boolean).join(" ");
}

/**
 * @param {State} state
 * @param {Seat} seat
 */
function isAbsent(state, seat) {
  if (seat.kind === "program" || state.status === "over") return false;
  if (typeof seat.awaited?.seconds_left === "number") return true;
  // Before the match begins, players come and go as they like.
  const isOfNote = state.status === "playing" || (wasMine(state, seat) && seat.vacancy !== "left");
  return isOfNote && Boolean(seat.vacancy ?? seat.awaited);
}

/**
 * @param {State} state
 * @param {Seat} seat
 * @returns {Child[]}
 */
function cause(state, seat) {
  const why = seat.vacancy ?? (seat.taken ? "silent" : null);
  if (!why) return [`Seat ${seat.seat} is empty.`];
  const [theirs, yours] = CAUSES[why];
  const own = state.seats.filter((one) => isMine(state, one) || wasMine(state, one));
  return own.length === 1 && own[0] === seat ? [yours] : [playerName(seatNames(state)[seat.seat - 1]), ` ${theirs}`];
}

/**
 * Fills `parent` with a notice for each seat that has lost its player, and for each that this
 * browser has lost to another.
 * @param {HTMLElement} parent
 * @param {State | null} state
 */
export function showAbsences(parent, state) {
  if (!state) return refill(parent, null, () => []);
  const absent = state.seats.filter((seat) => isAbsent(state, seat));
  const isLost = (/** @type {Seat} */ seat) => state.status !== "over" && !seat.vacancy && seat.taken && wasMine(state, seat);
  const lost = state.seats.some((seat) => isMine(state, seat)) ? [] : state.seats.filter(isLost);
  const mayReturn = (/** @type {Seat} */ seat) => wasMine(state, seat) && !seat.taken && !seat.in_browser;
  const notice = (/** @type {Seat} */ seat) =>
    h(
      "div",
      { class: `notice row ${seat.vacancy === "freed" ? "" : "bad"}` },
      h("span", { class: "grow" }, h("strong", {}, ...cause(state, seat)), " ", h("span", { role: "timer" })),
      mayReturn(seat) &&
        h("button", { class: "primary", click: () => attempt(() => takeSeatBack(state, seat)) }, "Take the seat back"),
    );
  // The button is not rebuilt with each second, or a tap could miss it.
  const inputs = absent.map((seat) => [seat.seat, seat.name, seat.vacancy, seat.taken, mayReturn(seat)]);
  refill(parent, [state.id, inputs, lost.map(({ seat }) => seat)], () => [
    ...absent.map(notice),
    ...lost.map(({ seat }) => h("p", { class: "notice" }, `You no longer have seat ${seat}: another player has taken it.`)),
  ]);
  parent.querySelectorAll("[role=timer]").forEach((timer, at) => setText(timer, consequence(state, absent[at])));
}
