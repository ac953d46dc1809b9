// The page that everyone sees: the standings, and the latest games.

import { call, follow } from "../lib/api.js";
import { byId, h, refill, setText } from "../lib/dom.js";
import { poll } from "../lib/latest.js";
import { column, headAndBody, numeric } from "../lib/table.js";
import { count, number, playerName } from "../lib/words.js";
import { gameLink, moment, provisionalTag, ratingWords, showAbout } from "./about.js";
import { key, useKey } from "./key.js";

/** @import { Final, FinalStanding, HousePlayer, Leaderboard, Match, Me, Outcomes, Seat, Standing } from "./types.js" */

/** How often the page checks that the referee is still there, which a quiet stream never tells. */
const CHECK_MS = 10_000;

/** On a phone, `:hover` stays on whatever was touched last. */
const IN_USE = matchMedia("(hover: hover)").matches ? ":has(a):is(:hover, :has(:focus-visible))" : ":has(:focus-visible)";

/** What the leaderboard calls the reader, if they are a student. */
let ownName = "";

/** @type {Leaderboard | undefined} */
let latest;

/** @param {Outcomes} record */
const recordCell = ({ wins, draws, losses }) => numeric([wins, draws, losses].map(number).join("–"), "wide quiet");

/** @param {string} name */
const rowOf = (name) => ({ class: name === ownName && "own" });

/** @param {Standing} row */
function studentRow(row) {
  const version = h("span", { class: "quiet small" }, ` v${row.version} `);
  return h(
    "tr",
    rowOf(row.name),
    numeric(String(row.rank), "quiet"),
    h("th", { scope: "row" }, playerName(row.name), version, row.provisional && provisionalTag()),
    numeric(ratingWords(row), row.provisional ? "quiet" : "rating"),
    numeric(number(row.games)),
    recordCell(row),
  );
}

/** @param {HousePlayer} player */
function houseRow({ name, elo }) {
  const heading = h("th", { scope: "row" }, playerName(name), " ", h("span", { class: "tag" }, "house"));
  return h("tr", { class: "house" }, h("td"), heading, numeric(String(Math.round(elo))), h("td"), h("td", { class: "wide" }));
}

/** @param {Leaderboard} board */
function standingsTable({ standings, house }) {
  const rows = [
    ...standings.map((row) => ({ elo: row.elo, element: studentRow(row) })),
    ...house.map((player) => ({ elo: player.elo, element: houseRow(player) })),
  ];
  const heading = [column("#"), column("Player", ""), column("Rating"), column("Games"), column("W–D–L", "number wide")];
  return headAndBody(heading, rows.sort((one, other) => other.elo - one.elo).map(({ element }) => element));
}

/** @param {FinalStanding[]} standings */
function finalTable(standings) {
  const row = (/** @type {FinalStanding} */ one) =>
    h(
      "tr",
      rowOf(one.name),
      numeric(String(one.rank), "quiet"),
      h("th", { scope: "row" }, playerName(one.name)),
      numeric(number(one.points), "rating"),
      recordCell(one),
    );
  const heading = [column("#"), column("Player", ""), column("Points"), column("W–D–L", "number wide")];
  return standings.length ? headAndBody(heading, standings.map(row)) : [];
}

/** @param {Final} final */
function finalWords({ state, games, planned, standings }) {
  if (standings.length) return "From a fresh round robin of each student's chosen version. A win is 1 point, and a draw is ½.";
  if (state === "over") return "Nobody had a version that works.";
  if (state === "in_shards") return "The final round robin is being played on several machines.";
  if (games === null || planned === null) return "The final round robin is being prepared.";
  return `The final round robin has played ${number(games)} of ${count(planned, "game")}.`;
}

/**
 * A match's games, the latest first.
 * @param {Match} match
 */
function gamesOf({ match, time, seats }) {
  return Array.from(seats[0].results, (_, at) => {
    const name = (/** @type {Seat} */ seat, /** @type {number} */ place) => [
      place > 0 && " – ",
      seat.results[at] === "w" ? h("strong", {}, playerName(seat.name)) : playerName(seat.name),
    ];
    const winner = seats.find((seat) => seat.results[at] === "w");
    const result = winner ? [playerName(winner.name), " won"] : ["No winner"];
    const link = h("a", { href: gameLink(match, at + 1) }, ...seats.flatMap(name));
    return h("li", {}, link, h("small", { class: "quiet" }, ...result, ` · ${moment(time)}`));
  }).reverse();
}

/** @param {Leaderboard} board */
function activity({ about, held_up: isHeldUp, resting }) {
  if (isHeldUp) return "The games are held up. The teacher's page says why.";
  if (about.closed) return "The ratings as they were at the deadline";
  return resting ? "All ratings are settled" : "Games are being played";
}

/** @param {Leaderboard} board */
function show(board) {
  const { about, standings, house, recent, students, aliases, final } = (latest = board);
  showAbout(about);
  setText(byId("activity"), activity(board));
  const summary = `${number(standings.length)} of ${count(students, "student")} ${standings.length === 1 ? "has" : "have"} a bot that plays.`;
  setText(byId("summary"), summary + (aliases ? " The names are aliases." : ""));
  refill(byId("standings"), [standings, house, ownName], () => standingsTable(board));
  byId("final").hidden = !final;
  if (final) {
    setText(byId("final-state"), finalWords(final));
    refill(byId("final-standings"), [final.standings, ownName], () => finalTable(final.standings));
  }
  // A link must not move away from under a pointer that is about to click it.
  if (!byId("recent").matches(IN_USE)) {
    const none = h("li", { class: "quiet" }, "None yet");
    refill(byId("recent"), recent, () => (recent.length ? recent.flatMap(gamesOf) : [none]));
  }
}

/** @param {Me} me */
function markOwnRows({ name, alias }) {
  ownName = alias ?? name;
  if (latest) show(latest);
}

let stopFollowing = () => {};
let isFollowing = false;

/** A stream that has gone silent with the network is dropped, and opened again when that is back. */
function onReached() {
  if (isFollowing) return;
  isFollowing = true;
  call("/api/ladder").then(show, () => {});
  stopFollowing = follow("/api/ladder/live", show, () => check());
}

function onLost() {
  if (isFollowing) stopFollowing();
  isFollowing = false;
}

const check = poll("/api/site", onReached, onLost, CHECK_MS);
useKey();
if (key) call("/api/ladder/me").then(markOwnRows, () => {});
