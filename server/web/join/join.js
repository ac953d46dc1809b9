// The Join page: all that a student's laptop needs to take a seat.

import { showAbsences } from "../lib/absences.js";
import { fragment } from "../lib/api.js";
import { describeTimeLimits } from "../lib/clocks.js";
import { byId, field, h, refill, setText } from "../lib/dom.js";
import { poll } from "../lib/latest.js";
import { followMatch, isMine, keyOf, leaveSeat, seatAddress, takeSeat, wasMine } from "../lib/match-client.js";
import { badge } from "../lib/match-panels.js";
import { attempt, data, query } from "../lib/page.js";
import { remember } from "../lib/remember.js";
import { keyArgument, showStarter } from "../lib/starter.js";
import { count, extras } from "../lib/words.js";

/** @import { Seat, State } from "../lib/types.js" */

/** @type {State | null} */
let state = null;
let isKnown = false;
let picked = Number(fragment.get("seat"));

const isOpen = () => Boolean(state && state.status !== "over" && !state.of_class);

const openSeats = () => (state && isOpen() ? state.seats : []).filter((s) => s.kind !== "program");

/** The seat that was picked, or else this browser's own, or else the first that is free. */
function chosen() {
  const seats = openSeats();
  return (
    seats.find((seat) => seat.seat === picked) ??
    seats.find((seat) => state && isMine(state, seat)) ??
    seats.find((seat) => state && wasMine(state, seat) && !seat.taken) ??
    seats.find((seat) => !seat.taken) ??
    seats.at(0)
  );
}

/**
 * @param {State} state
 * @param {Seat} seat
 */
function choice(state, seat) {
  const change = () => {
    picked = seat.seat;
    show();
  };
  const status = isMine(state, seat) ? "yours" : seat.taken ? `taken by ${seat.name}` : "free";
  const kind = seat.kind === "human" ? "for a person" : `port ${seatAddress(seat).port}`;
  return h(
    "label",
    {},
    h("input", { type: "radio", name: "seat", checked: seat.seat === chosen()?.seat, change }),
    badge(seat.seat, state),
    h("strong", {}, `Seat ${seat.seat}`),
    h("span", { class: "quiet" }, `${kind}, ${status}`),
  );
}

function about() {
  if (!state || !isOpen()) {
    return data.gui || !state
      ? "No match is being played. This page will show the next one."
      : "The match is over.";
  }
  const rules = [state.look.heading, ...extras(state.rules), count(state.games, "game")].join(
    ", ",
  );
  return `${rules}. ${chosen() ? "Pick a seat." : "Programs hold all of its seats."}`;
}

/**
 * The key that is typed, or else the one with which this browser had the seat before.
 * @param {Seat} seat
 */
const keyFor = (seat) => field("key").value || (state && keyOf(state, seat)) || "";

/** @param {Seat | undefined} seat */
function showProgram(seat) {
  const { host, port } = seat ? seatAddress(seat) : { host: "HOST", port: "PORT" };
  const key = seat?.port_has_key ? keyArgument(keyFor(seat)) : undefined;
  showStarter({ address: { host, port }, rules: state?.rules, key, again: true });
  setText(byId("address"), seat ? `Seat ${seat.seat} listens on ${host}:${port}.` : "No seat is open yet.");
}

function show() {
  const [now, seat] = [state, chosen()];
  const isSeated = Boolean(now && seat && isMine(now, seat));
  setText(byId("about"), about());
  showAbsences(byId("absences"), isOpen() ? now : null);
  const inputs = openSeats().map((one) => [one.name, one.taken, now && isMine(now, one)]);
  refill(byId("choices"), [now?.id, inputs, picked ? 0 : seat?.seat], () =>
    now ? openSeats().map((seat) => choice(now, seat)) : [],
  );
  byId("key-row").hidden = isSeated || !(seat?.needs_key || seat?.in_browser);
  field("key").placeholder = now && seat && keyOf(now, seat) ? "as before" : "";
  byId("seated").hidden = !isSeated;
  byId("own-seat").textContent = `Seat ${seat?.seat} is yours`;
  byId("in-browser").hidden = isSeated || !seat?.playable;
  const clock = describeTimeLimits(now?.time, seat?.move_time);
  byId("clock-warning").textContent = clock && `This seat has a clock: ${clock}, or you lose that game.`;
  byId("with-program").hidden = isSeated || seat?.kind === "human";
  showProgram(seat);
}

field("key").value = fragment.get("key") ?? "";
field("key").addEventListener("input", show);
byId("back").setAttribute("href", `/watch${location.search}`);
byId("leave").addEventListener("click", () => {
  const [now, seat] = [state, chosen()];
  if (now && seat) attempt(() => leaveSeat(now, seat.seat));
});
byId("in-browser").addEventListener("submit", () => {
  const [id, seat] = [state?.id, chosen()];
  if (!id || !seat) return;
  // Otherwise a second press, before the next page has loaded, would take the next seat too.
  picked = seat.seat;
  attempt(async () => {
    const key = byId("key-row").hidden ? "" : keyFor(seat);
    await takeSeat(id, seat.seat, { name: field("name").value, key });
    location.assign(`/watch${location.search}`);
  });
});
remember("join", byId("in-browser"));
showProgram(undefined);
followMatch((latest) => {
  [state, isKnown] = [latest, true];
  show();
});
if (data.gui) {
  // This is the one link that students are given, whatever the teacher has opened.
  poll("/api/class", (open) => {
    byId("class").hidden = !open;
    if (open && isKnown && !isOpen() && !query.has("match")) location.replace("/student");
  });
}
