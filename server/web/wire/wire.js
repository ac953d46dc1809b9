// The Wire page: a sequence diagram of the lines between the referee and its seats.

import { follow } from "../lib/api.js";
import { byId, fill, h, refill } from "../lib/dom.js";
import { runLiveBoard } from "../lib/live-board.js";
import { seatAddress } from "../lib/match-client.js";
import { badge } from "../lib/match-panels.js";
import { count, size } from "../lib/words.js";

/** @import { State } from "../lib/types.js" */

/**
 * @typedef {object} Line
 * @property {number} number
 * @property {number} seat
 * @property {boolean} to_player
 * @property {string} text
 * @property {number} bytes
 * @property {number | null} round_trip_us
 */

/** The most rows on the page. */
const MAX_ROWS = 400;

let shown = { id: "", number: 0, stop: () => {} };

/** @param {number} micros */
function duration(micros) {
  if (micros < 1e3) return `${micros} µs`;
  return micros < 1e6 ? `${(micros / 1e3).toFixed(1)} ms` : `${(micros / 1e6).toFixed(2)} s`;
}

/**
 * An arrow between the referee's lifeline and a seat's, with the line under it.
 * @param {Line} line
 */
function row({ seat, to_player, text, bytes, round_trip_us }) {
  const type = text.match(/"type"\s*:\s*"(\w{1,20})"/)?.[1] ?? "no type";
  const facts = [size(bytes), round_trip_us !== null && `round trip ${duration(round_trip_us)}`];
  const item = h(
    "li",
    { class: to_player ? "out" : "in", "data-seat": seat },
    h(
      "div",
      { class: "arrow" },
      h("span", { class: "unseen" }, `${to_player ? "To" : "From"} seat ${seat}: `),
      h("strong", {}, type),
      h("span", { class: "quiet" }, ` ${facts.filter(Boolean).join(" · ")}`),
    ),
    h("code", {}, text),
  );
  item.style.setProperty("--reach", String(seat));
  return item;
}

/** @param {{ lines: Line[], count: number, bytes: number }} wire */
function showLines(wire) {
  const [list, scroller] = [byId("lines"), byId("scroller")];
  // Someone who has scrolled up is reading: leave the page where it is.
  const isAtEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 60;
  const fresh = wire.lines.filter((line) => line.number > shown.number);
  const missed = fresh.length ? fresh[0].number - shown.number - 1 : 0;
  // A match at full speed outruns any reader, and old rows would only slow the page.
  if (missed)
    fill(
      list,
      h("li", { class: "gap" }, `${count(fresh[0].number - 1, "earlier line")} not shown`),
    );
  list.append(...fresh.map(row));
  while (list.childElementCount > MAX_ROWS) list.firstElementChild?.remove();
  shown.number = Math.max(shown.number, wire.count);
  byId("totals").textContent =
    `${count(wire.count, "line")}, ${size(wire.bytes)}. Keys are blanked.`;
  if (isAtEnd) scroller.scrollTop = scroller.scrollHeight;
}

/** @param {State} state */
function showActors(state) {
  const { seats } = state;
  const actor = (/** @type {(Node | string)[]} */ name, /** @type {string} */ ports) =>
    h("div", {}, h("strong", { class: "player" }, ...name), h("small", {}, ports));
  const facts = seats.map((seat) => [seat.name, seat.address, seat.player_port, seat.taken]);
  byId("scroller").style.setProperty("--actors", String(seats.length + 1));
  refill(byId("actors"), facts, () => [
    actor(["referee"], "its port ↔ the player's"),
    ...seats.map((seat) => {
      const { port } = seatAddress(seat);
      const taken = seat.player_port ? `port ${port} ↔ ${seat.player_port}` : "stdin and stdout";
      const ports = seat.taken ? taken : `port ${port}, free`;
      return actor([badge(seat.seat, state), h("bdi", {}, seat.name)], ports);
    }),
  ]);
}

runLiveBoard((state) => {
  showActors(state);
  if (state.id === shown.id) return;
  shown.stop();
  fill(byId("lines"));
  // A broken stream is taken up again with the next state, if the match is still there.
  const stop = follow(`/api/matches/${state.id}/wire`, showLines, (finished) => {
    stop();
    if (!finished) shown.id = "";
  });
  shown = { id: state.id, number: 0, stop };
});
