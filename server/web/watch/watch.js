// The Watch page: a live match, and the place where a human seat is played.

import { call } from "../lib/api.js";
import { confirmed } from "../lib/dialog.js";
import { byId, h, refill } from "../lib/dom.js";
import { invitation, publicLink } from "../lib/links.js";
import { runLiveBoard } from "../lib/live-board.js";
import { hasSamePlayer, isMine, seatAddress, takeSeat } from "../lib/match-client.js";
import { badge, seatNames, showCharts, showNotes, showScore, showTurns } from "../lib/match-panels.js";
import { attempt, copyButton, masked } from "../lib/page.js";
import { playerName } from "../lib/words.js";

/** @import { Site } from "../lib/api.js" */
/** @import { Seat, State } from "../lib/types.js" */

/**
 * Disconnects the player in a seat, after asking.
 * @param {State} state
 * @param {Seat} seat
 */
async function free(state, seat) {
  const what = `${seat.name} is disconnected and forfeits nothing. The match waits for another player.`;
  if (await confirmed(`Free seat ${seat.seat}?`, what, "Free it", () => hasSamePlayer(state, seat))) {
    await call(`/api/matches/${state.id}/seats/${seat.seat}/free`, {});
  }
}

/**
 * A seat that a person or a remote program takes: where it is, and whether it is taken.
 * @param {State} state
 * @param {Seat} seat
 * @param {Site} site
 */
function openSeat(state, seat, site) {
  const key = async () => (await call(`/api/matches/${state.id}/keys`))[seat.seat - 1];
  const link = async () => publicLink(site, `/join#seat=${seat.seat}&key=${await key()}`);
  const { host, port } = seatAddress(seat);
  const status = isMine(state, seat) ? "✓ yours" : seat.taken ? "✓ taken" : "free";
  const canSit = seat.playable && !seat.taken && !seat.in_browser;
  const sit = () => attempt(() => takeSeat(state.id, seat.seat));
  // A seat that one browser holds can be moved to another with its key.
  const hasKey = (seat.needs_key || seat.in_browser) && site.owner;
  return h(
    "div",
    { class: "seat", "data-seat": seat.seat },
    h(
      "div",
      { class: "player" },
      badge(seat.seat, state),
      h("strong", {}, `Seat ${seat.seat}: `, playerName(seat.name)),
      h("span", { class: `seat-status ${seat.taken ? "good" : "quiet"}` }, status),
    ),
    h(
      "div",
      { class: "row" },
      seat.kind === "remote" && h("code", { class: "address" }, `${host}:${port}`),
      hasKey && h("span", { class: "quiet" }, "key"),
      hasKey && masked(`the key of seat ${seat.seat}`, key),
      hasKey && copyButton("Copy link", link),
      seat.taken &&
        site.control &&
        !isMine(state, seat) &&
        h("button", { click: () => attempt(() => free(state, seat)) }, "Free the seat"),
      canSit &&
        // The Join page is where a key is typed, and where a clock is warned of.
        ((seat.needs_key && !site.owner) || seat.move_time || (state.time && seat.kind === "remote")
          ? h(
              "a",
              { class: "button", href: `/join${location.search}#seat=${seat.seat}` },
              "Take it",
            )
          : h("button", { class: seat.kind === "human" && "primary", click: sit }, "Play here")),
    ),
  );
}

/**
 * The open seats: in place of the board until all are taken, and then beside it.
 * @param {State} state
 * @param {Site} site
 */
function showSeats(state, site) {
  const hasSeatsToGive = state.status !== "over" && !state.of_class;
  const open = !hasSeatsToGive ? [] : state.seats.filter((seat) => seat.kind !== "program");
  const others = open.filter((seat) => !isMine(state, seat));
  const isLobby = state.status === "waiting" && others.length > 0;
  const invite = () => {
    const words = "To take a seat with a browser or a program, open";
    return h("div", { class: site.public && "invite" }, ...invitation(site, "/join", words));
  };
  for (const [id, seats] of Object.entries({ lobby: isLobby ? open : [], seats: isLobby ? [] : others })) {
    byId(id).hidden = !seats.length;
    // What changes with each turn or second is left out, so that a key that is shown stays shown.
    const inputs = seats.map((seat) => ({ ...seat, asked: isMine(state, seat), awaited: null, seconds_left: null }));
    refill(byId(id), [state.id, inputs], () => [
      id === "lobby" && isLobby && invite(),
      ...seats.map((seat) => openSeat(state, seat, site)),
    ]);
  }
  byId("board").hidden = isLobby;
}

runLiveBoard((state, site) => {
  const { score, turns } = state;
  const names = seatNames(state);
  showScore(byId("score"), state, names, score, state.status === "over" ? null : state.frame, state.frame?.labels);
  showCharts(byId("charts"), state, state.chart, score);
  showTurns(byId("turns"), state, state, turns.length);
  showSeats(state, site);
  showNotes(byId("notes"), state);
});
