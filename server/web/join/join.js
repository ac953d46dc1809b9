// The Join page: all that a student's laptop needs to take a seat.

import { fragment } from "../lib/api.js";
import { byId, field, h, refill } from "../lib/dom.js";
import { followMatch, isMine, seatAddress, seatKey, takeSeat } from "../lib/match-client.js";
import { badge } from "../lib/match-panels.js";
import { attempt, copyButton, data } from "../lib/page.js";
import { count, extras } from "../lib/words.js";

/** @import { Seat, State } from "../lib/types.js" */

/** @type {{ language: string, file: string, command: string }[]} */
const starters = data.starters;

/** @type {State | null} */
let state = null;
let picked = Number(fragment.get("seat"));

const openSeats = () =>
  (state?.status === "over" ? [] : (state?.seats ?? [])).filter((s) => s.kind !== "program");

/** The seat that was picked, or else the first that is free. */
function chosen() {
  const seats = openSeats();
  return (
    seats.find((seat) => seat.seat === picked) ?? seats.find((seat) => !seat.taken) ?? seats.at(0)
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
  const standing = isMine(state, seat) ? "yours" : seat.taken ? `taken by ${seat.name}` : "free";
  const kind = seat.kind === "human" ? "for a person" : `port ${seatAddress(seat).port}`;
  return h(
    "label",
    {},
    h("input", { type: "radio", name: "seat", checked: seat.seat === chosen()?.seat, change }),
    badge(seat.seat, state),
    h("strong", {}, `Seat ${seat.seat}`),
    h("span", { class: "quiet" }, `${kind}, ${standing}`),
  );
}

function about() {
  if (!state || state.status === "over") {
    return data.gui
      ? "No match is being played. This page turns to the next one."
      : "The match is over.";
  }
  const rules = [state.look.heading, ...extras(state.rules), count(state.games, "game")].join(
    ", ",
  );
  return `${rules}. ${chosen() ? "Pick a seat." : "Programs hold all of its seats."}`;
}

/** @param {Seat | undefined} seat */
function showProgram(seat) {
  const { file, command, language } = starters[Number(field("language").value)];
  const { host, port } = seat ? seatAddress(seat) : { host: "HOST", port: "PORT" };
  const key = seat?.port_has_key ? ` ${field("key").value.replace(/\W/g, "") || "KEY"}` : "";
  const setUp = language === "rust" ? [`# ${file} says at its top how to make a crate of it`] : [];
  const run = `${command} ${host.replace(/[[\]]/g, "")} ${port}${key}`;
  const lines = [`curl -O ${location.origin}/starters/${file}`, ...setUp, run];
  const address = seat ? `Seat ${seat.seat} listens on ${host}:${port}.` : "No seat is open yet.";
  refill(byId("command"), lines, () => [lines.join("\n")]);
  refill(byId("address"), address, () => [address]);
  refill(byId("download"), file, () => [`Download ${file}`]);
  byId("download").setAttribute("href", `/starters/${file}`);
}

function show() {
  const [now, seat] = [state, chosen()];
  refill(byId("about"), about(), () => [about()]);
  const facts = openSeats().map(({ name, taken, in_browser }) => [name, taken, in_browser]);
  refill(byId("choices"), [now?.id, facts], () =>
    now ? openSeats().map((seat) => choice(now, seat)) : [],
  );
  byId("key-row").hidden = !(seat?.needs_key || (now && seat?.in_browser && !isMine(now, seat)));
  byId("in-browser").hidden = !seat?.playable;
  byId("with-program").hidden = seat?.kind === "human";
  showProgram(seat);
}

field("key").value = fragment.get("key") ?? "";
field("language").append(
  ...starters.map(({ language }, at) => h("option", { value: at }, language)),
);
for (const id of ["key", "language"]) field(id).addEventListener("input", show);
byId("paste").append(copyButton("Copy", () => byId("command").textContent ?? ""));
byId("in-browser").addEventListener("submit", (event) => {
  event.preventDefault();
  const [id, seat] = [state?.id, chosen()];
  if (!id || !seat) return;
  attempt(async () => {
    const key = seatKey(id, seat.seat) ?? (byId("key-row").hidden ? "" : field("key").value);
    await takeSeat(id, seat.seat, { name: field("name").value, key });
    location.assign(`/watch${location.search}`);
  });
});
showProgram(undefined);
followMatch((latest) => {
  state = latest;
  show();
});
