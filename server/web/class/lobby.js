// The lobby: a tile for each student, and what the teacher can do about one.

import { call } from "../lib/api.js";
import { confirmed, showDialog } from "../lib/dialog.js";
import { byId, fill, h, refill } from "../lib/dom.js";
import { qrCode } from "../lib/links.js";
import { attempt, copyButton } from "../lib/page.js";
import { nameList, playerName } from "../lib/words.js";
import { wordsOf } from "./faults.js";
import { removeStudent } from "./removing.js";
import { studentCommand, studentLink, studentPath } from "./student-links.js";

/** @import { Site } from "../lib/api.js" */
/** @import { ClassState, LobbyEntry } from "./types.js" */

const STATES = {
  connected: "✓ connected",
  silent: "! no hello yet",
  dropped: "! dropped out",
  stuck: "! keeps timing out",
  absent: "not here",
};

/** A name with a word this long gets a tile of twice the width, so that the word stays whole. */
const LONG_WORD = /[^\s-]{16}/u;

/** The sizes of the tiles, as shares of the usual one. The last still reads across a room. */
const SCALES = [1, 0.93, 0.86, 0.8, 0.74];

/** The heading names this many of those who are missing. Their tiles show the rest. */
const MAX_MISSING = 6;

const FREE = "Free the seat";
const REMOVE = "Remove from the class";

/** @type {ClassState} */
let latest;

/** What decided the room that the tiles were last fitted into. */
let fittedLayout = "";

/**
 * A student's key, link and command. They are not in the page until now: it is on a projector.
 * @param {string} name
 * @param {Site} site
 */
async function showDetails(name, site) {
  const key = new Map(Object.entries(await call("/api/class/keys"))).get(name);
  const entry = latest.lobby.find((entry) => entry.name === name);
  if (!entry) return;
  const link = studentLink(site, name, key);
  const pageLink = (/** @type {string} */ page, /** @type {string} */ label) =>
    entry.match && h("a", { class: "button", href: `/${page}?match=${entry.match}` }, label);
  const details = [
    h("h2", {}, playerName(name)),
    site.public && qrCode(link),
    h("pre", { class: "wrapped" }, h("code", {}, studentCommand(latest, entry, key))),
    h(
      "div",
      { class: "buttons" },
      copyButton("Copy link", () => link),
      pageLink("watch", "Watch"),
      pageLink("wire", "Wire"),
    ),
  ];
  const chosen = await showDialog(details, ["Close", FREE, REMOVE]);
  if (chosen === REMOVE) return removeStudent(latest, name);
  if (chosen !== FREE) return;
  const what = "The program in that seat is disconnected. A game in progress is not scored.";
  if (await confirmed(`Free the seat of ${name}?`, what, "Free it")) {
    await call("/api/class/control", { action: "free", name });
  }
}

/**
 * @param {LobbyEntry} entry
 * @param {Site} site
 */
function tile({ name, port }, site) {
  const click = () => attempt(() => showDetails(name, site));
  const label = `Port ${port}: show the key and link of ${name}`;
  return h(
    "li",
    { "data-width": LONG_WORD.test(name) ? "double" : "single" },
    h("a", { href: studentPath(name) }, playerName(name)),
    h("span", { class: "state small" }),
    site.owner
      ? h("button", { class: "port", click, title: label, "aria-label": label }, String(port))
      : h("span", { class: "port", title: "Port" }, String(port)),
  );
}

/** @param {LobbyEntry} entry */
function describeState({ state, fault, opponents, results }) {
  const score = results?.games ? ` · won ${results.wins} of ${results.games}` : "";
  if (fault) return [`! ${wordsOf(fault)}`, score];
  if (state !== "playing") return [STATES[state], score];
  return results ? ["playing", score] : ["vs ", ...nameList(opponents)];
}

/**
 * Makes the tiles smaller until they are all on the screen, since nobody scrolls a projector. They
 * do not grow again by themselves, which would make them jump with every change of state.
 * @param {boolean} startsOver Whether to begin at the usual size.
 */
function fitTiles(startsOver) {
  const list = byId("lobby-entries");
  const largest = startsOver ? 1 : Number(list.style.getPropertyValue("--scale") || 1);
  const fitsAt = (/** @type {number} */ scale) => {
    list.style.setProperty("--scale", String(scale));
    return byId("lobby").getBoundingClientRect().bottom + scrollY <= innerHeight;
  };
  // On a phone, or under the standings, the page is scrolled anyway.
  const isScrolled = innerWidth < innerHeight || list.getBoundingClientRect().top + scrollY > innerHeight / 2;
  (isScrolled ? [1] : SCALES.filter((scale) => scale <= largest)).some(fitsAt);
}
addEventListener("resize", () => fitTiles(true));

/** @param {LobbyEntry[]} lobby */
function showAttendance(lobby) {
  const isMissing = (/** @type {LobbyEntry} */ { state }) => !["playing", "connected", "stuck"].includes(state);
  const missing = lobby.filter(isMissing).map(({ name }) => name);
  fill(byId("present"), `${lobby.length - missing.length} of ${lobby.length} connected`);
  // Before anybody has come, the names would only repeat the tiles.
  const named = missing.length < lobby.length ? missing : [];
  refill(byId("missing"), named, () => (named.length ? ["Missing: ", ...nameList(named, MAX_MISSING), "."] : []));
}

/**
 * @param {ClassState} state
 * @param {Site} site
 */
export function showLobby(state, site) {
  const { id, lobby } = (latest = state);
  showAttendance(lobby);
  const list = byId("lobby-entries");
  const seats = lobby.map(({ name, port }) => [name, port]);
  refill(list, [id, seats], () => lobby.map((entry) => tile(entry, site)));
  lobby.forEach((entry, at) => {
    list.children[at].className = entry.fault ? "faulty" : entry.state;
    refill(list.children[at].children[1], entry, () => describeState(entry));
  });
  const layout = JSON.stringify([id, lobby.length, state.stage, byId("missing").childElementCount]);
  fitTiles(layout !== fittedLayout);
  fittedLayout = layout;
}
